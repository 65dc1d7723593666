"""What an open job asks of people, for the top of its report."""

from collections.abc import Iterator

from agentic_runner.job.board import Board
from agentic_runner.job.requests import Request, requests
from agentic_runner.messages.requests import what_to_look_at
from agentic_runner.messages.spelling import amend_command, approvers_commands, command
from agentic_runner.messages.standings import why_stale
from agentic_runner.receipt.evidence import Waiting
from control_plane_schema.console.call import Call


def waiting(call: Call, board: Board) -> Iterator[Waiting]:
    for request in requests(board):
        yield _asked(call, board, request)
    for name in board.having("blocked", "cancelled"):
        progress = board.job.progress[name]
        commands = [amend_command(call, board.job)]
        if progress.state == "blocked":
            commands.insert(0, command(call, f"take {name}"))
        yield Waiting(branch=name, what=f"{name} is {progress.state}: {progress.note}", commands=commands)


def _asked(call: Call, board: Board, request: Request) -> Waiting:
    name = request.name
    branch, progress, take = board.graph.branches[name], board.job.progress[name], command(call, f"take {name}")
    match request.kind:
        case "approve":
            return Waiting(
                branch=name,
                what=f"{branch.approver}: approve or reject {name}",
                files=what_to_look_at(board, name),
                diff=progress.deliveries[-1].diff,
                commands=list(approvers_commands(call, name, branch.approver)),
            )
        case "do":
            what = f"{branch.owner}: do {name} ({branch.goal or branch.brief or board.job.goal})"
            return Waiting(branch=name, what=what, commands=_commands_to_do(call, board, name))
        case "repeat":
            what = f"Decide whether {name} is done again: {why_stale(board, name) or progress.note}"
            return Waiting(branch=name, what=what, commands=[f"{take} --over"])
        case "settle":
            what = f"Reviewers keep rejecting {name}: {progress.note}"
            return Waiting(branch=name, what=what, commands=[take, amend_command(call, board.job)])


def _commands_to_do(call: Call, board: Board, name: str) -> list[str]:
    commands = []
    if board.standings[name] not in ("running", "overdue"):
        commands.append(command(call, f"take {name}"))
    if board.graph.branches[name].checks:
        commands.append(command(call, f"check {name}"))
    return [*commands, command(call, f"deliver {name} --summary TEXT")]
