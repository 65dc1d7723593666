"""How many subagents a lead may run at once, within its host's limits."""

from typing import NamedTuple

from agentic_runner.job.board import Board
from agentic_runner.job.signoff import review_under_way
from agentic_runner.plan.form import CODING
from control_plane_schema.documents.actor import Actor, Host

_CALLS_AT_ONCE = 3  # More would not fit a status; the rest follow in the next.


class Errand(NamedTuple):
    """What one subagent is for: a branch's work, or its review."""

    name: str
    is_review: bool = False


def is_thread(caller: Actor) -> bool:
    return bool(caller.id) and not caller.named


def may_spawn(board: Board, caller: Actor, host: Host) -> bool:
    return is_thread(caller) and host.can_spawn(caller) and (caller.depth or 0) < board.job.plan.depth


def under_way(board: Board) -> dict[Errand, Actor]:
    """The errands that someone holds and can go on with."""
    holders = {}
    for name in board.workable():
        holders[Errand(name)] = board.job.progress[name].holder or Actor()
    for name in board.pending:
        reviewing = review_under_way(board.holdings, name)
        if reviewing:
            holders[Errand(name, is_review=True)] = reviewing.reviewer
    return holders


def holding_threads(holders: dict[Errand, Actor], caller: Actor, host: Host) -> list[Errand]:
    """The errands that take up one of this session's threads."""
    errands = []
    for errand, holder in holders.items():
        is_child = is_thread(holder) and holder.id != caller.id and holder.depth != 0
        if is_child and not host.is_elsewhere(holder):
            errands.append(errand)
    return errands


def that_fit(board: Board, free: list[Errand], busy: list[Errand], caller: Actor, host: Host) -> list[Errand]:
    """The free errands to spawn now. While a coding branch runs, a thread stays free for its own subagents."""
    threads = host.children - (caller.depth or 0)
    fitting: list[Errand] = []
    for errand in free[:_CALLS_AT_ONCE]:
        together = [*busy, *fitting, errand]
        spare = 1 if any_coding(board, together) else 0
        if len(together) + spare <= threads:
            fitting.append(errand)
    return fitting


def any_coding(board: Board, errands: list[Errand]) -> bool:
    return any(board.graph.branches[errand.name].owner == CODING and not errand.is_review for errand in errands)
