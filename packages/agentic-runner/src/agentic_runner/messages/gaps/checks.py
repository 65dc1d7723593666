"""The words for a check that has no pass."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.checks import CheckFailed, CheckGap, CheckMissing, CheckStale, is_waivable
from agentic_runner.job.slots import is_thread
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import amend_command, command
from agentic_runner.messages.ways import ask_to_repeat, branch_with
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip, some


@words_for.register(CheckMissing)
def _missing(gap: CheckMissing, call: Call, board: Board) -> Words:
    return Words(gap.check.id, f"{_quoted(gap)} never ran", _again(gap, call))


@words_for.register(CheckStale)
def _stale(gap: CheckStale, call: Call, board: Board) -> Words:
    if not gap.rewritten:
        return Words(gap.check.id, f"{_quoted(gap)} ran on other files", _again(gap, call))
    fix = f"`{_again(gap, call)}` again; a check must not rewrite outputs or tracked files"
    return Words(gap.check.id, f"{clip(some(gap.rewritten, 5), 300)} changed while it ran", fix)


@words_for.register(CheckFailed)
def _failed(gap: CheckFailed, call: Call, board: Board) -> Words:
    return Words(gap.check.id, f"{_quoted(gap)} {gap.run.describe()}", _fix_for_failure(gap, call, board))


def _fix_for_failure(gap: CheckFailed, call: Call, board: Board) -> str:
    run, again = gap.run, _again(gap, call)
    if run.outcome == "missing":
        return f"Install it and run `{again}`, or ask the user for the right command and amend the plan"
    if run.outcome == "timed-out":
        return f"Mend what hangs and run `{again}`, or amend the plan with a longer timeout"
    if is_waivable(board.job, run):
        waive = command(call, f"waive {gap.code} --why TEXT")
        return f"Ask the user: if {run.log} shows only the failures that its coding task waived, `{waive}`"
    if run.outcome == "no-tests":
        amend = amend_command(call, board.job)
        return f"Have its tests run, then `{again}`. If the command is at fault, ask the user to replace it: `{amend}`"
    return _who_mends(gap, call, board)


def _who_mends(gap: CheckFailed, call: Call, board: Board) -> str:
    again = _again(gap, call)
    if gap.elsewhere:
        path, holder = gap.elsewhere
        return f"It names {path}, which {holder} is still changing. Leave that file; `{again}` again once it is mended"
    if gap.branch and not board.job.progress[gap.branch].is_handed_in:
        return _before_delivery(call, board, gap.branch, again)
    owner = gap.branch or branch_with(board, gap.check, board.graph.branches)
    if owner and board.is_action_done(owner):
        return ask_to_repeat(call, owner)
    take = command(call, f"take {owner or 'BRANCH'} --over")
    mend = f"Have its owner mend it after `{take}`, then `{again}`"
    return f"{mend}. If the check is at fault, ask the user to replace it"


def _before_delivery(call: Call, board: Board, name: str, again: str) -> str:
    branch = board.graph.branches[name]
    if branch.person and is_thread(call.caller):
        return f"Ask the user: {clip(branch.owner, 60)} has yet to make it pass; then `{again}`"
    return f"Mend it, then `{again}`"


def _quoted(gap: CheckGap) -> str:
    return f"`{clip(gap.check.command, 80)}`"


def _again(gap: CheckGap, call: Call) -> str:
    return command(call, f"check {gap.branch}".strip())
