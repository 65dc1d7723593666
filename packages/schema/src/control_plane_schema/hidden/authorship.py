"""Tells the git-ignored files that a check wrote from those that someone saved while it ran."""

import os
from collections import Counter
from functools import cache
from pathlib import Path
from posixpath import basename, dirname

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.file_kinds import has_source_extension, is_named_like_output
from control_plane_schema.hidden import ignored
from control_plane_schema.hidden.built import is_generated
from control_plane_schema.hidden.habits import IGNORED_FILES, usual_folders
from control_plane_schema.hidden.watch import Watch
from control_plane_schema.journal.store import Store


class Authorship:
    """A file's time shows only that it changed during a run. It is the check's if something more speaks for that.

    `stirred` gathers the folders in which that takes a habit, which a second run can show, with when they changed.
    """

    def __init__(self, store: Store, watch: Watch) -> None:
        self._store, self._runs = store, watch.runs
        self.stirred: dict[str, float] = {}
        self._habits = cache(self._read_habits)
        self._scripts = cache(watch.text_behind)
        self._stems = cache(_count_stems)

    def run_during(self, path: str) -> Run | None:
        """The run during which the file last changed."""
        changed = ignored.changed_at(self._store.root / path)
        for run in self._runs:
            if ignored.was_written_by([run], changed):
                return run
        return None

    def is_doing_of(self, run: Run, path: str, entry: str) -> bool:
        """`entry` is the outermost ignored folder that holds the file, or else the file."""
        folder = dirname(entry) or "."
        is_habit = folder in self._habits(run.command)
        if not is_habit and self._looks_made_by(run, path, entry):
            return True
        changed = ignored.changed_at(self._store.root / path)
        self.stirred[folder] = max(changed, self.stirred.get(folder, 0))
        return is_habit

    def _looks_made_by(self, run: Run, path: str, entry: str) -> bool:
        """A build that finds its output up to date does not write it again, so that no habit shows."""
        file, scripts = self._store.root / path, self._scripts(run.command)
        is_named_by_check = basename(path) in scripts or entry in scripts
        lies_beside_its_source = self._stems(file.parent)[_stem(file.name)] > 1
        is_output = is_named_like_output(dirname(path) if has_source_extension(path) else path)
        return is_named_by_check or lies_beside_its_source or is_output or is_generated(file)

    def _read_habits(self, command: str) -> set[str]:
        return usual_folders(self._store, command, IGNORED_FILES)


def _count_stems(folder: Path) -> Counter[str]:
    return Counter(map(_stem, os.listdir(folder)))


def _stem(name: str) -> str:
    """Alike for `cart.ts`, `cart.js` and `cart.d.ts`."""
    return os.path.splitext(name)[0].removesuffix(".d")
