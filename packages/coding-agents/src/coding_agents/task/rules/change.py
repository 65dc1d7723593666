"""The rules on what changed."""

from collections.abc import Iterator

from coding_agents.task.facts import Facts
from coding_agents.task.rules import GapDetails
from coding_agents.task.state import Task
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import SUBMODULE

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


class OverlookedEdit(IgnoredFile):
    """Git was told to assume the file unchanged."""


class LinkOutOfSight(IgnoredFile):
    """A new symbolic link to what git ignores, or to a place outside the repository."""


class EmptyFolder(IgnoredFile):
    """A new one that the change names."""


class NestedRepository(IgnoredFile):
    """A new repository that is no submodule."""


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
    strays += filter(facts.ownership.is_tasks, facts.tree.ignored.forbidden)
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
    for gap in _lacking_in_a_clone(facts):
        if gap.path not in waived:
            yield gap
    narrowed = facts.tree.narrowed_since(task.start)
    for path in narrowed:
        yield CheckoutNarrowed(path, narrowed)


def _lacking_in_a_clone(facts: Facts) -> Iterator[IgnoredFile]:
    for path in filter(facts.ownership.is_tasks, facts.tree.ignored.sources):
        yield IgnoredFile(path)
    for path in facts.tree.ignored.empty_folders:
        yield EmptyFolder(path)
    for path, change in facts.changes.items():
        is_new_repository = change.after.startswith(SUBMODULE) and not change.before
        if path in facts.tree.overlooked:
            yield OverlookedEdit(path)
        elif path in facts.tree.ignored.links:
            yield LinkOutOfSight(path)
        elif is_new_repository and ".gitmodules" not in facts.tree.files:
            yield NestedRepository(path)
