"""A change, and the trees that can be put together from its old and new sides."""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from posixpath import basename

from coding_agents.proof.scratch.overlay import Files, Version
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.inline_tests import with_tests_of
from coding_agents.source.paths import belongs_to_tests, is_source
from coding_agents.source.syntax import decoded, encoded
from control_plane_schema.documents.tree import SUBMODULE, Changes
from control_plane_schema.tree.git import read_blobs

_LARGEST_OLD_FILE = 64 << 20
_TEST_SETTINGS = re.compile(
    r"conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|\.mocharc\.\w+|(?:jest|vitest|setupTests)\.[\w.-]+"
)


@dataclass(frozen=True)
class Patch:
    """The work tree at `root` holds the new side. `old` and `new` may leave out files that are large or secret."""

    root: Path
    entries: Changes
    old: Mapping[str, bytes]
    new: Mapping[str, bytes]

    def old_text(self, path: str) -> str | None:
        return decoded(self.old[path]) if path in self.old else None

    def new_text(self, path: str) -> str | None:
        return decoded(self.new[path]) if path in self.new else None

    @cached_property
    def test_paths(self) -> list[str]:
        """The changed tests, with their helpers, data, snapshots and settings."""
        return [path for path in self.entries if self._serves_tests(path)]

    @cached_property
    def source_paths(self) -> list[str]:
        return sorted(self.entries.keys() - self.test_paths)

    @cached_property
    def baseline(self) -> Files:
        """Every changed file as it was, if that can still be read."""
        unread = [old[7:] for path, (old, _) in self.entries.items() if old and path not in self.old]
        from_git = dict(read_blobs(self.root, unread, _LARGEST_OLD_FILE)) if unread else {}
        files: dict[str, Version | None] = {}
        for path, (old, new) in self.entries.items():
            mode, _, content_id = old.partition(" ")
            data = self.old.get(path, from_git.get(content_id))
            if data is not None:
                files[path] = Version(data, mode)
            elif not old and not new.startswith(SUBMODULE):
                files[path] = None
        return files

    @cached_property
    def old_source(self) -> Files:
        """The source as it was, under the tests as they are."""
        files = {path: self.baseline[path] for path in self.source_paths if path in self.baseline}
        for path, (old, new) in self._edited_texts().items():
            joined = with_tests_of(path, old, new)
            if joined != old:
                files[path] = self.version_of(path, joined)
        return files

    @cached_property
    def old_tests(self) -> Files:
        """The tests as they were, over the source as it is."""
        files = {path: self.baseline[path] for path in self.test_paths if path in self.baseline}
        for path, (old, new) in self._edited_texts().items():
            joined = with_tests_of(path, new, old)
            if joined != new:
                files[path] = self.version_of(path, joined)
        return files

    def old_titles(self, path: str) -> set[str]:
        """The titles of the tests that a changed file defined."""
        return titles_in(path, self.old_text(path))

    def version_of(self, path: str, text: str) -> Version:
        """A changed file with other text."""
        _, new_entry = self.entries[path]
        return Version(encoded(text), new_entry.partition(" ")[0])

    def _edited_texts(self) -> dict[str, tuple[str, str]]:
        texts = {}
        for path in self.source_paths:
            old, new = self.old_text(path), self.new_text(path)
            if old is not None and new is not None:
                texts[path] = (old, new)
        return texts

    def _serves_tests(self, path: str) -> bool:
        name = basename(path)
        if belongs_to_tests(path) or _TEST_SETTINGS.fullmatch(name):
            return True
        if name not in ("pyproject.toml", "package.json"):
            return False
        return _test_settings(name, self.old_text(path)) != _test_settings(name, self.new_text(path))


def titles_in(path: str, text: str | None) -> set[str]:
    return {case.title for case in cases_in(path, text)} if text and is_source(path) else set()


def _test_settings(name: str, text: str | None) -> list[object]:
    """The parts of a project's manifest that say how its tests run."""
    text = (text or "").removeprefix("\ufeff")
    try:
        if name == "pyproject.toml":
            return [tomllib.loads(text).get("tool", {}).get("pytest")]
        manifest = json.loads(text or "{}")
        return [manifest.get("scripts", {}).get("test"), manifest.get("jest"), manifest.get("mocha")]
    except (ValueError, AttributeError):
        return []
