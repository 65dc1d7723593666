"""An approver's word holds for the bytes that they saw, and never comes from the work's own maker."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from agentic_runner.job.board import Board
from agentic_runner.job.rules.branches import BranchOpen, BranchStale
from agentic_runner.job.rules.shortfall import Shortfall
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.gap_codes import GapCode


@dataclass
class ApprovalMissing:
    code: ClassVar[GapCode] = "approval-missing"
    name: str


@dataclass
class NotApprover:
    code: ClassVar[GapCode] = "not-approver"
    name: str


@dataclass
class ApproverMadeIt:
    code: ClassVar[GapCode] = "not-independent"
    name: str


@dataclass
class OwnerApproves:
    code: ClassVar[GapCode] = "not-independent"
    name: str


def approvals(board: Board) -> Iterator[ApprovalMissing]:
    for name in board.having("delivered"):
        if board.graph.branches[name].approver and not is_approved(board, name):
            yield ApprovalMissing(name)


def is_approved(board: Board, name: str) -> bool:
    approval = board.job.progress[name].approval
    if approval is None or approval.name != board.graph.branches[name].approver:
        return False
    return approval.content == board.content(name)


def bar_to_approving(board: Board, name: str, caller: Actor, signed: str) -> Shortfall | None:
    """`signed` is the name that the caller gives. A lead that did the work may still pass on what the user said."""
    approver, makers = board.graph.branches[name].approver.casefold(), board.job.progress[name].makers
    if not approver or signed.strip().casefold() != approver:
        return NotApprover(name)
    if board.standings[name] == "stale":
        return BranchStale(name)
    if board.standings[name] != "delivered":
        return BranchOpen(name)
    if any(str(maker).casefold() == approver for maker in makers):
        return ApproverMadeIt(name)
    if any(board.job.is_worker(maker) and maker.id in (caller.id, caller.parent) for maker in makers):
        return OwnerApproves(name)
    return None
