"""The words for an approval that is missing, or cannot be given."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.approvals import ApprovalMissing, ApproverMadeIt, NotApprover, OwnerApproves
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import amend_command
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip, flags


@words_for.register(ApprovalMissing)
def _missing(gap: ApprovalMissing, call: Call, board: Board) -> Words:
    approver = clip(board.graph.branches[gap.name].approver, 60)
    fix = f"Ask the user: only once {approver} has seen these files and agreed, `{_approve(call, board, gap.name)}`"
    if board.job.progress[gap.name].approval:
        return Words(gap.name, "an earlier approval was for other bytes or by another", fix)
    return Words(gap.name, "not approved yet", fix)


@words_for.register(NotApprover)
def _not_approver(gap: NotApprover, call: Call, board: Board) -> Words:
    approver = board.graph.branches[gap.name].approver
    if not approver:
        return Words(gap.name, "has no approver, and needs none", call.command("status"))
    return Words(gap.name, f"its approver is {approver}", f"Only on their word: {_approve(call, board, gap.name)}")


@words_for.register(ApproverMadeIt)
def _approver_made_it(gap: ApproverMadeIt, call: Call, board: Board) -> Words:
    fix = f"Ask the user for another approver: `{amend_command(call, board.job)}`"
    return Words(gap.name, f"{board.graph.branches[gap.name].approver} worked on it", fix)


@words_for.register(OwnerApproves)
def _owner_approves(gap: OwnerApproves, call: Call, board: Board) -> Words:
    return Words(gap.name, "an owner cannot approve their own work", "End your turn; the job's lead asks the approver")


def _approve(call: Call, board: Board, name: str) -> str:
    return call.command(f"approve {name} {flags('--as', [board.graph.branches[name].approver])}")
