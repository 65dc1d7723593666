"""The words for a check that has no pass."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.checks import CheckFailed, CheckGap, CheckMissing, CheckStale, is_waivable
from agentic_runner.messages.gaps.words import Words, words_for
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
        waive = call.command("waive check-failed --why TEXT")
        return f"Ask the user: if {run.log} shows only the failures that its coding task waived, `{waive}`"
    if gap.branch:
        return f"Mend it, then `{again}`"
    take = call.command(f"take {_branch_with(board, run.command)} --over")
    return (
        f"Have its owner mend it after `{take}`, then `{again}`. If the check is at fault, ask the user to replace it"
    )


def _branch_with(board: Board, command: str) -> str:
    for name, branch in board.graph.branches.items():
        if any(check.command == command for check in branch.checks):
            return name
    return "BRANCH"


def _quoted(gap: CheckGap) -> str:
    return f"`{clip(gap.check.command, 80)}`"


def _again(gap: CheckGap, call: Call) -> str:
    return call.command(f"check {gap.branch}".strip())
