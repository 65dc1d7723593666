"""Turns the standings into the one next step for whoever is calling."""

from typing import NamedTuple

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Runs
from agentic_runner.job.rules.approvals import approvals
from agentic_runner.job.rules.changes import briefs, commits
from agentic_runner.job.rules.checks import CheckMissing, CheckStale
from agentic_runner.job.rules.convergence import judge
from agentic_runner.job.rules.shortfall import Shortfall
from agentic_runner.job.slots import busy_owners, may_spawn, that_fit
from control_plane_schema.documents.actor import Actor, Host


class Mend(NamedTuple):
    gap: Shortfall


class Take(NamedTuple):
    name: str


class Spawn(NamedTuple):
    """`busy` are the branches whose owners already hold a thread."""

    names: list[str]
    busy: list[str]


class Proceed(NamedTuple):
    """The caller holds this branch."""

    name: str


class Wait(NamedTuple):
    names: list[str]


class Unblock(NamedTuple):
    name: str


class Resume(NamedTuple):
    names: list[str]


class Converge(NamedTuple):
    check_first: bool


class HandBack(NamedTuple):
    """The caller is an owner with nothing left to do."""


Step = Mend | Take | Spawn | Proceed | Wait | Unblock | Resume | Converge | HandBack


def next_step(board: Board, runs: Runs, caller: Actor, host: Host) -> Step:
    """`runs` matter only once every branch is delivered, and only up to the first check that is not settled."""
    progress = board.job.progress
    running = [name for name in board.in_state("running") if board.may_start(name)]
    if board.job.is_worker(caller):
        return _own_work(board, running, caller) or HandBack()
    urgent: list[Shortfall] = [*briefs(board), *commits(board)]
    if urgent:
        return Mend(urgent[0])
    free = [name for name in board.having("ready", "stale") if board.may_start(name) and name not in running]
    if free:
        return _hand_out(board, free, caller, host)
    if running:
        return _own_work(board, running, caller) or Wait(running)
    stuck = [name for name in board.having("blocked", "cancelled") if not progress[name].pause]
    if stuck:
        foremost = [name for name in stuck if not board.awaited(name)] or stuck
        return Unblock(foremost[0])
    if board.paused():
        return Resume(board.paused())
    return _conclude(board, runs)


def _own_work(board: Board, running: list[str], caller: Actor) -> Proceed | None:
    for name in running:
        if board.job.progress[name].is_held_by(caller):
            return Proceed(name)
    return None


def _hand_out(board: Board, free: list[str], caller: Actor, host: Host) -> Step:
    if not may_spawn(board, caller, host):
        return Take(free[0])
    busy = busy_owners(board, caller, host)
    fitting = that_fit(board, free, busy, caller, host)
    if fitting:
        return Spawn(fitting, busy)
    return Wait(busy) if busy else Take(free[0])


def _conclude(board: Board, runs: Runs) -> Step:
    gap = next(judge(board, runs), None)
    if gap is None:
        return Converge(check_first=False)
    if isinstance(gap, CheckMissing | CheckStale) and not any(approvals(board)):
        return Converge(check_first=True)
    return Mend(gap)
