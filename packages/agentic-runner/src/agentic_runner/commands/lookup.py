"""The first step of every command: which job is meant, and whether the caller may act on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from agentic_runner.job.choosing import candidates, has_part_in
from agentic_runner.job.rules.callers import branch_worked_on
from agentic_runner.job.state import Job
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import find_journal, locked_for_writing
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.text import clip, some
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.leads import last_led


def find_job(call: Call, or_closed: bool = False, branch: str = "") -> Journal[Job] | None:
    """The open job that the call means. With `or_closed`, failing that, the caller's closed job or the latest."""
    return find_journal(call, Job, partial(_choose, call, branch, or_closed), or_closed)


def job_meant(call: Call, or_closed: bool = False, branch: str = "") -> Journal[Job]:
    journal = find_job(call, or_closed, branch)
    if journal is None:
        raise _no_job(call)
    return journal


@contextmanager
def writing(call: Call, *branches: str) -> Iterator[Journal[Job]]:
    """The open job, under the lock. Each branch that is named must be in its plan."""
    named = list(filter(None, branches))
    with locked_for_writing(call, _no_job):
        journal = job_meant(call, branch=next(iter(named), ""))
        known = journal.state.plan.branch
        for branch in named:
            if branch not in known:
                raise refusal("unknown-id", "no such branch", f"Name one of: {some(known)}", branch)
        yield journal


def branches_meant(job: Job, name: str) -> list[str]:
    """The branch that was named or, with none, all of them."""
    if name:
        return [name]
    return list(job.plan.branch)


def refuse_owners(call: Call, job: Job) -> None:
    name = branch_worked_on(job, call.caller)
    if name:
        fix = "Keep to that branch; if it is in, end your turn and tell the parent"
        raise refusal("not-yours", "you work on this branch, and that is for the job's lead", fix, name)


def _choose(call: Call, branch: str, or_closed: bool, journals: list[Journal[Job]]) -> Journal[Job] | None:
    if not journals:
        return None
    closed = "" if branch else _callers_closed_job(call, journals)
    if not closed:
        return _one_of_the_open(call, branch, journals)
    # A thread whose job has closed never falls through to somebody else's.
    if or_closed and call.store.has(closed):
        return call.store.journal(closed, Job)
    return None


def _callers_closed_job(call: Call, journals: list[Journal[Job]]) -> str:
    """The id of the job that the caller led last, unless it has a part in an open one."""
    for journal in journals:
        if has_part_in(journal.state, call.caller):
            return ""
    return last_led(call.store, call.caller)


def _one_of_the_open(call: Call, branch: str, journals: list[Journal[Job]]) -> Journal[Job]:
    ids = candidates({journal.id: journal.state for journal in journals}, branch, call.caller)
    possible = [journal for journal in journals if journal.id in ids]
    if len(possible) > 1:
        told = some([f"{journal.id} ({clip(journal.state.goal, 60)})" for journal in possible], 5)
        raise refusal("which-job", f"{told} are open", "Run it again with --job ID")
    if len(journals) > 1:
        call.chosen = possible[0].id  # So that the commands in the reply name it.
    return possible[0]


def _no_job(call: Call) -> Refusal:
    others = call.store.open_ids()
    if others and not call.chosen:
        return refusal("no-job", "Your job has closed", f"Only if you mean {some(others)}, run it again with --job ID")
    return refusal("no-job", "No job is open", call.command("plan FILE"))
