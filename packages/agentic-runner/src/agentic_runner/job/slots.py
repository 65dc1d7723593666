"""How many owners a lead may run at once, within its host's limits."""

from agentic_runner.job.board import Board
from agentic_runner.plan.form import CODING
from control_plane_schema.documents.actor import Actor, Host

_CALLS_AT_ONCE = 3  # More would not fit a status; the rest follow in the next.


def may_spawn(board: Board, caller: Actor, host: Host) -> bool:
    is_thread = bool(caller.id) and not caller.named
    return is_thread and host.can_spawn(caller) and (caller.depth or 0) < board.job.plan.depth


def busy_owners(board: Board, caller: Actor, host: Host) -> list[str]:
    """The running branches whose owners hold one of this session's threads."""
    busy = []
    for name in board.in_state("running"):
        if board.may_start(name) and _holds_thread(board.job.progress[name].holder, caller, host):
            busy.append(name)
    return busy


def that_fit(board: Board, free: list[str], busy: list[str], caller: Actor, host: Host) -> list[str]:
    """While a coding branch runs, one thread stays free for its workers and its reviewer."""
    threads = host.children - (caller.depth or 0)
    fitting: list[str] = []
    for name in free[:_CALLS_AT_ONCE]:
        owners = [*busy, *fitting, name]
        spare = 1 if any_coding(board, owners) else 0
        if len(owners) + spare <= threads:
            fitting.append(name)
    return fitting


def any_coding(board: Board, names: list[str]) -> bool:
    return any(board.graph.branches[name].owner == CODING for name in names)


def _holds_thread(holder: Actor | None, caller: Actor, host: Host) -> bool:
    if holder is None or holder.id in ("", caller.id) or holder.named or holder.depth == 0:
        return False
    return not host.is_elsewhere(holder)
