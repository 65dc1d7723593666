"""Finds the task that a call is about, and refuses a caller whose task it is not."""

from collections.abc import Iterator
from contextlib import contextmanager

from coding_agents.messages.gaps import refuse_any
from coding_agents.messages.spelling import Spelling
from coding_agents.task import carryover
from coding_agents.task.carryover import Carryover
from coding_agents.task.rules.callers import AnothersTask, has_a_part, likeliest_tasks, only_for_parent
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import find_journal, locked_for_writing
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.text import some
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.leads import last_led


def find_task(
    call: Call, or_closed: bool = False, assignment: str = "", may_be_new: bool = False
) -> Journal[Task] | None:
    """With `or_closed`, the latest task stands in where none is open. `assignment` is a name that the caller gave.

    A thread whose own task has closed never comes upon another's by accident: it gets its own or, where it may be
    starting on new work, none. Otherwise it is refused.
    """

    def choose(journals: list[Journal[Task]]) -> Journal[Task] | None:
        by_id = {journal.id: journal for journal in journals}
        tasks = {id: journal.state for id, journal in by_id.items()}
        own = last_led(call.store, call.caller) if not has_a_part(tasks, call.caller) else ""
        if own and tasks and or_closed:
            return call.store.journal(own, Task)
        if own and tasks and not may_be_new:
            refuse_any([AnothersTask(own, list(tasks))], Spelling())
        ids = [] if own else likeliest_tasks(tasks, call.caller, assignment)
        if len(ids) > 1:
            raise refusal("which-task", f"{some(ids)} are open", "Run it again with --task ID")
        return by_id[ids[0]] if ids else None

    return find_journal(call, Task, choose, or_closed)


def require_task(call: Call, or_closed: bool = False, assignment: str = "") -> Journal[Task]:
    journal = find_task(call, or_closed, assignment)
    if journal is None:
        raise no_task(call)
    return journal


@contextmanager
def writing(call: Call, assignment: str = "") -> Iterator[Journal[Task]]:
    """The open task, under the lock that appending needs."""
    with locked_for_writing(call, no_task(call)):
        yield require_task(call, assignment=assignment)


def carryover_journal(call: Call) -> Journal[Carryover]:
    return call.store.journal(carryover.JOURNAL, Carryover)


def refuse_workers(call: Call, *journals: Journal[Task]) -> None:
    for journal in journals:
        refuse_any(only_for_parent(journal.state, journal.id, call.caller), Spelling())


def no_task(call: Call) -> Refusal:
    fix = f"`{call.command('intake BRIEF')}`; `status` shows the latest closed one"
    return refusal("no-task", "No task is open", fix)
