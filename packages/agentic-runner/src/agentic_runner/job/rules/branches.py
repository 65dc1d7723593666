"""Every branch must be delivered, fresh and not paused, with its outputs in place."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from agentic_runner.job.board import Board
from agentic_runner.job.rules.shortfall import Shortfall
from control_plane_schema.documents.gap_codes import GapCode


@dataclass
class BranchOpen:
    """`unfinished` is how many branches are not delivered."""

    code: ClassVar[GapCode] = "branch-open"
    name: str
    unfinished: int = 1


@dataclass
class BranchStale:
    code: ClassVar[GapCode] = "branch-stale"
    name: str
    unfinished: int = 1


@dataclass
class OutputMissing:
    code: ClassVar[GapCode] = "output-missing"
    name: str
    output: str


def branches(board: Board) -> Iterator[Shortfall]:
    unfinished = len(board.standings) - len(board.having("delivered"))
    for name, standing in board.standings.items():
        progress = board.job.progress[name]
        if standing == "stale":
            yield BranchStale(name, unfinished)
        if progress.state != "delivered" or progress.pause:
            yield BranchOpen(name, unfinished)
        elif standing == "delivered":
            yield from outputs(board, name)


def outputs(board: Board, name: str) -> Iterator[OutputMissing]:
    for output in board.missing_outputs(name):
        yield OutputMissing(name, output)
