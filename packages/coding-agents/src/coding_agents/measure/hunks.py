"""Tells whether a file's change is the same one, made on another baseline."""

from difflib import SequenceMatcher

from coding_agents.measure.contents import Contents
from coding_agents.task.diffs import moved_since
from coding_agents.task.facts import Changeset
from control_plane_schema.documents.tree import Change, Tree
from control_plane_schema.journal.store import Store

Hunk = tuple[list[bytes], list[bytes]]  # The lines that were removed, and those that were added.


def moved_hunks(store: Store, seen: Tree | None, now: Changeset) -> list[str]:
    """The paths in which the task's own hunks differ from those that a reviewer saw."""
    contents = Contents(store, now.tree)
    moved = []
    for path in moved_since(seen, now):
        then, present = seen.files.get(path) if seen else None, now.changes.get(path)
        if not (then and present and then.before != present.before and _is_same(contents, path, then, present)):
            moved.append(path)
    return moved


def _is_same(contents: Contents, path: str, then: Change, now: Change) -> bool:
    hunks = _hunks(contents, path, then)
    return hunks is not None and then.after[:6] == now.after[:6] and hunks == _hunks(contents, path, now)


def _hunks(contents: Contents, path: str, change: Change) -> list[Hunk] | None:
    before, after = contents.sides({path: change})
    if path not in before or path not in after:
        return None
    old, new = before[path].splitlines(keepends=True), after[path].splitlines(keepends=True)
    hunks = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            hunks.append((old[old_start:old_end], new[new_start:new_end]))
    return hunks
