"""Makes the record that opens a task: its baseline, and how deep its workers may be."""

from typing import NamedTuple

from coding_agents.contract.carryover import EarlierEntries, inherit, ordered_changes, strays_of
from coding_agents.contract.load import Draft
from coding_agents.contract.loosening import loosened_by_flags
from coding_agents.measure.contents import Contents
from coding_agents.source import weakening
from coding_agents.task.carryover import Carryover
from coding_agents.task.records import Opened
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.order import Order
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.rules import still_uncommitted
from control_plane_schema.documents.text import some
from control_plane_schema.documents.tree import Change, Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import Git, resolve

DEEPEST_THREAD = 2


class Opening(NamedTuple):
    """`still_left` is what unfinished tasks left outside the new one's scope."""

    record: Opened
    tree: Tree
    still_left: EarlierEntries


def prepare_opening(
    call: Call, draft: Draft, decided: list[Item], base: str, others: list[Journal[Task]], carryover: Carryover
) -> Opening:
    """`base` is the value of `--base`, if any."""
    terms, order = draft.terms, draft.sources.order
    now = call.store.snapshot(Tree(base={"": _fork_point(call, base)}) if base else None)
    _keep_uncommitted(call, terms, now)

    baseline, review_base = now, None
    if base and terms.is_audit:
        review_base = _at_base(now)
    elif base:
        baseline = _at_base(now)

    left = still_uncommitted(carryover.leftovers, now)
    earlier = strays_of(call, others, terms) | left
    if order:
        earlier |= ordered_changes(call, order, now)
    writable = terms.writable()
    inherited = {path: entry for path, entry in earlier.items() if writable.covers(path)}
    still_left = {path: entry for path, entry in left.items() if path not in inherited}

    notices = list(carryover.notices)
    overridden = loosened_by_flags(call.root, draft)
    if overridden:
        notices.append(f"Flags at intake overrode the brief: {'; '.join(overridden)}")
    if review_base and not now.files:
        notices.append(f"Nothing differs from {base}, so there is no diff to review")
    if still_left:
        notices.append(f"Left uncommitted by an unfinished task, and outside this one: {some(still_left, 50)}")

    record = Opened(
        terms=terms,
        sources=draft.sources,
        baseline=inherit(call, baseline, inherited),
        review_base=review_base,
        decided=[item.id for item in decided],
        deepest=deepest_worker(call.caller.depth, order),
        notices=notices,
        neighbours=[entry for other in others for entry in other.state.terms.written_entries()],
    )
    return Opening(record, now, still_left)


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


def _at_base(now: Tree) -> Tree:
    return now.shifted({path: Change(change.after, change.before) for path, change in now.files.items()})


def _fork_point(call: Call, base: str) -> str:
    commit = resolve(call.root, base)
    fork = commit and Git(call.root, "merge-base", commit, "HEAD").line(accept=(0, 1, 128))
    if not fork:
        fix = "Name a branch or commit that shares history with HEAD; a shallow clone may need `git fetch --unshallow`"
        raise refusal("unknown-id", "is no commit that HEAD branched from", fix, base)
    return fork
