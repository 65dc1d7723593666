"""Finds the git-ignored files that a piece of work must answer for: those that it needs, and forbidden ones."""

from collections.abc import Iterator
from posixpath import basename, dirname

from control_plane_schema.documents.file_kinds import has_source_extension, is_in_test_folder, is_named_like_output
from control_plane_schema.documents.hidden import Hidden, Lack
from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import Tree
from control_plane_schema.hidden import ignored
from control_plane_schema.hidden.authorship import Authorship
from control_plane_schema.hidden.built import is_built, is_generated
from control_plane_schema.hidden.dependencies import INSTALLED, committable_dependencies
from control_plane_schema.hidden.empty_folders import needed_empty_folders
from control_plane_schema.hidden.forbidden import changed_forbidden
from control_plane_schema.hidden.links import links_out_of_sight
from control_plane_schema.hidden.references import References
from control_plane_schema.hidden.watch import Watch, watched_files
from control_plane_schema.journal.store import Store
from control_plane_schema.secrets.names import is_env_file, is_secret_file
from control_plane_schema.tree.caches import is_cache


def find_hidden(store: Store, watch: Watch, now: Tree) -> Hidden:
    """Less what a build or a check wrote."""
    root = store.root
    entries = ignored.list_with_caches(root, also=INSTALLED)
    listed = [entry for entry in entries if not is_cache(entry)]
    search = _Search(store, watch, now)
    search.find_sources(listed)
    search.find_empty_folders(listed)
    forbidden = search.find_forbidden(listed)

    links = links_out_of_sight(root, watch.changes, listed)
    stamps = search.stamps | committable_dependencies(root, entries, watch.runs)
    for link in links:
        stamps[link] = ignored.changed_at((root / link).resolve())
    return Hidden(dict(sorted(search.needed.items())), links, forbidden, stamps, search.authorship.stirred)


class _Search:
    """`stamps` say when each path that is `needed` changed, unless that was during a run."""

    def __init__(self, store: Store, watch: Watch, now: Tree) -> None:
        self._root, self._watch, self._now = store.root, watch, now
        self._in_code = References(store.root, watch.changes, has_source_extension)
        self._in_other_texts = References(store.root, watch.changes, _is_other_text)
        self.authorship = Authorship(store, watch)
        self.needed: dict[str, Lack] = {}
        self.stamps: dict[str, float] = {}

    def find_sources(self, listed: list[str]) -> None:
        candidates = [entry for entry in listed if entry.endswith("/") or self._is_code(entry) or self._is_data(entry)]
        for path, folder in watched_files(self._root, candidates, self._watch):
            if self._is_code(path) and path in self._watch.was_in_sight:
                self._add(path)
            elif self._is_needed(path, folder):
                self._add_unless_made(path, folder or path)
        for entry in candidates:
            for path in self._needed_anywhere(entry):
                self._add_unless_made(path, entry.rstrip("/"))

    def find_empty_folders(self, listed: list[str]) -> None:
        for folder in needed_empty_folders(self._root, self._watch.changes, self._watch.opened, listed):
            if not self.authorship.run_during(folder) and not self._watch.is_excused(folder):
                self.needed[folder], self.stamps[folder] = Lack.EMPTY_FOLDER, 0

    def find_forbidden(self, listed: list[str]) -> list[str]:
        entries = {entry.rstrip("/") for entry in listed}
        changed = []
        for path in changed_forbidden(self._root, listed, self._watch):
            outermost = min(entries.intersection(with_parents(path)), default=path)
            if path not in self._now.files and not self._was_written_by_check(path, outermost):
                changed.append(path)
        return changed

    def _is_needed(self, path: str, folder: str) -> bool:
        """For a file in the scope or behind a new rule."""
        if self._is_code(path):
            return self._is_new(path) or self._in_code.is_new_to(path, through=folder)
        if not self._is_data(path):
            return False
        if self._in_code.is_new_to(path, through=folder):
            return True
        # A manual may well speak of an older file that each user makes.
        return self._is_new(path) and self._in_other_texts.is_new_to(path, through=folder)

    def _needed_anywhere(self, entry: str) -> Iterator[str]:
        """The code that the change begins to import, and new settings for the tests."""
        folder = entry.rstrip("/")
        if folder == entry:
            is_new_setting = self._watch.configures_tests(entry) and self._is_new(entry)
            if is_new_setting or self._is_newly_imported(entry, through=dirname(entry)):
                yield entry
        elif self._may_hold_source(folder) and self._in_code.has_new_name(basename(folder)):
            for path in ignored.files_under(self._root, entry, self._may_hold_source):
                if self._is_newly_imported(path, through=folder):
                    yield path

    def _add(self, path: str) -> None:
        self.needed[path] = Lack.IGNORED
        self.stamps[path] = ignored.changed_at(self._root / path)

    def _add_unless_made(self, path: str, entry: str) -> None:
        if self._watch.is_excused(path):
            return
        run = self.authorship.run_during(path)
        if run is None:
            if not is_generated(self._root / path):
                self._add(path)
        elif not self.authorship.is_doing_of(run, path, entry):
            self.needed[path] = Lack.IGNORED

    def _was_written_by_check(self, path: str, entry: str) -> bool:
        """For a forbidden file. A build may leave anything new, but for code and secrets outside its own folders."""
        run = self.authorship.run_during(path)
        if run is None:
            return False
        may_be_handiwork = path in self._watch.marks or self._is_code(path) or is_secret_file(path)
        if not may_be_handiwork or is_built(self._root, entry):
            return True
        return self.authorship.is_doing_of(run, path, entry)

    def _is_newly_imported(self, path: str, through: str) -> bool:
        return self._is_code(path) and self._in_code.is_new_to(path, through)

    def _may_hold_source(self, folder: str) -> bool:
        return not is_built(self._root, folder)

    def _is_new(self, path: str) -> bool:
        return ignored.changed_at(self._root / path) >= self._watch.opened

    def _is_code(self, path: str) -> bool:
        return has_source_extension(path) or self._watch.configures_tests(path)

    def _is_data(self, path: str) -> bool:
        """Whether a program may read this file as a part of itself, and not as the machine's own."""
        if is_env_file(basename(path)) or ".local" in path:
            return False
        if is_in_test_folder(path):
            return True
        if is_named_like_output(path) or is_secret_file(path):
            return False
        return "/" in path or path in self._watch.writes


def _is_other_text(path: str) -> bool:
    return not has_source_extension(path) and not path.endswith("ignore")
