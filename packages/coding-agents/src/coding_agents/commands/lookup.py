"""Finds the task that a call is about, and refuses a caller whose task it is not."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from coding_agents.measure.history.branches import is_here
from coding_agents.measure.history.upstream import follow_upstream
from coding_agents.measure.history.worktrees import tasks_in_other_worktrees
from coding_agents.messages.gaps import in_words, refuse_any
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import callers
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import find_journal, locked_for_writing, open_journals
from control_plane_schema.documents.records import Stamp
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.leads import last_led

if TYPE_CHECKING:
    from coding_agents.task.carryover import Carryover


def find_task(call: Call, or_closed: bool = False, assignment: str = "") -> Journal[Task] | None:
    """With `or_closed`, the latest task stands in where none is open. `assignment` is a name that the caller gave.

    The task may live on another branch.
    """
    return find_journal(call, Task, partial(_choose, call, or_closed, assignment), or_closed)


def _choose(call: Call, or_closed: bool, assignment: str, journals: list[Journal[Task]]) -> Journal[Task] | None:
    """The one among the open tasks that the caller means, or its own closed one."""
    if not journals:
        return None
    by_id, tasks, elsewhere = {}, {}, set()
    for journal in journals:
        by_id[journal.id], tasks[journal.id] = journal, journal.state
        if not is_here(call, journal.state):
            elsewhere.add(journal.id)
    ids = callers.likeliest_tasks(tasks, call.caller, assignment, elsewhere)
    own = last_led(call.store, call.caller)
    is_stranger = not callers.has_a_part(tasks, call.caller)
    if or_closed and call.store.has(own) and (is_stranger or elsewhere.issuperset(ids)):
        closed = call.store.journal(own, Task)
        if is_stranger or is_here(call, closed.state):
            return closed
    if own and is_stranger:  # Its own task has closed, and it must not come upon another's by accident.
        refuse_any([callers.AnothersTask(own, ids)], Spelling())
    if len(ids) > 1:
        refuse_any([callers.SeveralTasks(ids)], Spelling())
    return by_id[ids[0]]


def task_at_hand(call: Call) -> Journal[Task] | None:
    """The open task, or None if the caller is starting on new work: no task is open here, or its own has closed."""
    if call.chosen:
        return require_task(call)
    journals = open_journals(call, Task)
    here = {journal.id: journal.state for journal in journals if is_here(call, journal.state)}
    if not here or (last_led(call.store, call.caller) and not callers.has_a_part(here, call.caller)):
        return None
    return _choose(call, or_closed=False, assignment="", journals=journals)


def require_task(call: Call, or_closed: bool = False, assignment: str = "") -> Journal[Task]:
    journal = find_task(call, or_closed, assignment)
    if journal is None:
        raise no_task(call)
    return journal


def reading(call: Call) -> Journal[Task]:
    """The open task, or else the latest, for a command that writes nothing."""
    journal = require_task(call, or_closed=True)
    look_at(call, journal)
    return journal


@contextmanager
def writing(call: Call, assignment: str = "", on_any_branch: bool = False) -> Iterator[Journal[Task]]:
    """The open task, under the lock that appending needs."""
    with locked_for_writing(call, no_task):
        journal = require_task(call, assignment=assignment)
        if not on_any_branch or is_here(call, journal.state):
            catch_up(call, journal)
        yield journal


def catch_up(call: Call, journal: Journal[Task]) -> None:
    """Under the lock: refuses a task of another branch, and records the commits that others have brought."""
    _refuse_other_branch(call, journal)
    followed = follow_upstream(call, journal.state)
    if followed:
        journal.append(followed, call.bystander)


def look_at(call: Call, journal: Journal[Task]) -> None:
    """As `catch_up`, but it changes only the state in memory, and records nothing."""
    _refuse_other_branch(call, journal)
    followed = follow_upstream(call, journal.state)
    if followed:
        journal.state.apply(followed, Stamp(call.bystander, time.time(), journal.length))


def carryover_journal(call: Call) -> "Journal[Carryover]":
    from coding_agents.task.carryover import JOURNAL, Carryover  # Slow to import.

    return call.store.journal(JOURNAL, Carryover)


def refuse_workers(call: Call, *journals: Journal[Task]) -> None:
    for journal in journals:
        refuse_any(callers.only_for_parent(journal.state, journal.id, call.caller), Spelling())


def no_task(call: Call) -> Refusal:
    for root, ids in tasks_in_other_worktrees(call).items():
        return Refusal(*in_words([callers.TaskInOtherWorktree(str(root), ids)], Spelling()))
    fix = f"`{call.command('intake BRIEF')}`; `status` shows the latest closed one, and `reopen` opens it"
    return refusal("no-task", "No task is open", fix)


def _refuse_other_branch(call: Call, journal: Journal[Task]) -> None:
    task = journal.state
    if task.is_open and not is_here(call, task):
        refuse_any([callers.WrongBranch(journal.id, task.binding.branch, call.branch)], Spelling())
