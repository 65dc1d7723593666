"""What an open job asks of people, for the top of its report."""

from collections.abc import Iterator

from agentic_runner.job.board import Board
from agentic_runner.job.requests import Request, requests
from agentic_runner.messages.requests import what_to_look_at
from agentic_runner.messages.spelling import amend_command, approvers_command, command
from agentic_runner.messages.standings import why_stale
from agentic_runner.receipt.evidence import Waiting
from control_plane_schema.console.call import Call


def waiting(call: Call, board: Board) -> Iterator[Waiting]:
    for request in requests(board):
        yield _asked(call, board, request)
    for name in board.having("blocked", "cancelled"):
        progress = board.job.progress[name]
        retry = [command(call, f"take {name}")] if progress.state == "blocked" else []
        what = f"{name} is {progress.state}: {progress.note}"
        yield Waiting(branch=name, what=what, commands=[*retry, amend_command(call, board.job)])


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
                commands=[approvers_command(call, verb, [name], branch.approver) for verb in ("approve", "reject")],
            )
        case "do":
            what = f"{branch.owner}: do {name} ({branch.goal or branch.brief or board.job.goal})"
            commands = [] if board.standings[name] in ("running", "overdue") else [take]
            if branch.checks:
                commands.append(command(call, f"check {name}"))
            return Waiting(
                branch=name, what=what, commands=[*commands, command(call, f"deliver {name} --summary TEXT")]
            )
        case "repeat":
            what = f"Decide whether {name} is done again: {why_stale(board, name) or progress.note}"
            return Waiting(branch=name, what=what, commands=[f"{take} --over"])
        case "settle":
            what = f"Reviewers keep rejecting {name}: {progress.note}"
            return Waiting(branch=name, what=what, commands=[take, amend_command(call, board.job)])
