"""The first step of every command: which job is meant, and whether the caller may act on it."""

from collections.abc import Iterator
from contextlib import contextmanager

from agentic_runner.job.rules.callers import branch_worked_on
from agentic_runner.job.state import Job
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import find_journal, locked_for_writing
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.text import some
from control_plane_schema.journal.journal import Journal


def find_job(call: Call, or_closed: bool = False) -> Journal[Job] | None:
    return find_journal(call, Job, _only, or_closed)


def job_meant(call: Call, or_closed: bool = False) -> Journal[Job]:
    journal = find_job(call, or_closed)
    if journal is None:
        raise _no_job(call)
    return journal


@contextmanager
def writing(call: Call, branch: str = "") -> Iterator[Journal[Job]]:
    """The open job, under the lock. `branch`, where one is given, must be in its plan."""
    with locked_for_writing(call, _no_job(call)):
        journal = job_meant(call)
        known = journal.state.plan.branch
        if branch and branch not in known:
            raise refusal("unknown-id", "no such branch", f"Name one of: {some(known)}", branch)
        yield journal


def refuse_owners(call: Call, job: Job) -> None:
    name = branch_worked_on(job, call.caller)
    if name:
        fix = "Keep to that branch; if it is in, end your turn and tell the parent"
        raise refusal("not-yours", "you work on this branch, and that is for the job's lead", fix, name)


def _only(journals: list[Journal[Job]]) -> Journal[Job] | None:
    return journals[0] if journals else None


def _no_job(call: Call) -> Refusal:
    return refusal("no-job", "No job is open", call.command("plan FILE"))
