"""A branch's criteria are judged by a thread that had no part in it, on files that stand still meanwhile."""

from typing import Literal

from agentic_runner.job.board import Board
from agentic_runner.job.rules.branches import BranchOpen, BranchStale
from agentic_runner.job.signoff import review_under_way
from agentic_runner.job.state import Job
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.gap_codes import GapDetails

# Fixed: Rejections of one branch by reviewers, after which the user is asked how to go on.
MOST_REJECTIONS = 3

Tie = Literal["maker", "lead", "fork"]


class ReviewMissing(GapDetails):
    code = "review-missing"
    name: str


class NothingToReview(GapDetails):
    code = "not-ready"
    name: str


class NotIndependent(GapDetails):
    code = "not-independent"
    name: str
    tie: Tie


class ReviewHeld(GapDetails):
    code = "already-taken"
    name: str
    reviewer: Actor


class MovedDuringReview(GapDetails):
    code = "review-stale"
    name: str


def bar_to_reviewing(board: Board, name: str, caller: Actor, over: bool) -> GapDetails | None:
    tie = _tie(board.job, name, caller)
    if tie and board.graph.branches[name].criteria:
        return NotIndependent(name, tie)
    if board.standings[name] == "stale":
        return BranchStale(name)
    if board.standings[name] != "delivered" or board.job.progress[name].pause:
        return BranchOpen(name)
    if board.pending.get(name) != "review":
        return NothingToReview(name)
    under_way = review_under_way(board.holdings, name)
    if under_way and under_way.reviewer.id != caller.id and not over:
        return ReviewHeld(name, under_way.reviewer)
    return None


def is_reviewer(job: Job, name: str, caller: Actor) -> bool:
    reviewing = job.progress[name].reviewing
    return reviewing is not None and reviewing.reviewer.id == caller.id


def bar_to_verdict(board: Board, name: str) -> GapDetails | None:
    """Why the thread that took the review may give no verdict now."""
    if board.standings[name] != "delivered" or review_under_way(board.holdings, name) is None:
        return MovedDuringReview(name)
    return None


def is_at_limit(job: Job, name: str) -> bool:
    """Whether reviewers have sent it back so often that another round is the user's to decide."""
    progress = job.progress[name]
    by_reviewers = sum(rejection.is_review for rejection in progress.rejections)
    return progress.state == "rejected" and progress.rejections[-1].is_review and by_reviewers >= MOST_REJECTIONS


def _tie(job: Job, name: str, caller: Actor) -> Tie | None:
    """What keeps the caller from being an independent reviewer."""
    makers = job.progress[name].makers
    for maker in makers:
        is_parent = bool(caller.parent) and maker.id == caller.parent and job.is_worker(maker)
        if maker.id == caller.id or is_parent:
            return "maker"
    if caller.id in job.leads and not caller.named:
        return "lead"
    involved = {*job.leads, *(maker.id for maker in makers)}
    if not involved.isdisjoint(caller.inherits):
        return "fork"
    return None
