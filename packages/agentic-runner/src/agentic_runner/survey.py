"""A job's snapshots also hold its git-ignored outputs, which git itself would never show."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.scope import Scope, anchor, is_glob, overlaps
from control_plane_schema.documents.tree import ABSENT, Tree
from control_plane_schema.journal.store import Store
from control_plane_schema.tree.entries import read_entries
from control_plane_schema.tree.git import Git
from control_plane_schema.tree.snapshot import CACHES

MOST_FILES = 200_000
_MOST_PATHSPECS = 50


@dataclass(frozen=True)
class Survey:
    plain: str  # The fingerprint without ignored outputs, as other tools take it.
    outputs: dict[str, list[str]]  # Each output → its files on disk.
    ignored: frozenset[str]


class JobStore(Store):
    def __init__(self, root: Path, plugin: str, release: str) -> None:
        super().__init__(root, plugin, release)
        self.watched: list[str] = []
        self.surveys: dict[str, Survey] = {}

    def measure(self, like: Tree) -> Tree:
        tree = super().measure(like)
        plain = tree.fingerprint
        outputs = {entry: self._files_of(entry) for entry in self.watched}
        unseen = {path for paths in outputs.values() for path in paths if path not in tree.files}
        large = dict(like.large)
        entries = read_entries(self.root, unseen - self._tracked(unseen), large)
        if ignored := {path: (ABSENT, entry) for path, entry in sorted(entries.items()) if entry}:
            tree.files |= ignored
            tree.large |= {path: large[path] for path in ignored if path in large}
            tree.fingerprint = digest_of([plain, ignored])
        self.surveys[tree.fingerprint] = Survey(plain, outputs, frozenset(ignored))
        return tree

    def _tracked(self, paths: set[str]) -> set[str]:
        tops = {path.partition("/")[0] for path in paths}
        named = tops if len(tops) <= _MOST_PATHSPECS else ()
        return set(Git(self.root, "ls-files", "-z", "--recurse-submodules", "--", *named).paths()) if tops else set()

    def _files_of(self, entry: str) -> list[str]:
        start = anchor(entry)
        full = f"{self.root}/{start}"
        if not os.path.isdir(full) or os.path.islink(full):
            return [start] if start == entry and os.path.exists(full) else []
        wanted, files = Scope([entry]), []
        for count, path in enumerate(_walk(full, "" if start == "." else f"{start}/", entry)):
            if count > MOST_FILES:
                fix = "Amend the plan to name the files that matter, or one archive of them"
                raise refusal("too-large", f"lies among more than {MOST_FILES:,} files", fix, entry)
            if not is_glob(entry) or wanted.covers(path):
                files.append(path)
        return sorted(files)


def _walk(folder: str, prefix: str, entry: str) -> Iterator[str]:
    with os.scandir(folder) as listing:
        found = [each for each in listing if each.name != ".git" and not _is_cache(each.name)]
    for each in found:
        if not each.is_dir(follow_symlinks=False):
            yield prefix + each.name
        elif "**" in entry or overlaps(entry, prefix + each.name):
            yield from _walk(each.path, f"{prefix}{each.name}/", entry)


def _is_cache(name: str) -> bool:
    return name in CACHES or any(fnmatchcase(name, pattern) for pattern in CACHES if "*" in pattern)
