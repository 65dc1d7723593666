"""Finds the recorded runs that still count. That compares trees, so only the checks that are asked for are found."""

from collections.abc import Iterator
from functools import partial

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Runs, Survey
from agentic_runner.job.ownership import Ownership
from agentic_runner.job.rules.checks import is_settled
from agentic_runner.job.state import Job
from agentic_runner.job.terms import job_checks, swayed_by_ignored
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.reuse import run_that_counts


def runs_of(journal: Journal[Job], board: Board, checks: list[Check], branch: str = "") -> Runs:
    """The runs of these checks that count for that branch or, with none, for the whole job."""
    found = each_run(journal, board.holdings.ownership, board.facts.tree, checks, branch)
    return {run.command: run for run in found if run}


def final_runs(journal: Journal[Job], board: Board) -> Runs:
    return runs_of(journal, board, job_checks(board.job))


def runs_for_next_step(journal: Journal[Job], board: Board) -> Runs:
    """No more runs than `next_step` looks at, so that a job of 1,000 branches answers as fast as a small one."""
    if board.pending or len(board.having("delivered")) < len(board.standings):
        return {}
    return _until_unsettled(journal, board, job_checks(board.job))


def runs_before_actions(journal: Journal[Job], board: Board) -> Runs:
    """The runs that decide whether an action may be taken, for each action that lacks nothing else."""
    runs: Runs = {}
    for name, branch in board.graph.branches.items():
        if branch.is_action and board.job.is_open and board.may_go_on(name) and not board.unmet(name):
            unknown = [check for check in board.checks_before(name) if check.command not in runs]
            runs |= _until_unsettled(journal, board, unknown)
    return runs


def _until_unsettled(journal: Journal[Job], board: Board, checks: list[Check]) -> Runs:
    runs = {}
    for run in each_run(journal, board.holdings.ownership, board.facts.tree, checks, ""):
        if run:
            runs[run.command] = run
        if run is None or not is_settled(run):
            break
    return runs


def each_run(
    journal: Journal[Job], ownership: Ownership, tree: Survey, checks: list[Check], branch: str
) -> Iterator[Run | None]:
    readers_of_ignored = swayed_by_ignored(journal.state.plan, tree)

    def matters(command: str, path: str) -> bool:
        if path in tree.ignored and command not in readers_of_ignored:
            return False
        return ownership.affects_checks(path, branch)

    for check in checks:
        yield run_that_counts(journal, check, tree, partial(matters, check.command))
