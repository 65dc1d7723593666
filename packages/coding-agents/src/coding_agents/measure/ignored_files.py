"""Finds the git-ignored files that a task must answer for: source that a clone would lack, and forbidden files."""

from collections.abc import Iterator
from pathlib import Path
from posixpath import basename, dirname

from coding_agents.measure.authorship import Authorship
from coding_agents.measure.dependencies import committable_dependencies
from coding_agents.measure.empty_folders import needed_empty_folders
from coding_agents.measure.links import links_out_of_sight
from coding_agents.measure.references import References
from coding_agents.source.paths import configures_tests, is_fixture
from coding_agents.task.facts import IgnoredChanges
from coding_agents.task.state import Task
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.file_kinds import has_source_extension, is_named_like_output
from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import Mark, Tree
from control_plane_schema.journal.store import Store
from control_plane_schema.secrets.names import is_secret_file
from control_plane_schema.tree import ignored
from control_plane_schema.tree.caches import is_cache
from control_plane_schema.tree.ignored_sources import Watch, is_built, is_generated, watched_files

_INSTALLED = ("node_modules", ".venv", ".tox", ".nox")


def ignored_changes(store: Store, task: Task, now: Tree, runs: list[Run]) -> IgnoredChanges:
    """What has changed since intake out of the snapshot's sight, less what a build or a check wrote."""
    root, writable = store.root, task.terms.writable()
    entries = ignored.list_with_caches(root, also=_INSTALLED)
    listed = [entry for entry in entries if not is_cache(entry)]
    installed = [entry for entry in entries if basename(entry.rstrip("/")) in _INSTALLED]
    in_scope = {path: change for path, change in now.files.items() if writable.covers(path)}

    search = _Search(store, task, now, runs, References(root, in_scope))
    search.find_sources(listed)
    forbidden = search.find_forbidden(listed)
    links = links_out_of_sight(root, in_scope, listed)
    stamps = search.times | committable_dependencies(root, installed, runs)
    for link in links:
        stamps[link] = ignored.changed_at((root / link).resolve())
    empty = needed_empty_folders(root, in_scope, task.opened, listed)
    empty = [folder for folder in empty if not search.authorship.run_during(folder)]
    stamps |= dict.fromkeys(empty, 0)
    return IgnoredChanges(sorted(search.sources), forbidden, links, empty, stamps, search.authorship.stirred)


def mark_forbidden(root: Path, forbid: list[str]) -> dict[str, Mark]:
    if not forbid:
        return {}
    return ignored.mark_files(root, ignored.forbidden_files(root, ignored.list_ignored(root), forbid))


class _Search:
    """`times` say when each of the `sources` changed, unless that was during a run."""

    def __init__(self, store: Store, task: Task, now: Tree, runs: list[Run], references: References) -> None:
        self._root, self._task, self._now, self._references = store.root, task, now, references
        self.authorship = Authorship(store, runs)
        self.sources: set[str] = set()
        self.times: dict[str, float] = {}

    def find_sources(self, listed: list[str]) -> None:
        candidates = [entry for entry in listed if entry.endswith("/") or _is_code(entry) or _is_data(entry)]
        task = self._task
        watch = Watch(task.terms.written_entries(), task.terms.forbid, task.opened, task.start.head)
        for path, folder in watched_files(self._root, candidates, watch):
            if _is_code(path) and (path in task.earlier or path in self._now.files):  # It was in sight before.
                self._add(path)
            elif self._is_needed(path, folder):
                self._add_unless_made(path, folder or path)
        for entry in candidates:
            for path in self._needed_anywhere(entry):
                self._add_unless_made(path, entry.rstrip("/"))

    def find_forbidden(self, listed: list[str]) -> list[str]:
        task = self._task
        present = ignored.forbidden_files(self._root, listed, task.terms.forbid)
        entries = {entry.rstrip("/") for entry in listed}
        changed = []
        for path in ignored.changed_since(self._root, task.marks, present, [], task.opened):
            outermost = min(entries.intersection(with_parents(path)), default=path)
            if path not in self._now.files and not self._was_written_by_check(path, outermost):
                changed.append(path)
        return changed

    def _is_needed(self, path: str, folder: str) -> bool:
        """For a file in the scope or behind a new rule."""
        if _is_code(path) and self._is_new(path):
            return True
        return (_is_code(path) or _is_data(path)) and self._references.is_new_to(path, through=folder)

    def _needed_anywhere(self, entry: str) -> Iterator[str]:
        """The code that the change begins to import, and new settings for the tests."""
        folder = entry.rstrip("/")
        if folder == entry:
            is_new_setting = configures_tests(entry) and self._is_new(entry)
            if is_new_setting or (_is_code(entry) and self._references.is_new_to(entry, through=dirname(entry))):
                yield entry
        elif not is_built(self._root, folder) and self._references.has_new_name(basename(folder)):
            for path in ignored.files_under(self._root, entry, self._may_hold_source):
                if _is_code(path) and self._references.is_new_to(path, through=folder):
                    yield path

    def _may_hold_source(self, folder: str) -> bool:
        return not is_built(self._root, folder)

    def _is_new(self, path: str) -> bool:
        return ignored.changed_at(self._root / path) >= self._task.opened

    def _add(self, path: str) -> None:
        self.sources.add(path)
        self.times[path] = ignored.changed_at(self._root / path)

    def _add_unless_made(self, path: str, entry: str) -> None:
        run = self.authorship.run_during(path)
        if run is None:
            if not is_generated(self._root / path):
                self._add(path)
        elif not self.authorship.is_doing_of(run, path, entry):
            self.sources.add(path)

    def _was_written_by_check(self, path: str, entry: str) -> bool:
        """For a forbidden file. A build may leave anything new, but for code and secrets outside its own folders."""
        run = self.authorship.run_during(path)
        if run is None:
            return False
        may_be_handiwork = path in self._task.marks or _is_code(path) or is_secret_file(path)
        if not may_be_handiwork or is_built(self._root, entry):
            return True
        return self.authorship.is_doing_of(run, path, entry)


def _is_code(path: str) -> bool:
    return has_source_extension(path) or configures_tests(path)


def _is_data(path: str) -> bool:
    """Whether a program may read this file as a part of itself. What lies at the root is the machine's own."""
    if is_fixture(path):
        return True
    return "/" in path and not (is_named_like_output(path) or is_secret_file(path) or ".local" in path)
