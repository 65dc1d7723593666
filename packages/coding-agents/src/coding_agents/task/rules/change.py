"""The rules on what changed."""

from collections.abc import Iterator

from coding_agents.task.facts import Facts
from coding_agents.task.rules import GapDetails
from coding_agents.task.state import Task
from control_plane_schema.documents.hidden import Lack
from control_plane_schema.documents.scope import Scope

WHOLE_TASK = "(task)"  # The subject of a gap that is about nothing smaller.


class BriefChanged(GapDetails):
    code = "brief-changed"
    path: str


class Committed(GapDetails):
    code = "committed"


class OutOfScope(GapDetails):
    """`strays` are all such paths, which share one way out."""

    code = "out-of-scope"
    path: str
    is_forbidden: bool
    strays: list[str]
    any_forbidden: bool
    head_moved: bool
    may_widen: bool


class Conflict(GapDetails):
    code = "conflict"
    path: str


class IgnoredFile(GapDetails):
    code = "ignored-file"
    path: str
    lack: Lack


class CheckoutNarrowed(GapDetails):
    code = "checkout-narrowed"
    path: str
    paths: list[str]


class NothingChanged(GapDetails):
    code = "no-change"
    was_edited_before: bool


def brief_is_frozen(task: Task, facts: Facts) -> Iterator[GapDetails]:
    if facts.brief_changed and task.sources.brief:
        yield BriefChanged(task.sources.brief.path)


def commits_are_allowed(task: Task, facts: Facts) -> Iterator[GapDetails]:
    if facts.head_moved and not task.terms.commits:
        yield Committed()


def scope_is_kept(task: Task, facts: Facts) -> Iterator[GapDetails]:
    strays = task.terms.writable().uncovered(facts.changes)
    strays += filter(facts.ownership.is_tasks, facts.tree.hidden.forbidden)
    waived = task.waived("out-of-scope")  # Only `verify` can waive it.
    strays = [path for path in strays if path not in waived]
    forbidden = set(filter(Scope(task.terms.forbid).covers, strays))
    may_widen = not task.terms.is_audit and not task.sources.order
    for path in strays:
        yield OutOfScope(path, path in forbidden, strays, bool(forbidden), facts.head_moved, may_widen)


def something_changed(task: Task, facts: Facts) -> Iterator[GapDetails]:
    is_ordered_again = task.sources.order and task.sources.order.again
    if task.terms.is_audit or is_ordered_again or WHOLE_TASK in task.waived("no-change"):
        return
    named = Scope(task.terms.scope, task.terms.forbid)  # Generated files alone are no work.
    in_scope = list(filter(named.covers, facts.changes))
    if all(facts.changes[path].after == task.earlier.get(path) for path in in_scope):
        yield NothingChanged(was_edited_before=bool(in_scope))


def nothing_is_hidden(task: Task, facts: Facts) -> Iterator[GapDetails]:
    """What the checks see on disk must be what git would commit."""
    for path in facts.tree.unmerged:
        yield Conflict(path)
    waived = task.waived("ignored-file")
    for path, lack in *facts.tree.hidden.needed.items(), *facts.tree.lost_in_a_commit(facts.changes):
        if path not in waived and facts.ownership.is_tasks(path):
            yield IgnoredFile(path, lack)
    narrowed = facts.tree.narrowed_since(task.start)
    for path in narrowed:
        yield CheckoutNarrowed(path, narrowed)
