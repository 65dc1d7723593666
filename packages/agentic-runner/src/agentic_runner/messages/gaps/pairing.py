"""The words for a coding branch whose receipt is missing or does not hold."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.pairing import (
    CheckNotShown,
    FilesUnaccounted,
    OrderLost,
    ReceiptMissing,
    ReceiptUnusable,
    TaskNotDone,
)
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import amend_command, intake_command, signed
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip, some


@words_for.register(ReceiptMissing)
def _missing(gap: ReceiptMissing, call: Call, board: Board) -> Words:
    intake = intake_command(call, gap.order)
    fix = f"Run `{intake}` and follow it through `finalize`. Without Coding Agents, ask the user for another owner"
    return Words(gap.name, "no task has answered its order", fix)


@words_for.register(OrderLost)
def _order_lost(gap: OrderLost, call: Call, board: Board) -> Words:
    return Words(gap.order, "was edited or lost", "Take the branch again")


@words_for.register(ReceiptUnusable)
def _unusable(gap: ReceiptUnusable, call: Call, board: Board) -> Words:
    message = "its receipt answers another order" if gap.is_readable else "its receipt cannot be read"
    return Words(gap.name, message, _new_order(call, gap.name))


@words_for.register(TaskNotDone)
def _not_done(gap: TaskNotDone, call: Call, board: Board) -> Words:
    block, take = signed(call, f"deliver {gap.name} --blocked WHY"), signed(call, f"take {gap.name}")
    message = clip(f"its task {gap.evidence.id} is not done ({gap.evidence.summary})", 300)
    return Words(gap.name, message, f"`{block}`, or to try again, `{take}`")


@words_for.register(CheckNotShown)
def _check_not_shown(gap: CheckNotShown, call: Call, board: Board) -> Words:
    return Words(gap.name, clip(f"its receipt shows no pass of `{gap.command}`", 300), _new_order(call, gap.name))


@words_for.register(FilesUnaccounted)
def _files_unaccounted(gap: FilesUnaccounted, call: Call, board: Board) -> Words:
    flag = "--rebase" if board.facts.tree.has_commits_since(board.job.start) else "--theirs PATH"
    adopt = amend_command(call, board.job, flag)
    fix = f"{_new_order(call, gap.name)}. If the edit is not the owner's, ask the user: `{adopt}`"
    return Words(gap.name, clip(f"its receipt does not answer for {some(gap.paths, 5)} as it is now", 300), fix)


def _new_order(call: Call, name: str) -> str:
    return f"`{signed(call, f'take {name}')}` for a new order, which has what changed reviewed"
