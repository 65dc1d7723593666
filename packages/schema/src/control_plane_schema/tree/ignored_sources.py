"""Finds the git-ignored files that may be part of a piece of work, and tells them from what tools wrote."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from posixpath import basename, dirname, join
from typing import NamedTuple

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.tree import ignored
from control_plane_schema.tree.git import Git

# Folders with these names hold a build or dependencies, where they lie at the root or beside a project's manifest.
_BUILT = re.compile(
    r"dist|build|_build|out|target|obj|coverage|site|_site|vendor|deps|Pods|bower_components|bazel-.*|cmake-build-.*"
    r"|storybook-static|playwright-report|\.(?:next|nuxt|output|svelte-kit|angular|astro|build|cache|yarn|terraform"
    r"|vercel|wrangler|docusaurus|dart_tool|bundle|eggs|pixi|direnv)"
)
_MANIFEST = re.compile(
    r"package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle.*|Makefile|CMakeLists\.txt"
    r"|composer\.json|Gemfile|mix\.exs|conf\.py|.*\.(?:cs|fs)proj"
)
# These hold a build beside a compiler's settings, and source anywhere else.
_COMPILED = re.compile(r"bin|lib|es|esm|cjs|types")
_COMPILER = re.compile(r"tsconfig\.json|\.babelrc|babel\.config\..*|.*\.(?:cs|fs)proj")
_GENERATED = (
    rb"(?im)@generated|auto-?generated|do not edit|sourceMappingURL="
    rb"|(?:^[^\w\n]*|\b(?:code|file|is|was|automatically) )generated (?:by|from|with)"
)
_HEAD = 1024


class Watch(NamedTuple):
    """Where the work may write, when it began, and on which commit."""

    writes: list[str]
    forbid: list[str]
    opened: float
    head: str


def watched_files(root: Path, listed: list[str], watch: Watch) -> Iterator[tuple[str, str]]:
    """The files of those entries of `list_ignored` that lie in the scope or behind a new rule, and in no build.

    Each comes with the ignored folder that holds it, if there is one.
    """
    entries = [entry for entry in listed if not is_built(root, entry.rstrip("/"))]
    newly_ignored = _behind_new_rule(root, watch, Scope(watch.writes, watch.forbid).uncovered(entries))
    watched = Scope([*watch.writes, *(entry.rstrip("/") for entry in newly_ignored)], watch.forbid)

    def may_enter(folder: str) -> bool:
        return bool(watched.overlap([folder])) and not is_built(root, folder)

    for entry in entries:
        folder = entry[:-1] if entry.endswith("/") else ""
        for path in filter(watched.covers, ignored.files_under(root, entry, may_enter)):
            yield path, folder


def is_handiwork(file: Path, runs: list[Run]) -> bool:
    """Whether neither one of these runs nor a generator wrote it."""
    return not ignored.was_written_by(runs, ignored.changed_at(file)) and not is_generated(file)


def is_built(root: Path, folder: str) -> bool:
    """Whether its name and place say that the folder holds a build or dependencies."""
    name, parent = basename(folder), dirname(folder)
    if _BUILT.fullmatch(name):
        return not parent or any(map(_MANIFEST.fullmatch, os.listdir(root / parent)))
    return bool(_COMPILED.fullmatch(name)) and any(map(_COMPILER.fullmatch, os.listdir(root / parent)))


def is_generated(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        head = opened.read(_HEAD)
        opened.seek(max(file.stat().st_size - _HEAD, 0))
        return bool(re.search(_GENERATED, head + opened.read()))


def _behind_new_rule(root: Path, watch: Watch, entries: list[str]) -> list[str]:
    """The entries that are ignored by a line which its file did not have at the start, as far as that can be told."""
    if not entries:
        return []
    asked = os.fsencode("".join(f"{join('.', entry)}\0" for entry in entries))
    fields = os.fsdecode(Git(root, "check-ignore", "-z", "-v", "--stdin", literal=False).output(asked, accept=(0, 1)))
    answers = fields.split("\0")
    old_rules: dict[str, set[str] | None] = {}
    behind = []
    for source, pattern, entry in zip(answers[0::4], answers[2::4], answers[3::4], strict=False):
        if source not in old_rules:
            old_rules[source] = _rules_at_start(root, watch, source)
        rules = old_rules[source]
        if rules is not None and pattern not in rules:
            behind.append(entry.removeprefix("./"))
    return behind


def _rules_at_start(root: Path, watch: Watch, source: str) -> set[str] | None:
    """The lines that a file of ignore rules had in the baseline's commit; None if it has not been written since."""
    if ignored.changed_at(root / source) < watch.opened:
        return None
    text = Git(root, "cat-file", "blob", f"{watch.head}:{source}").line(accept=(0, 128))
    return {line.strip() for line in text.splitlines()}
