"""Watches the forbidden paths that git ignores, which no snapshot holds."""

from pathlib import Path

from agentic_runner.job.state import Job
from agentic_runner.plan.form import Plan
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Mark
from control_plane_schema.tree import ignored


def changed_forbidden(root: Path, job: Job) -> list[str]:
    if not job.plan.forbidden or not job.is_open:
        return []
    present = ignored.forbidden_files(root, ignored.list_ignored(root), job.plan.forbidden)
    changed = ignored.changed_since(root, job.marks, present, job.ledger.runs, job.opened)
    return list(filter(Scope(job.plan.forbidden).covers, changed))


def marks_for(root: Path, plan: Plan) -> dict[str, Mark]:
    if not plan.forbidden:
        return {}
    return ignored.mark_files(root, ignored.forbidden_files(root, ignored.list_ignored(root), plan.forbidden))


def amended_marks(root: Path, job: Job, plan: Plan, theirs: list[str]) -> dict[str, Mark]:
    """The user's own edits are marked anew. A file that has only now become forbidden is marked if the job left it."""
    users = Scope(theirs)
    marks = {path: mark for path, mark in job.marks.items() if not users.covers(path)}
    for path, mark in marks_for(root, plan).items():
        if users.covers(path) or (path not in marks and ignored.changed_at(root / path) < job.opened):
            marks[path] = mark
    return marks
