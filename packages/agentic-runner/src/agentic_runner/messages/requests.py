"""The words with which a person is asked."""

from agentic_runner.job.board import Board
from agentic_runner.job.requests import Request
from agentic_runner.job.slots import is_thread
from agentic_runner.messages.spelling import amend_command, approvers_commands, command, signed
from agentic_runner.messages.standings import why_stale
from agentic_runner.messages.ways import ask_to_repeat, holders_step
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip, some

_PATHS_SHOWN = 3


def ask(call: Call, board: Board, request: Request) -> str:
    name = request.name
    match request.kind:
        case "approve":
            return ask_for_approval(call, board, name)
        case "do":
            return _ask_to_do(call, board, name)
        case "repeat":
            return ask_to_repeat(call, name)
        case "settle":
            take, amend = command(call, f"take {name}"), amend_command(call, board.job)
            return (
                f"Ask the user: reviewers keep rejecting {name}. To try again, `{take}`; for other criteria, `{amend}`"
            )


def ask_for_approval(call: Call, board: Board, name: str) -> str:
    approver, last = board.graph.branches[name].approver, board.job.progress[name].deliveries[-1]
    files = what_to_look_at(board, name)
    if len(files) > _PATHS_SHOWN and files == board.holdings.files(name):
        shown = f"the {len(files)} files in {clip(some(board.graph.branches[name].writes, _PATHS_SHOWN), 140)}"
    else:
        shown = clip(some(files, _PATHS_SHOWN) or last.summary or name, 160)
    if last.diff:
        shown += f" (changed since the rejection: {call.printed(call.root / last.diff)})"
    approve, reject = approvers_commands(call, name, approver)
    return f"Ask the user: have {clip(approver, 60)} look at {shown}. Only on their word: `{approve}` or `{reject}`"


def what_to_look_at(board: Board, name: str) -> list[str]:
    """Its files; after an earlier approval, only those that have changed since."""
    progress, holdings = board.job.progress[name], board.holdings
    files = holdings.files(name)
    if progress.approval is None or progress.approval.name != board.graph.branches[name].approver:
        return files
    approved = progress.deliveries[progress.approved_delivery - 1].files
    return [path for path in files if approved.get(path) != holdings.entry(path)] or files


def _ask_to_do(call: Call, board: Board, name: str) -> str:
    if board.job.progress[name].state == "running" and not why_stale(board, name):
        return holders_step(call, board, name)
    take = signed(call, f"take {name}")
    if board.job.progress[name].state == "running":
        take = signed(call, f"take {name} --over")
    if not is_thread(call.caller):
        return take
    return f"Ask the user: {name} is for {clip(board.graph.branches[name].owner, 60)}; `{take}` prints what to pass on"
