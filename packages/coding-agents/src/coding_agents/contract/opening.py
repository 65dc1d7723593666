"""Makes the record that opens a task: its baseline, and how deep its workers may be."""

from typing import NamedTuple

from coding_agents.contract.carryover import inherit, ordered_changes, strays_of
from coding_agents.contract.earlier import EarlierEntries, before_edits
from coding_agents.contract.load import Draft
from coding_agents.contract.loosening import loosened_by_flags
from coding_agents.measure.contents import Contents
from coding_agents.measure.history.branches import bind_here
from coding_agents.source import weakening
from coding_agents.task.binding import Binding
from coding_agents.task.carryover import Carryover
from coding_agents.task.records import Opened
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.order import Order
from control_plane_schema.documents.rules import still_uncommitted, unclaimed
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import some
from control_plane_schema.documents.tree import Change, Tree
from control_plane_schema.hidden.forbidden import mark_forbidden
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.settled import read_settled
from control_plane_schema.tree.branch import fork_point
from control_plane_schema.tree.git import resolve

DEEPEST_THREAD = 2


class Opening(NamedTuple):
    """`still_left` is what unfinished tasks left outside the new one's scope."""

    record: Opened
    tree: Tree
    still_left: EarlierEntries


class Start(NamedTuple):
    """The values of `--base` and `--theirs` at intake."""

    base: str
    theirs: list[str]


def prepare_opening(
    call: Call, draft: Draft, decided: list[Item], start: Start, others: list[Journal[Task]], carryover: Carryover
) -> Opening:
    terms, order = draft.terms, draft.sources.order
    now = call.store.snapshot(Tree(base={"": fork_point(call.root, start.base)}) if start.base else None)
    _keep_uncommitted(call, terms, now)
    taken_in = Scope(terms.written_entries(), terms.forbid + start.theirs)

    baseline, review_base, earlier = now, None, {}
    if start.base and terms.is_audit:
        review_base = _at_base(now, kept=start.theirs)
    elif start.base:
        baseline = _at_base(now, kept=start.theirs)
    else:
        earlier = before_edits(now, taken_in.covers, read_settled(call.store))

    left = still_uncommitted(carryover.leftovers, now)
    by_others = strays_of(call, others, terms) | left
    if order:
        by_others |= ordered_changes(call, order, now)
    inherited = {path: entry for path, entry in by_others.items() if taken_in.covers(path)}
    still_left = {path: entry for path, entry in left.items() if not terms.writable().covers(path)}

    overridden = loosened_by_flags(call.root, draft)
    record = Opened(
        terms=terms,
        loosened=overridden.losses,
        as_written=overridden.as_written,
        sources=draft.sources,
        baseline=inherit(call, baseline, earlier | inherited),
        review_base=review_base,
        decided=[item.id for item in decided],
        deepest=deepest_worker(call.caller.depth, order),
        notices=carryover.notices + _notices(call, draft, start, now, still_left),
        theirs=unclaimed(start.theirs, Scope(terms.claimed_entries())),
        earlier={path: now.files[path].after for path in earlier if path not in inherited},
        binding=bind_here(call, Binding()),
        marks=mark_forbidden(call.root, terms.forbid),
    )
    return Opening(record, now, still_left)


def _notices(call: Call, draft: Draft, start: Start, now: Tree, still_left: EarlierEntries) -> list[str]:
    notices = []
    if draft.sources.project and draft.sources.project.remark:
        notices.append(draft.sources.project.remark)
    theirs = list(filter(Scope(start.theirs).covers, now.files))
    if theirs:
        notices.append(f"Left out as the user's own: {some(theirs, 20)}")
    if start.base and draft.terms.is_audit and not now.files:
        notices.append(f"Nothing differs from {start.base}, so there is no diff to review")
    if still_left:
        notices.append(f"Left uncommitted by an unfinished task, and outside this one: {some(still_left, 50)}")
    return notices


def deepest_worker(depth: int | None, order: Order | None) -> int:
    """How deep a worker's thread may be: one level below the thread that opens the task, if that may spawn."""
    may_spawn = order.depth > 0 if order else (depth or 0) < DEEPEST_THREAD
    if not may_spawn:
        return depth or 0
    return DEEPEST_THREAD if depth is None else depth + 1


def _keep_uncommitted(call: Call, terms: Terms, now: Tree) -> None:
    """Tests come first, since there is room for only so much."""
    in_scope = filter(terms.writable().covers, now.files)
    Contents(call.store, now).keep(sorted(in_scope, key=lambda path: not weakening.is_relevant(path, terms.commands)))


def _at_base(now: Tree, kept: list[str]) -> Tree:
    """The tree with every edit taken back, except in the `kept` paths."""
    edited = Scope(kept).uncovered(now.files)
    return now.shifted({path: Change(now.files[path].after, now.files[path].before) for path in edited})


def baseline_commit(call: Call, base: str) -> str:
    """That of a task opened now. `base` is the value of `--base`, if any."""
    return fork_point(call.root, base) if base else resolve(call.root, "HEAD")
