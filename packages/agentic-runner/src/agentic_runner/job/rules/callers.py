"""Owners keep to their own branches, and only a lead steers the job."""

from agentic_runner.job.state import Job
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.rules import is_workers_child


class HeldByAnother(GapDetails):
    code = "not-yours"
    name: str


class TakenOver(GapDetails):
    code = "superseded"
    name: str


def branch_worked_on(job: Job, caller: Actor) -> str:
    """The branch that the caller or its parent took, which bars it from steering. A lead has none."""
    if job.is_worker(caller) or is_workers_child(caller, job.workers, job.leads):
        return job.workers.get(caller.id) or job.workers[caller.parent]
    return ""


def is_subordinate(job: Job, caller: Actor) -> bool:
    """Whether the caller answers to a lead, even if it has taken nothing yet."""
    return job.is_worker(caller) or (bool(caller.depth) and caller.id not in job.leads)


def bar_to_delivering(job: Job, name: str, caller: Actor) -> GapDetails | None:
    progress = job.progress[name]
    if not job.is_worker(caller) or progress.holder is None or progress.is_held_by(caller):
        return None
    if progress.was_made_by(caller):
        return TakenOver(name)
    return HeldByAnother(name)
