"""Remembers what a check does in every run that no snapshot shows, so that it is not taken for someone's edit."""

import json
from contextlib import suppress

from control_plane_schema.documents.base import digest_of, encode
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.hidden import Hidden
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import STATE_FOLDERS, Tree
from control_plane_schema.hidden.ignored import was_written_by
from control_plane_schema.hidden.vanished_files import folders_that_lost_a_file
from control_plane_schema.journal.files import read_or_empty, replace
from control_plane_schema.journal.store import Store

_TEMPORARY_FILES, IGNORED_FILES = "makes temporary files", "writes ignored files"
_FILE = "_habits"
_MOST_KEPT = 200


def usual_folders(store: Store, command: str, habit: str) -> set[str]:
    """Those in which the check is known to do that."""
    return set(_read(store).get(_key(command, habit), []))


class HabitLearner:
    """Watches the runs of one `check`. What two runs in a row do is a habit, for every later task too."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._last_seen: dict[str, set[str]] = {}

    def learn_ignored_writes(self, run: Run, after: Hidden) -> bool:
        """Says whether a habit was learnt, which changes what is hidden."""
        folders = {folder for folder, at in after.stirred.items() if was_written_by([run], at)}
        return self._observe(run.command, IGNORED_FILES, folders)

    def may_have_used_vanished_file(self, check: Check, run: Run, before: Tree) -> bool:
        """A second run settles it: that passes without the file, or shows it to be the check's own."""
        store, habit = self._store, _TEMPORARY_FILES
        if store.folder.parent != store.root:  # State that is thrown away would have to learn the habit every time.
            return False
        is_first = _key(run.command, habit) not in self._last_seen
        unusual = folders_that_lost_a_file(store.root, before, run) - usual_folders(store, run.command, habit)
        self._observe(run.command, habit, unusual)
        return is_first and bool(Scope(check.paths or ["."]).overlap(sorted(unusual)))

    def _observe(self, command: str, habit: str, folders: set[str]) -> bool:
        """Notes in which folders a run did that, and says whether a habit was learnt."""
        key = _key(command, habit)
        repeated = folders & self._last_seen.get(key, set())
        self._last_seen[key] = folders
        if not repeated:
            return False
        habits = _read(self._store)
        habits[key] = sorted(repeated.union(habits.pop(key, [])))
        latest = list(habits.items())[-_MOST_KEPT:]
        replace(self._store.folder / _FILE, encode(dict(latest)), sync=False)
        return True


def _read(store: Store) -> dict[str, list[str]]:
    """Also what the other plugin has learnt, since a job and its tasks run the same checks."""
    habits: dict[str, list[str]] = {}
    for folder in *(store.root / name for name in STATE_FOLDERS), store.folder:
        with suppress(ValueError, TypeError):
            habits |= json.loads(read_or_empty(folder / _FILE))
    return habits


def _key(command: str, habit: str) -> str:
    return digest_of([command, habit])[:12]
