"""A change, and the trees that can be put together from its old and new sides."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from posixpath import basename

from coding_agents.proof.scratch.overlay import Files, Version
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.functions import digest_of_code
from coding_agents.source.inline_tests import with_tests_of
from coding_agents.source.paths import belongs_to_tests, is_source
from coding_agents.source.syntax import decoded, encoded, parsed
from control_plane_schema.documents.base import digest, short_digest_of
from control_plane_schema.documents.tree import SUBMODULE, Changes, content_id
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
        return _text(self.old.get(path))

    def new_text(self, path: str) -> str | None:
        return _text(self.new.get(path))

    def is_readable(self, path: str) -> bool:
        """Whether each side on which the changed file exists is at hand."""
        change = self.entries[path]
        return (path in self.old or not change.before) and (path in self.new or not change.after)

    def about_files(self, paths: Iterable[str]) -> str:
        """The `about` of a doubt on these changed files. Comments and layout are no part of it."""
        digests = [short_digest_of([path, self._code_of(path)]) for path in paths]
        return " ".join(digests)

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
        from_git = self._old_blobs_not_at_hand()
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
        files = self._at_baseline(self.source_paths)
        for path, (old, new) in self._edited_texts().items():
            joined = with_tests_of(path, old, new)
            if joined != old:
                files[path] = self.version_of(path, joined)
        return files

    @cached_property
    def old_tests(self) -> Files:
        """The tests as they were, over the source as it is."""
        files = self._at_baseline(self.test_paths)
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
        mode, _, _ = self.entries[path].after.partition(" ")
        return Version(encoded(text), mode)

    def _code_of(self, path: str) -> str:
        text = self.new_text(path)
        if text is None:
            return self.entries[path].after
        syntax = parsed(path, text)
        if syntax:
            with suppress(RecursionError):  # Code that is nested too deeply to read.
                return digest_of_code(syntax, syntax.root)
        return digest(self.new[path])

    def _old_blobs_not_at_hand(self) -> dict[str, bytes]:
        content_ids = []
        for path, change in self.entries.items():
            if change.before and path not in self.old:
                content_ids.append(content_id(change.before))
        if not content_ids:
            return {}
        return dict(read_blobs(self.root, content_ids, _LARGEST_OLD_FILE))

    def _at_baseline(self, paths: list[str]) -> dict[str, Version | None]:
        return {path: self.baseline[path] for path in paths if path in self.baseline}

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
    if not text or not is_source(path):
        return set()
    return {case.title for case in cases_in(path, text)}


def _text(data: bytes | None) -> str | None:
    return None if data is None else decoded(data)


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
