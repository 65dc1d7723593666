"""When a branch may be taken."""

from collections.abc import Iterator

from agentic_runner.job.board import Board
from agentic_runner.job.rules.changes import commits, own_brief
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.gap_codes import GapDetails


class TooDeep(GapDetails):
    code = "too-deep"
    name: str
    depth: int


class NotReady(GapDetails):
    """It is cancelled, paused, waiting for a need or a check or, for a delivery, not taken."""

    code = "not-ready"
    name: str


class BriefGone(GapDetails):
    code = "brief-changed"
    path: str


class AlreadyTaken(GapDetails):
    code = "already-taken"
    name: str


class ActionDone(GapDetails):
    """Doing it again may do harm, so that is the user's to decide."""

    code = "already-taken"
    name: str


def bars_to_taking(board: Board, name: str, caller: Actor, over: bool, brief_exists: bool) -> Iterator[GapDetails]:
    progress, brief = board.job.progress[name], board.graph.branches[name].brief
    if caller.depth and caller.depth > board.job.plan.depth:
        yield TooDeep(name, caller.depth)
    if board.graph.branches[name].is_action:
        yield from board.tree_gaps
    elif board.graph.branches[name].commits:  # Or taking it would excuse the commits made before.
        yield from commits(board.holdings)
    if progress.state == "cancelled" or not board.may_start(name):
        yield NotReady(name)
    elif brief and not brief_exists:
        yield BriefGone(brief)
    else:
        yield from own_brief(board.holdings, name)
    if not over:
        yield from _held(board, name, caller)


def _held(board: Board, name: str, caller: Actor) -> Iterator[GapDetails]:
    progress = board.job.progress[name]
    is_held = progress.state == "running" or board.standings[name] == "delivered"
    if board.is_action_done(name):
        yield ActionDone(name)
    elif is_held and not progress.is_held_by(caller):
        yield AlreadyTaken(name)
