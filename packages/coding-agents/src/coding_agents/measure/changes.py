"""Measures what a task has changed."""

import json
from collections.abc import Sequence
from contextlib import suppress

from coding_agents.measure.contents import Contents
from coding_agents.measure.history.branches import is_here
from coding_agents.source.paths import configures_tests
from coding_agents.task.facts import Changeset
from coding_agents.task.ownership import OtherWork, Ownership, ownership_in
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.hidden import Snapshot
from control_plane_schema.documents.order import siblings_beside
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree
from control_plane_schema.hidden.search import find_hidden
from control_plane_schema.hidden.watch import Watch
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.settled import read_settled
from control_plane_schema.tree.git import GitFailed, refuse_if_lost


def take_snapshot(call: Call, journal: Journal[Task], unrecorded: Sequence[Run] = ()) -> Snapshot:
    """The work tree now, comparable with the task's baseline. `unrecorded` are runs that have only just ended."""
    task = journal.state
    try:
        tree = call.store.snapshot(task.start)
    except GitFailed:
        cancel = call.command(f"cancel --reason stale_premise --task {journal.id}")
        refuse_if_lost(call.root, task.start.base[""], "task", cancel)
        raise
    return with_hidden(call, task, tree, unrecorded)


def with_hidden(call: Call, task: Task, tree: Tree, unrecorded: Sequence[Run] = ()) -> Snapshot:
    """The tree, with what git ignores as the task's present terms and runs would have it."""
    writable = task.terms.writable()

    def text_behind(command: str) -> str:
        from coding_agents.measure import runners  # Slow to import.

        return runners.text_behind(call.root, command)

    watch = Watch(
        writes=task.terms.written_entries(),
        forbid=task.terms.forbid,
        opened=task.opened,
        head=task.start.head,
        marks=task.marks,
        runs=[*task.ledger.runs, *unrecorded],
        changes={path: change for path, change in tree.files.items() if writable.covers(path)},
        was_in_sight={*task.earlier, *tree.files},
        configures_tests=configures_tests,
        text_behind=text_behind,
    )
    return Snapshot.including(tree, find_hidden(call.store, watch, tree))


def measure_changes(call: Call, journal: Journal[Task], tree: Snapshot | None = None) -> Changeset:
    """Takes a snapshot unless one is given."""
    task = journal.state
    tree = tree or take_snapshot(call, journal)
    ownership = measure_ownership(call, journal, tree)
    changes = ownership.tasks_part(tree.since(task.start))
    kept = {path: change for path, change in changes.items() if change.after or not _is_now_ignored(call, task, path)}
    return Changeset(tree, ownership, kept)


def measure_ownership(call: Call, journal: Journal[Task], tree: Tree) -> Ownership:
    others = OtherWork(_neighbours(call, journal.id), read_settled(call.store), _later_siblings(call, journal.state))
    return ownership_in(journal.state, tree, others)


def keep_changes(call: Call, journal: Journal[Task], now: Changeset) -> str:
    """Stores the changes so that a later diff can start from them, and gives their fingerprint."""
    Contents(call.store, now.tree).keep(filter(now.ownership.writable.covers, now.changes))
    return journal.keep(Tree.of(now.changes))


def _neighbours(call: Call, task_id: str) -> list[Scope]:
    """Where the other open tasks may write. One whose journal cannot be read excuses nothing."""
    scopes = []
    for name in set(call.store.open_ids()) - {task_id}:
        with suppress(Refusal):
            other = call.store.journal(name, Task).state
            if other.is_open and is_here(call, other):
                scopes.append(other.terms.writable())
    return scopes


def _later_siblings(call: Call, task: Task) -> list[str]:
    order_file = task.sources.order_file
    if order_file is None:
        return []
    # A sibling's check may be rewriting its by-products right now. The job judges what becomes of them.
    siblings = call.store.noted_paths()
    with suppress(OSError, ValueError):
        siblings += json.loads(siblings_beside(call.root / order_file.path).read_bytes())
    return siblings


def _is_now_ignored(call: Call, task: Task, path: str) -> bool:
    """An untracked file that a new ignore rule took out of the snapshot was not deleted."""
    was_untracked = path in task.start.files and not task.start.files[path].before
    return was_untracked and (call.root / path).is_file()
