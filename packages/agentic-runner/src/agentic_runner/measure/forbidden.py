"""Carries the marks of git-ignored forbidden files over to an amended plan."""

from pathlib import Path

from agentic_runner.job.state import Job
from agentic_runner.plan.form import Plan
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Mark
from control_plane_schema.hidden import ignored
from control_plane_schema.hidden.forbidden import mark_forbidden


def amended_marks(root: Path, job: Job, plan: Plan, theirs: list[str]) -> dict[str, Mark]:
    """The user's own edits are marked anew. A file that has only now become forbidden is marked if the job left it."""
    users = Scope(theirs)
    marks = {path: mark for path, mark in job.marks.items() if not users.covers(path)}
    for path, mark in mark_forbidden(root, plan.forbidden).items():
        if users.covers(path) or (path not in marks and ignored.changed_at(root / path) < job.opened):
            marks[path] = mark
    return marks
