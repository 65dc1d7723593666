"""Whose a changed path is, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from coding_agents.task.state import Task
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Changes, Tree


class Owner(Enum):
    TASK = auto()
    BRIEF = auto()  # The brief is frozen, and has a rule of its own.
    BY_PRODUCT = auto()  # A check or a report wrote it.
    NEIGHBOUR = auto()  # It lies in another task's scope.
    SIBLING = auto()  # It is another owner's business, in the job that ordered this task.
    USER = auto()  # The user said that it is their own edit.


@dataclass(frozen=True)
class Ownership:
    writable: Scope
    brief: str
    by_products: frozenset[str]
    neighbours: Scope
    siblings: Scope
    users: Scope
    is_ordered: bool

    def whose(self, path: str) -> Owner:
        """A changed path is the task's unless there is a reason to leave it out."""
        if path == self.brief:
            return Owner.BRIEF
        if path in self.by_products:
            return Owner.BY_PRODUCT
        if self.writable.covers(path):
            return Owner.TASK
        if self.siblings.covers(path):
            return Owner.SIBLING
        if self.neighbours.covers(path):
            return Owner.NEIGHBOUR
        if self.users.covers(path):
            return Owner.USER
        return Owner.TASK

    def is_tasks(self, path: str) -> bool:
        return self.whose(path) is Owner.TASK

    def tasks_part(self, changes: Changes) -> Changes:
        return {path: change for path, change in changes.items() if self.is_tasks(path)}

    def affects_checks(self, path: str) -> bool:
        """Anyone's edit can break a check, except under an order: there the job checks the final tree."""
        owner = self.whose(path)
        if owner in (Owner.NEIGHBOUR, Owner.SIBLING):
            return not self.is_ordered
        return owner in (Owner.TASK, Owner.USER)


def ownership_in(task: Task, now: Tree, later_siblings: Iterable[str] = ()) -> Ownership:
    """`later_siblings` became other owners' business after the task's order was written."""
    order, brief = task.sources.order, task.sources.brief
    return Ownership(
        writable=task.terms.writable(),
        brief=brief.path if brief else "",
        by_products=frozenset(task.ledger.unedited_by_products(now)),
        neighbours=Scope(task.neighbours),
        siblings=Scope([*order.siblings, *later_siblings] if order else []),
        users=Scope(task.theirs),
        is_ordered=order is not None,
    )
