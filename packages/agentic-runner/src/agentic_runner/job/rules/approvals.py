"""An approver's word holds for the bytes that they saw, and never comes from the work's own maker."""

from collections.abc import Collection, Iterator

from agentic_runner.job.board import Board
from agentic_runner.job.rules.branches import BranchOpen, BranchStale
from agentic_runner.job.rules.callers import branch_worked_on
from agentic_runner.job.rules.delivery import bars_to_accepting
from agentic_runner.job.rules.reviews import ReviewMissing
from agentic_runner.job.signoff import is_reviewed
from agentic_runner.plan.form import CODING
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.gap_codes import GapDetails


class ApprovalMissing(GapDetails):
    code = "approval-missing"
    name: str


class TouchUpUnchecked(GapDetails):
    code = "check-stale"
    name: str


class NotApprover(GapDetails):
    code = "not-approver"
    name: str


class ApproverMadeIt(GapDetails):
    code = "not-independent"
    name: str


class SubagentApproves(GapDetails):
    code = "not-independent"
    name: str


def signoffs(board: Board) -> Iterator[GapDetails]:
    gaps = {"review": ReviewMissing, "approval": ApprovalMissing, "checks": TouchUpUnchecked}
    for name, lacking in board.pending.items():
        yield gaps[lacking](name)


def may_be_touch_up(board: Board, name: str) -> bool:
    """Whether the edit that made the branch stale is one that its approver could accept."""
    branch = board.graph.branches[name]
    is_edited = name in board.stale and board.stale[name].cause == "files"
    return is_edited and bool(branch.approver) and branch.owner != CODING


def is_signed_by_approver(board: Board, name: str, signed: str) -> bool:
    approver = board.graph.branches[name].approver
    return bool(approver) and signed.strip().casefold() == approver.casefold()


def bar_to_speaking(board: Board, name: str, caller: Actor, signed: str) -> GapDetails | None:
    """Why the caller may not give the approver's word. A lead that did the work may pass on what the user said."""
    if not is_signed_by_approver(board, name, signed):
        return NotApprover(name)
    approver = board.graph.branches[name].approver.casefold()
    if any(str(maker).casefold() == approver for maker in board.job.progress[name].makers):
        return ApproverMadeIt(name)
    if not caller.named and branch_worked_on(board.job, caller):
        return SubagentApproves(name)
    return None


def bar_to_rejecting(board: Board, name: str) -> GapDetails | None:
    if board.job.progress[name].state in ("delivered", "rejected"):
        return None
    return BranchOpen(name)


def bar_to_approving(board: Board, name: str, blank: Collection[str]) -> GapDetails | None:
    """An approver may have touched the files up, and may take back their rejection. `blank` outputs are empty."""
    branch, progress = board.graph.branches[name], board.job.progress[name]
    is_own_rejection = progress.is_sent_back and not progress.rejections[-1].is_review
    if progress.ticket is None or (progress.state != "delivered" and not is_own_rejection):
        return BranchOpen(name)
    moved = board.holdings.moved(name)
    if moved and branch.owner == CODING:  # Its receipt would not answer for a touch-up.
        return BranchOpen(name) if is_own_rejection else BranchStale(name)
    emptied = set(blank).intersection(moved)
    outdated = next(bars_to_accepting(board, name, progress.ticket, emptied), None)
    if outdated:
        return outdated
    if is_own_rejection and not moved:
        return None  # Nobody can review a rejected branch, so a review that is still due comes afterwards.
    if branch.criteria and not is_reviewed(board.holdings, name, as_delivered=bool(moved)):
        return ReviewMissing(name) if board.standings[name] == "delivered" else BranchOpen(name)
    return None
