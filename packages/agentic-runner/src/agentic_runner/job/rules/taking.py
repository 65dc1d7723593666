"""When a branch may be taken."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from agentic_runner.job.board import Board
from agentic_runner.job.rules.changes import own_brief
from agentic_runner.job.rules.shortfall import Shortfall
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.gap_codes import GapCode


@dataclass
class TooDeep:
    code: ClassVar[GapCode] = "too-deep"
    name: str
    depth: int


@dataclass
class NotReady:
    """It is cancelled, paused, waiting for a need or, for a delivery, not taken."""

    code: ClassVar[GapCode] = "not-ready"
    name: str


@dataclass
class BriefGone:
    code: ClassVar[GapCode] = "brief-changed"
    path: str


@dataclass
class AlreadyTaken:
    code: ClassVar[GapCode] = "already-taken"
    name: str


def bars_to_taking(board: Board, name: str, caller: Actor, over: bool, brief_exists: bool) -> Iterator[Shortfall]:
    progress, brief = board.job.progress[name], board.graph.branches[name].brief
    if caller.depth and caller.depth > board.job.plan.depth:
        yield TooDeep(name, caller.depth)
    if progress.state == "cancelled" or not board.may_start(name):
        yield NotReady(name)
    elif brief and not brief_exists:
        yield BriefGone(brief)
    else:
        yield from own_brief(board, name)
    is_held = progress.state == "running" or board.standings[name] == "delivered"
    if is_held and not over and not progress.is_held_by(caller):
        yield AlreadyTaken(name)
