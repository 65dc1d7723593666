"""What moves one branch on from where it stands."""

from collections.abc import Iterable

from agentic_runner.job.board import Board
from agentic_runner.job.rules.callers import is_subordinate
from agentic_runner.job.rules.checks import CheckFailed, CheckGap
from agentic_runner.job.slots import is_thread
from agentic_runner.job.terms import checks_of, commands_of
from agentic_runner.messages.spelling import amend_command, command, signed
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.reply import program
from control_plane_schema.documents.text import clip


def way_on(call: Call, board: Board, name: str) -> str:
    progress, take = board.job.progress[name], signed(call, f"take {name}")
    if progress.state == "cancelled":
        amend = amend_command(call, board.job)
        return f"Ask the user: run `{amend}` as it is to reopen {name}, or with its table removed to drop it"
    if progress.pause:
        return command(call, f"resume {name}")
    if board.unmet(name):
        return f"First what it needs: `{command(call, 'status')}`"
    if progress.state == "running" and name not in board.stale:
        return f"`{signed(call, f'deliver {name}')}` once it is done"
    if board.tree_gaps_before(name):
        return f"First settle the gaps that `{command(call, 'status')}` names"
    unchecked = board.check_before(name)
    if unchecked:
        return _clear(call, board, name, unchecked)
    if board.is_action_done(name):
        return ask_to_repeat(call, name)
    if progress.state == "blocked":
        return f"Clear the blocker and have its owner run `{take}`, or ask the user to change the plan"
    return take


def ask_to_repeat(call: Call, name: str) -> str:
    again = command(call, f"take {name} --over")
    return f"Ask the user: {name} was done, and doing it again may do harm. Only on their word: `{again}`"


def branch_with(board: Board, check: Check, among: Iterable[str]) -> str:
    """The first of those branches that has this check."""
    for name in among:
        if check.command in commands_of(checks_of(board.job, [name], [])):
            return name
    return ""


def _clear(call: Call, board: Board, action: str, gap: CheckGap) -> str:
    """How to get the pass that an action waits for."""
    owner = branch_with(board, gap.check, board.graph.prerequisites(action))
    check = command(call, "check")
    if not board.follows_all_files(action):  # The job's `check` would also run those of branches still to come.
        check = command(call, f"check {owner}")
    if not isinstance(gap, CheckFailed):
        return check
    if not owner:
        return (
            f"Before {action}, the job's {gap.check.id} must pass: have the cause mended, then `{check}`. If it can "
            f"pass only afterwards, move it to {action}'s checks: `{amend_command(call, board.job)}`"
        )
    take = command(call, f"take {owner} --over")
    return f"Before {action}, {gap.check.id} must pass: have its owner mend it after `{take}`, then `{check}`"


def callers_way_on(call: Call, board: Board, name: str) -> str:
    """The way on for this caller: lifting a pause or changing the plan is not an owner's decision."""
    is_for_lead = not board.may_start(name) or board.job.progress[name].state == "cancelled"
    if is_for_lead and is_subordinate(board.job, call.caller):
        return "End your turn, and tell the parent"
    return way_on(call, board, name)


def holders_step(call: Call, board: Board, name: str) -> str:
    """The next step for whoever holds a running branch."""
    branch, hand_in = board.graph.branches[name], deliver_command(call, board, name)
    if name in board.stale:
        return signed(call, f"take {name}")
    if branch.owner == CODING:
        return f"finish its task (`{program(CODING)} status`), then {hand_in}"
    if branch.checks:
        hand_in = f"{command(call, f'check {name}')} && {hand_in}"
    if branch.person and is_thread(call.caller):
        return f"Ask the user: once {clip(branch.owner, 60)} has done {name}, `{hand_in}`. Do not do it for them"
    return f"do the work, then {hand_in} (or --blocked WHY)"


def deliver_command(call: Call, board: Board, name: str) -> str:
    if board.graph.branches[name].is_action:
        return signed(call, f"deliver {name} --summary TEXT")
    return signed(call, f"deliver {name}")


def reviewers_step(call: Call, name: str) -> str:
    approve, reject = signed(call, f"approve {name}"), signed(call, f"reject {name} --why TEXT")
    return f"if all criteria hold, `{approve}`; if not, `{reject}`"
