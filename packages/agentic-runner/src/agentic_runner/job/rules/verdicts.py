"""`approve` and `reject` serve both a branch's reviewer and its approver. These rules tell the two apart."""

from collections.abc import Collection

from agentic_runner.job.board import Board
from agentic_runner.job.rules.approvals import (
    bar_to_approving,
    bar_to_rejecting,
    bar_to_speaking,
    is_signed_by_approver,
)
from agentic_runner.job.rules.reviews import ReviewMissing, bar_to_verdict, is_reviewer
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.gap_codes import GapDetails


def speaks_as_reviewer(board: Board, name: str, caller: Actor, signed: str) -> bool:
    """`signed` is the name that the caller gives. A person may be both, and is the reviewer first."""
    if not is_reviewer(board.job, name, caller):
        return False
    return caller.named or not is_signed_by_approver(board, name, signed)


def bar_to_yes(board: Board, name: str, caller: Actor, signed: str, blank: Collection[str]) -> GapDetails | None:
    if speaks_as_reviewer(board, name, caller, signed):
        return bar_to_verdict(board, name)
    return _bar_to_others(board, name, caller, signed) or bar_to_approving(board, name, blank)


def bar_to_no(board: Board, name: str, caller: Actor, signed: str) -> GapDetails | None:
    if speaks_as_reviewer(board, name, caller, signed):
        return bar_to_verdict(board, name)
    return _bar_to_others(board, name, caller, signed) or bar_to_rejecting(board, name)


def _bar_to_others(board: Board, name: str, caller: Actor, signed: str) -> GapDetails | None:
    if board.pending.get(name) == "review" and not is_signed_by_approver(board, name, signed):
        return ReviewMissing(name)
    return bar_to_speaking(board, name, caller, signed)
