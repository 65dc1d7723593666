"""Which files that change during a check can only be the check's own."""

from agentic_runner.job.board import Board
from agentic_runner.job.state import Job
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.scope import Scope


def may_be_by_product(before: Board, path: str) -> bool:
    """False for an output, a forbidden path, the plan, a brief or the user's own file."""
    job = before.job
    if Scope(job.watched + job.plan.forbidden).covers(path):
        return False
    return (
        before.holdings.ownership.is_the_jobs(path)
        or path in before.facts.tree.reports
        or path in job.ledger.by_products
    )


def is_being_edited(job: Job, graph: Graph, path: str, caller: Actor) -> bool:
    """Whether an owner other than the caller is at work on the path, and may have written it during the check."""
    for name in graph.owners(path):
        progress = job.progress[name]
        if progress.state == "running" and not progress.is_held_by(caller):
            return True
    return False
