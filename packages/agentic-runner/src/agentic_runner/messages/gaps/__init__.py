"""Puts each gap into words, with its way out. A module here words the gaps of the rules of the same name."""

from collections.abc import Iterable
from importlib import import_module

from agentic_runner.job.board import Board
from agentic_runner.messages.gaps.words import words_for
from control_plane_schema.console.call import Call
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.reply import Gap, Refusal


def worded(call: Call, board: Board, found: Iterable[GapDetails]) -> list[Gap]:
    gaps = []
    for details in found:
        _register_words_of(details)
        words = words_for(details, call, board)
        gaps.append(Gap(code=details.code, subject=words.subject, message=words.message, fix=words.fix))
    return gaps


def refuse_any(call: Call, board: Board, found: Iterable[GapDetails | None]) -> None:
    gaps = worded(call, board, filter(None, found))
    if gaps:
        raise Refusal(*gaps)


def _register_words_of(details: GapDetails) -> None:
    """Most replies have no gap, so each module of words is imported only when it is needed."""
    rules = type(details).__module__.rpartition(".")[2]
    import_module(f"{__name__}.{rules}")
