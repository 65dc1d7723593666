"""Which of several open jobs a call means, and whether a plan may be open beside the others."""

from agentic_runner.job.state import Job
from agentic_runner.plan.form import Plan
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.scope import Scope


def candidates(jobs: dict[str, Job], branch: str, caller: Actor) -> list[str]:
    """The ids that are left after the branch, and then the caller, have ruled out what they can."""
    with_branch = [job_id for job_id, job in jobs.items() if branch in job.plan.branch]
    possible = with_branch or list(jobs)
    callers_own = [job_id for job_id in possible if has_part_in(jobs[job_id], caller)]
    return callers_own or possible


def has_part_in(job: Job, caller: Actor) -> bool:
    return caller.id in job.leads or caller.id in job.workers


def shared_paths(plan: Plan, other: Plan) -> list[str]:
    return Scope(other.writes).overlap(plan.writes)


def is_another_job(job: Job, plan: Plan) -> bool:
    """Whether a plan has nothing in common with the one that it would amend, as when its file was overwritten."""
    if plan.goal == job.goal:
        return False
    for name, branch in plan.branch.items():
        before = job.plan.branch.get(name)
        if before and Scope(before.writes).overlap(branch.writes):
            return False
    return True
