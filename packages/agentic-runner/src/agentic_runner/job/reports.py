"""Where in the work tree a report may be written."""

from agentic_runner.job.state import Job
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree


def would_hide(job: Job, tree: Tree, path: str, holds_report: bool) -> bool:
    """Whether a report there would pass for an output, or cover up the loss of a project's file."""
    if Scope(job.watched).covers(path) or path in job.exempt():
        return True
    if holds_report or path in job.ledger.by_products:
        return False
    was_committed = path in tree.files and bool(tree.files[path].before)
    return was_committed or path in job.accepted or path in job.start.files
