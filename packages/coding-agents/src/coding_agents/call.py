"""One invocation: where it runs, who calls, and which task is meant."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from coding_agents import __version__
from coding_agents.task.carryover import BETWEEN, Between
from coding_agents.task.state import Task
from control_plane_schema.console.call import BaseCall
from control_plane_schema.documents.reply import Refusal, program, refusal
from control_plane_schema.documents.text import some
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.store import Store

PROGRAM = "coding-agents"


def command(words: str) -> str:
    return f"{program(PROGRAM)} {words}"


class Call(BaseCall):
    @cached_property
    def store(self) -> Store:
        return Store(self.root, PROGRAM, __version__)

    def between(self) -> Journal[Between]:
        return self.store.journal(BETWEEN, Between)

    def open_tasks(self) -> list[Journal[Task]]:
        journals = (self.store.journal(name, Task) for name in self.store.open_ids())
        return [journal for journal in journals if journal.state.is_open]

    def find(self, closed: bool = False, work: str = "") -> Journal[Task] | None:
        """The task meant. With `closed`, the latest stands in where none is open. `work` names an assignment."""
        if self.task_id:
            if not self.store.has(self.task_id):
                raise refusal("unknown-id", "no such task", command("list"), self.task_id)
            found = [self.store.journal(self.task_id, Task)]
        else:
            found = self._narrow(self.open_tasks(), work)
            if not found and closed and (latest := self.store.latest_id()):
                found = [self.store.journal(latest, Task)]
        if len(found) > 1:
            names = some([journal.id for journal in found])
            raise refusal("which-task", f"{names} are open", "Run it again with --task ID")
        return next((each for each in found if each.state.is_open or (closed and each.state.baseline)), None)

    def task(self, closed: bool = False, work: str = "") -> Journal[Task]:
        if journal := self.find(closed, work):
            return journal
        raise no_task()

    @contextmanager
    def writing(self, work: str = "") -> Iterator[Journal[Task]]:
        if not self.store.folder.exists():
            raise no_task()
        with self.store.lock():
            yield self.task(work=work)

    def refuse_workers(self, *journals: Journal[Task]) -> None:
        for journal in journals:
            if journal.state.is_worker(self.caller):
                name = journal.state.workers[self.caller.id]
                fix = f"Keep to `{command(f'take {name}')}`, or if that is in, end your turn and tell the parent"
                raise refusal("not-yours", f"you are a worker in {journal.id}; this is for its parent", fix, name)
            if journal.state.is_workers_child(self.caller):
                fix = "End your turn; a worker may not hand its work on"
                raise refusal("not-yours", f"a worker in {journal.id} spawned you; this is for its parent", fix)

    def refuse_to_guess(self, journal: Journal[Task]) -> None:
        """A thread whose own task has just closed must not end or amend someone else's by accident."""
        me, latest = self.caller.id, self.store.latest_id()
        if self.task_id or me in journal.state.leads or latest in ("", journal.id):
            return
        if me in self.store.journal(latest, Task).state.leads:
            fix = f"If you do mean {journal.id}, run it again with --task {journal.id}"
            raise refusal("which-task", f"your {latest} is closed, and {journal.id} is another thread's", fix)

    def _narrow(self, journals: list[Journal[Task]], work: str) -> list[Journal[Task]]:
        me = self.caller
        clues: tuple[Callable[[Task], bool], ...] = (
            lambda task: work in task.assignments and work not in ("repair", "evidence"),
            lambda task: me.id in task.leads or me.id in task.workers,
            lambda task: me.parent in task.leads,
        )
        for fits in clues:
            journals = [journal for journal in journals if fits(journal.state)] or journals
        return journals


def no_task() -> Refusal:
    return refusal("no-task", "No task is open", f"`{command('intake BRIEF')}`; `status` shows the latest closed one")
