"""Puts each gap into words, with its way out. A module here words the gaps of the rules of the same name."""

from collections.abc import Iterable

from agentic_runner.job.board import Board
from agentic_runner.messages.gaps import approvals, branches, changes, checks, delivery, pairing, reviews, taking  # noqa: F401
from agentic_runner.messages.gaps.words import words_for
from control_plane_schema.console.call import Call
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.reply import Gap, Refusal


def worded(call: Call, board: Board, found: Iterable[GapDetails]) -> list[Gap]:
    gaps = []
    for details in found:
        words = words_for(details, call, board)
        gaps.append(Gap(code=details.code, subject=words.subject, message=words.message, fix=words.fix))
    return gaps


def refuse_any(call: Call, board: Board, found: Iterable[GapDetails | None]) -> None:
    gaps = worded(call, board, filter(None, found))
    if gaps:
        raise Refusal(*gaps)
