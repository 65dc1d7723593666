"""Which files that change during a check can only be the check's own."""

from agentic_runner.job.board import Board
from agentic_runner.job.state import Job
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.scope import Scope


def may_be_by_product(before: Board, path: str, is_new: bool) -> bool:
    if (
        path in before.holdings.changes
        or Scope(before.job.watched).covers(path)
        or not before.holdings.ownership.is_the_jobs(path)
    ):
        return False
    # A file in a scope that was there before may be source that the check formatted.
    return is_new or not before.graph.owners(path)


def is_being_edited(job: Job, graph: Graph, path: str, caller: Actor) -> bool:
    """Only the caller is known not to be writing meanwhile."""
    owners = [job.progress[name] for name in graph.owners(path)]
    return any(progress.state == "running" and not progress.is_held_by(caller) for progress in owners)
