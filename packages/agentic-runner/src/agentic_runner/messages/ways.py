"""What moves one branch on from where it stands."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.callers import is_subordinate
from agentic_runner.messages.spelling import amend_command, signed
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import program


def way_on(call: Call, board: Board, name: str) -> str:
    progress, take = board.job.progress[name], signed(call, f"take {name}")
    if progress.state == "cancelled":
        amend = amend_command(call, board.job)
        return f"Ask the user: run `{amend}` as it is to reopen {name}, or with its table removed to drop it"
    if progress.pause:
        return call.command(f"resume {name}")
    if board.awaited(name):
        return f"First what it needs: `{call.command('status')}`"
    if progress.state == "blocked":
        return f"Clear the blocker and have its owner run `{take}`, or ask the user to change the plan"
    if progress.state == "running" and name not in board.stale:
        return f"`{signed(call, f'deliver {name}')}` once it is done"
    return take


def callers_way_on(call: Call, board: Board, name: str) -> str:
    """Lifting a pause or changing the plan is not an owner's decision."""
    is_for_lead = not board.may_start(name) or board.job.progress[name].state == "cancelled"
    if is_for_lead and is_subordinate(board.job, call.caller):
        return "End your turn, and tell the parent"
    return way_on(call, board, name)


def holders_step(call: Call, board: Board, name: str) -> str:
    """For whoever holds a running branch."""
    branch, deliver = board.graph.branches[name], signed(call, f"deliver {name}")
    if name in board.stale:
        return signed(call, f"take {name}")
    if branch.owner == CODING:
        return f"finish its task (`{program(CODING)} status`), then {deliver}"
    check = f"{call.command(f'check {name}')} && " if branch.checks else ""
    return f"do the work, then {check}{deliver} (or --blocked WHY)"
