"""One invocation, and which job is meant."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from agentic_runner import __version__
from agentic_runner.job import Job
from agentic_runner.survey import JobStore
from control_plane_schema.console.call import BaseCall
from control_plane_schema.documents.reply import Refusal, program, refusal
from control_plane_schema.documents.text import some
from control_plane_schema.journal.journal import Journal

PROGRAM = "agentic-runner"


class Call(BaseCall):
    @cached_property
    def store(self) -> JobStore:
        return JobStore(self.root, PROGRAM, __version__)

    def command(self, words: str) -> str:
        """A caller that only its name identifies must keep giving it."""
        if self.caller.named and words.startswith(("take", "deliver")) and "--over" not in words:
            words += f" --as {shlex.quote(self.caller.id)}"
        return f"{program(PROGRAM)} {words}"

    def open_job(self) -> Journal[Job] | None:
        journals = (self.store.journal(name, Job) for name in self.store.open_ids())
        return next((journal for journal in journals if journal.state.is_open), None)

    def latest_job(self) -> Journal[Job] | None:
        journal = self.store.journal(name, Job) if (name := self.store.latest_id()) else None
        return journal if journal and journal.state.baseline else None

    def find(self, closed: bool = False) -> Journal[Job] | None:
        """The job meant. With `closed`, the latest stands in where none is open."""
        if not self.task_id:
            return self.open_job() or (self.latest_job() if closed else None)
        if not self.store.has(self.task_id):
            raise refusal("unknown-id", "no such job", self.command("list"), self.task_id)
        journal = self.store.journal(self.task_id, Job)
        return journal if journal.state.is_open or (closed and journal.state.baseline) else None

    def job(self, closed: bool = False) -> Journal[Job]:
        if journal := self.find(closed):
            return journal
        raise self._no_job()

    @contextmanager
    def writing(self, branch: str = "") -> Iterator[Journal[Job]]:
        """`branch`, where one is given, must be in the plan."""
        if not self.store.folder.exists():
            raise self._no_job()
        with self.store.lock():
            journal = self.job()
            if branch and branch not in (known := journal.state.plan.branch):
                raise refusal("unknown-id", "no such branch", f"Name one of: {some(known)}", branch)
            yield journal

    def refuse_workers(self, job: Job) -> None:
        me = self.caller
        if job.is_worker(me) or (me.parent in job.workers and me.parent not in job.leads and (me.depth or 0) > 1):
            name = job.workers.get(me.id) or job.workers[me.parent]
            fix = "Keep to that branch; if it is in, end your turn and tell the parent"
            raise refusal("not-yours", "you work on this branch, and that is for the job's lead", fix, name)

    def _no_job(self) -> Refusal:
        return refusal("no-job", "No job is open", self.command("plan FILE"))
