"""What waits for a person."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from agentic_runner.job.board import Board
from agentic_runner.job.rules.reviews import is_at_limit


class Request(NamedTuple):
    """To approve a branch, to do it, to let an action be done again, or to settle a review that keeps failing."""

    kind: Literal["approve", "do", "repeat", "settle"]
    name: str


def requests(board: Board) -> Iterator[Request]:
    """All that waits for a person. Approvals come first, since other work may wait for them."""
    for name, lacking in board.pending.items():
        if lacking == "approval" and is_settled_for_verdict(board, name):
            yield Request("approve", name)
    for name in to_be_taken(board):
        if board.is_action_done(name):
            yield Request("repeat", name)
        elif is_at_limit(board.job, name):
            yield Request("settle", name)
        elif board.graph.branches[name].person:
            yield Request("do", name)
    for name in board.workable():
        if board.graph.branches[name].person:
            yield Request("do", name)


def to_be_taken(board: Board) -> list[str]:
    """The branches that nobody holds, and that can be taken now."""
    names = []
    for name in board.having("ready", "stale", "rejected"):
        if board.job.progress[name].state != "running" and board.may_start(name):
            names.append(name)
    return names


def is_settled_for_verdict(board: Board, name: str) -> bool:
    """Nobody is asked to judge a branch that is paused, or whose files a later one is rewriting."""
    if board.job.progress[name].pause:
        return False
    at_work = [later for later in board.holdings.rewriters(name) if board.job.progress[later].state == "running"]
    return not any(map(board.may_go_on, at_work))
