"""Remembers what a check does in every run that no snapshot shows, so that it is not taken for someone's edit."""

import json
from contextlib import suppress
from typing import Literal

from control_plane_schema.documents.base import digest_of, encode
from control_plane_schema.journal.files import read_or_empty, replace
from control_plane_schema.journal.store import Store

Habit = Literal["makes temporary files", "writes ignored files"]

_FILE = "_habits"
_MOST_KEPT = 200


def usual_folders(store: Store, command: str, habit: Habit) -> set[str]:
    """Those in which the check is known to do that."""
    return set(_read(store).get(_key(command, habit), []))


class HabitLearner:
    """Watches the runs of one `check`. What two runs in a row do is a habit, for every later task too."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._last_seen: dict[str, set[str]] = {}

    def observe(self, command: str, habit: Habit, folders: set[str]) -> bool:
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
    with suppress(ValueError, TypeError):
        return dict(json.loads(read_or_empty(store.folder / _FILE)))
    return {}


def _key(command: str, habit: Habit) -> str:
    return digest_of([command, habit])[:12]
