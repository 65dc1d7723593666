"""Whose a changed path is, and why."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from coding_agents.task.state import Task
from control_plane_schema.documents.receipt import LeftOutReason
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Changes, Settled, Tree

# "covered" is what a done receipt answers for. "earlier" was uncommitted at intake, and has not changed since.
Owner = Literal["task", "covered"] | LeftOutReason
_NEVER_AFFECT_CHECKS: tuple[Owner, ...] = ("brief", "by-product")
_OTHER_WORK: tuple[Owner, ...] = ("sibling", "neighbour", "covered", "unfinished")


@dataclass(frozen=True)
class OtherWork:
    """`neighbours` are the scopes of the other open tasks, and `settled` is what closed work left.

    `siblings` became other owners' business after the task's order was written.
    """

    neighbours: list[Scope] = field(default_factory=list)
    settled: Mapping[str, Settled] = field(default_factory=dict)
    siblings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Ownership:
    """`left_by_others` are the files that are just as other work left them."""

    writable: Scope
    forbidden: Scope
    brief: str
    by_products: frozenset[str]
    neighbours: list[Scope]
    left_by_others: Mapping[str, Owner]
    siblings: Scope
    users: Scope
    is_ordered: bool

    def whose(self, path: str) -> Owner:
        """A path that changed since the baseline is the task's, unless there is a reason to leave it out."""
        if path == self.brief:
            return "brief"
        if path in self.by_products and not self.forbidden.covers(path):
            return "by-product"
        if self.writable.covers(path):
            return "task"
        if self.siblings.covers(path):
            return "sibling"
        if any(scope.covers(path) for scope in self.neighbours):
            return "neighbour"
        if path in self.left_by_others:
            return self.left_by_others[path]
        return "user" if self.users.covers(path) else "task"

    def is_tasks(self, path: str) -> bool:
        return self.whose(path) == "task"

    def tasks_part(self, changes: Changes) -> Changes:
        return {path: change for path, change in changes.items() if self.is_tasks(path)}

    def affects_checks(self, path: str) -> bool:
        """Anyone's edit can break a check, except under an order: there the job checks the final tree."""
        owner = self.whose(path)
        return owner not in _NEVER_AFFECT_CHECKS and not (self.is_ordered and owner in _OTHER_WORK)


def ownership_in(task: Task, now: Tree, others: OtherWork) -> Ownership:
    order, brief = task.sources.order, task.sources.brief
    return Ownership(
        writable=task.terms.writable(),
        forbidden=Scope(task.terms.forbid),
        brief=brief.path if brief else "",
        by_products=frozenset(task.ledger.unedited_by_products(now)),
        neighbours=others.neighbours,
        left_by_others=_left_by_others(task, now, others.settled),
        siblings=Scope(order.siblings + others.siblings if order else []),
        users=Scope(task.theirs),
        is_ordered=order is not None,
    )


def _left_by_others(task: Task, now: Tree, settled: Mapping[str, Settled]) -> dict[str, Owner]:
    """Work that closed before the task opened explains only what the baseline already had."""
    if not settled:
        return {}
    changed = now.since(task.start)
    left: dict[str, Owner] = {}
    for path, noted in settled.items():
        present = changed.get(path) or now.files.get(path)
        if present and present.after == noted.entry and (noted.at > task.opened or path not in changed):
            left[path] = "covered" if noted.is_done else "unfinished"
    return left
