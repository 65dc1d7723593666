"""Measures what a task has changed."""

import json
from contextlib import suppress

from coding_agents.measure.contents import Contents
from coding_agents.task.facts import Changeset
from coding_agents.task.ownership import Ownership, ownership_in
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.order import siblings_beside
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import GitFailed, refuse_if_lost


def take_snapshot(call: Call, journal: Journal[Task]) -> Tree:
    """The work tree now, comparable with the task's baseline."""
    baseline = journal.state.start
    try:
        return call.store.snapshot(baseline)
    except GitFailed:
        cancel = call.command(f"cancel --reason stale_premise --task {journal.id}")
        refuse_if_lost(call.root, baseline.base[""], "task", cancel)
        raise


def measure_changes(call: Call, journal: Journal[Task], tree: Tree | None = None) -> Changeset:
    """Takes a snapshot unless one is given."""
    task = journal.state
    tree = tree or take_snapshot(call, journal)
    ownership = measure_ownership(call, task, tree)
    changes = ownership.tasks_part(tree.since(task.start))
    kept = {path: change for path, change in changes.items() if change.after or not _is_now_ignored(call, task, path)}
    return Changeset(tree, ownership, kept)


def measure_ownership(call: Call, task: Task, tree: Tree) -> Ownership:
    order_file = task.sources.order_file
    if order_file is None:
        return ownership_in(task, tree)
    # A sibling's check may be rewriting its by-products right now. The job judges what becomes of them.
    siblings = call.store.noted_paths()
    with suppress(OSError, ValueError):
        siblings += json.loads(siblings_beside(call.root / order_file.path).read_bytes())
    return ownership_in(task, tree, siblings)


def keep_changes(call: Call, journal: Journal[Task], now: Changeset) -> str:
    """Stores the changes so that a later diff can start from them, and gives their fingerprint."""
    Contents(call.store, now.tree).keep(filter(now.ownership.writable.covers, now.changes))
    return journal.keep(Tree.of(now.changes))


def _is_now_ignored(call: Call, task: Task, path: str) -> bool:
    """An untracked file that a new ignore rule took out of the snapshot was not deleted."""
    was_untracked = path in task.start.files and not task.start.files[path].before
    return was_untracked and (call.root / path).is_file()
