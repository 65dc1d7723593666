"""What a task takes over from others, so that neither stopping nor opening a second task launders a change."""

from coding_agents.call import Call
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from coding_agents.work import Work
from control_plane_schema.documents.order import Order
from control_plane_schema.documents.tree import ABSENT, Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import entries_at


def strays_of(call: Call, others: list[Journal[Task]], terms: Terms) -> dict[str, str]:
    """What the open tasks changed outside their scopes and inside this one: path → its entry before."""
    wanted = terms.writable()
    strays: dict[str, str] = {}
    for other in others:
        own = other.state.terms.writable()
        changes = Work(call, other).changes
        strays |= {path: was for path, (was, _) in changes.items() if wanted.covers(path) and not own.covers(path)}
    return strays


def ordered_changes(call: Call, order: Order, now: Tree) -> dict[str, str]:
    """What the order says has changed, and what was edited after it was written: path → its entry before."""
    if order.start is None:
        return order.changed
    comparable = now if now.base == order.start.base else call.store.snapshot(order.start)
    return {path: was for path, (was, _) in comparable.since(order.start).items()} | order.changed


def inherit(call: Call, baseline: Tree, earlier: dict[str, str]) -> Tree:
    """The baseline with those entries put back, so that what changed since is the task's."""
    if not earlier:
        return baseline
    at_base = entries_at(call.root, baseline.base[""], *earlier)
    return baseline.shifted({path: (at_base.get(path, ABSENT), was) for path, was in earlier.items()})
