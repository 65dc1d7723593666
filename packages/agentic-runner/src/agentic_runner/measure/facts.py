"""Gathers the facts that every command needs, and judges the branches by them."""

import time
from dataclasses import replace

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Facts, Survey
from agentic_runner.job.ownership import Whose
from agentic_runner.job.state import Job
from agentic_runner.measure.neighbours import read_neighbours
from agentic_runner.measure.papers import edited_briefs
from agentic_runner.measure.runs import runs_before_actions
from agentic_runner.measure.survey import survey_job
from control_plane_schema.console.call import Call
from control_plane_schema.journal.journal import Journal


def read_board(call: Call, journal: Journal[Job], tree: Survey | None = None, report: str = "") -> Board:
    """The job's board now. After appending a record, pass the `tree` that was measured before it.

    Two kinds of fact cost much and seldom matter, so a first judgement says whether they are needed.
    """
    job = journal.state
    tree = tree or survey_job(call, job)
    facts = Facts(
        now=time.time(),
        tree=tree,
        edited_briefs=edited_briefs(call.root, job),
        report=report,
    )
    board = Board(job, facts)
    if job.is_open and (tree.hidden.forbidden or board.holdings.differing_as(Whose.STRAY)):
        facts = replace(facts, neighbours=read_neighbours(call, journal, tree))
    runs = runs_before_actions(journal, board)
    if runs:
        facts = replace(facts, runs=runs)
    if facts is board.facts:
        return board
    return Board(job, facts)
