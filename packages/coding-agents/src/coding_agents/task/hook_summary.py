"""Tells the hooks who may edit what in an open task."""

from __future__ import annotations

from typing import TYPE_CHECKING

from control_plane_schema.documents.summary import HookSummary, WorkerSummary

if TYPE_CHECKING:
    from coding_agents.task.state import Task

_REVIEWERS_REMEMBERED = 20


def of(task: Task) -> HookSummary:
    scope = task.terms.written_entries()
    summary = HookSummary(
        sessions=task.sessions,
        leads=task.leads,
        scope=scope,
        forbid=task.terms.forbid,
        exempt=_exempt(task),
        workers=_readers(task),
        git_branch=task.binding.branch,
    )
    for assignment in task.running():
        writable = task.scope_of(assignment) + task.terms.generated if assignment.writes else []
        if assignment.holder:
            summary.add_holder(assignment.holder.id, assignment.name, writable)
    return summary


def _exempt(task: Task) -> list[str]:
    exempt = list(task.theirs)
    if task.sources.brief:
        exempt.insert(0, task.sources.brief.path)
    if task.sources.order:
        exempt += task.sources.order.siblings
    return exempt


def _readers(task: Task) -> dict[str, WorkerSummary]:
    """Explorers and reviewers, who edit nothing even after they have answered."""
    readers = {}
    for assignment in task.assignments.values():
        if assignment.role == "explorer" and assignment.holder and task.is_worker(assignment.holder):
            readers[assignment.holder.id] = WorkerSummary(name=assignment.name)
    for review in task.reviews[-_REVIEWERS_REMEMBERED:]:
        if task.is_worker(review.holder):
            readers[review.holder.id] = WorkerSummary(name=review.slot)
    for slot, claim in task.claims.items():
        if task.is_worker(claim.holder):
            readers[claim.holder.id] = WorkerSummary(name=slot, open=True)
    return readers
