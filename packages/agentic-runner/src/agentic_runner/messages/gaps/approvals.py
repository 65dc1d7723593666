"""The words for an approval that is missing, or cannot be given."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.approvals import (
    ApprovalMissing,
    ApproverMadeIt,
    NotApprover,
    SubagentApproves,
    TouchUpUnchecked,
)
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.requests import ask_for_approval
from agentic_runner.messages.spelling import amend_command, approvers_commands, command
from control_plane_schema.console.call import Call


@words_for.register(ApprovalMissing)
def _missing(gap: ApprovalMissing, call: Call, board: Board) -> Words:
    message = "not approved yet"
    if board.job.progress[gap.name].approval:
        message = "an earlier approval was for other bytes or by another"
    return Words(gap.name, message, ask_for_approval(call, board, gap.name))


@words_for.register(TouchUpUnchecked)
def _touch_up_unchecked(gap: TouchUpUnchecked, call: Call, board: Board) -> Words:
    return Words(gap.name, "its checks have not passed since its touch-up", command(call, f"check {gap.name}"))


@words_for.register(NotApprover)
def _not_approver(gap: NotApprover, call: Call, board: Board) -> Words:
    approver = board.graph.branches[gap.name].approver
    if not approver:
        revise = command(call, f"take {gap.name} --over")
        return Words(gap.name, "has no approver", f"It needs no approval. To have it revised, `{revise}`")
    approve, reject = approvers_commands(call, gap.name, approver)
    return Words(gap.name, f"its approver is {approver}", f"Only on their word: `{approve}` or `{reject}`")


@words_for.register(ApproverMadeIt)
def _approver_made_it(gap: ApproverMadeIt, call: Call, board: Board) -> Words:
    fix = f"Ask the user for another approver: `{amend_command(call, board.job)}`"
    return Words(gap.name, f"{board.graph.branches[gap.name].approver} worked on it", fix)


@words_for.register(SubagentApproves)
def _subagent_approves(gap: SubagentApproves, call: Call, board: Board) -> Words:
    fix = "End your turn; the job's lead asks the approver"
    return Words(gap.name, "an owner or a reviewer cannot give the approver's word", fix)
