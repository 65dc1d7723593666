"""What makes a sound assignment."""

import re
from collections.abc import Iterator
from typing import Literal

from coding_agents.task.assignment import BUILT_IN, Assignment, AssignmentState
from coding_agents.task.review import is_review
from coding_agents.task.rules import GapDetails
from coding_agents.task.state import Task
from control_plane_schema.documents.scope import Scope

# Limit: Assignments in a task.
ASSIGNMENT_LIMIT = 10_000
_NAME = re.compile(r"\w[\w.-]{0,47}")


class BadName(GapDetails):
    """`state` is that of the assignment that already has the name, if one does."""

    code = "bad-name"
    name: str
    state: AssignmentState | None = None


class TooManyAssignments(GapDetails):
    code = "too-large"


class NoSuchPart(GapDetails):
    code = "unknown-id"
    id: str
    part: Literal["criterion", "assignment"]
    known: list[str]


class WriterInAudit(GapDetails):
    code = "out-of-scope"
    name: str


class BeyondTask(GapDetails):
    code = "out-of-scope"
    entry: str
    task_scope: list[str]


class WritersOverlap(GapDetails):
    code = "scope-overlap"
    other: str
    shared: list[str]


def may_assign(task: Task, new: Assignment) -> list[GapDetails]:
    return list(_names(task, new)) or list(_scope(task, new))


def _names(task: Task, new: Assignment) -> Iterator[GapDetails]:
    if not _NAME.fullmatch(new.name) or is_review(new.name) or new.name in BUILT_IN:
        yield BadName(new.name)
    elif new.name in task.assignments:
        yield BadName(new.name, task.assignments[new.name].state)
    if len(task.assignments) >= ASSIGNMENT_LIMIT:
        yield TooManyAssignments()
    items = task.terms.judged_ids()
    for id in new.covers:
        if id not in items:
            yield NoSuchPart(id, "criterion", items)
    for name in new.after:
        if name not in task.assignments:
            yield NoSuchPart(name, "assignment", list(task.assignments))


def _scope(task: Task, new: Assignment) -> Iterator[GapDetails]:
    if not new.writes:
        return
    if task.terms.is_audit:
        yield WriterInAudit(new.name)
        return
    for entry in task.terms.writable().uncovered(new.scope):
        yield BeyondTask(entry, task.terms.scope)
    own, earlier = Scope(task.scope_of(new)), _predecessors(task, new)
    for other in task.open_assignments():
        if other.writes and other.name not in earlier:
            shared = own.overlap(task.scope_of(other))
            if shared:
                yield WritersOverlap(other.name, shared)


def _predecessors(task: Task, new: Assignment) -> set[str]:
    found: set[str] = set()
    pending = list(new.after)
    while pending:
        name = pending.pop()
        if name not in found:
            found.add(name)
            pending += task.assignments[name].after
    return found
