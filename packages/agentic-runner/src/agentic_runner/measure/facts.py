"""Gathers the facts that every command needs, and judges the branches by them."""

import time

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Facts, Survey
from agentic_runner.job.state import Job
from agentic_runner.measure.papers import edited_briefs
from agentic_runner.measure.survey import survey_job
from control_plane_schema.console.call import Call
from control_plane_schema.journal.journal import Journal


def read_board(call: Call, journal: Journal[Job], tree: Survey | None = None, report: str = "") -> Board:
    """After appending a record, pass the tree that was measured before it."""
    job = journal.state
    tree = tree or survey_job(call, job)
    return Board(job, Facts(now=time.time(), tree=tree, edited_briefs=edited_briefs(call.root, job), report=report))
