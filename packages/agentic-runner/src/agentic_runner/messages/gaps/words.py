"""The function with which each kind of gap registers its words."""

from functools import singledispatch
from typing import NamedTuple

from agentic_runner.job.board import Board
from control_plane_schema.console.call import Call


class Words(NamedTuple):
    subject: str
    message: str
    fix: str


@singledispatch
def words_for(gap: object, call: Call, board: Board) -> Words:
    raise NotImplementedError(f"{type(gap).__name__} has no words")
