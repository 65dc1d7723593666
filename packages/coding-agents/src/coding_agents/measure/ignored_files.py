"""Finds the git-ignored files that a task must answer for: source that a clone would lack, and forbidden files."""

import os
import re
from pathlib import Path
from posixpath import basename, dirname, join

from coding_agents.measure.contents import is_secret
from coding_agents.measure.references import References
from coding_agents.source.paths import configures_tests
from coding_agents.task.facts import IgnoredChanges
from coding_agents.task.state import Task
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.file_kinds import has_source_extension, is_named_like_output
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Mark, Tree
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
_GENERATED = re.compile(
    rb"(?im)@generated|auto-?generated|do not edit|sourceMappingURL="
    rb"|(?:^[^\w\n]*|\b(?:code|file|is|was|automatically) )generated (?:by|from|with)"
)
_HEAD = 1024


def ignored_changes(root: Path, task: Task, now: Tree, runs: list[Run]) -> IgnoredChanges:
    """What git ignores and has changed since intake, less what a build or a check wrote."""
    listed = ignored.list_ignored(root)
    if not listed and not task.marks:
        return IgnoredChanges()
    return IgnoredChanges(_sources(root, task, now, runs, listed), _forbidden(root, task, now, runs, listed))


def mark_forbidden(root: Path, forbid: list[str]) -> dict[str, Mark]:
    if not forbid:
        return {}
    return ignored.mark_files(root, ignored.forbidden_files(root, ignored.list_ignored(root), forbid))


def _forbidden(root: Path, task: Task, now: Tree, runs: list[Run], listed: list[str]) -> list[str]:
    present = ignored.forbidden_files(root, listed, task.terms.forbid)
    changed = ignored.changed_since(root, task.marks, present, runs, task.opened)
    return [path for path in changed if path not in now.files]


def _sources(root: Path, task: Task, now: Tree, runs: list[Run], listed: list[str]) -> dict[str, float]:
    candidates = [entry for entry in listed if entry.endswith("/") or _is_code(entry) or _is_data(entry)]
    candidates = [entry for entry in candidates if not _is_built(root, entry.rstrip("/"))]
    writable = task.terms.writable()
    newly_ignored = _behind_new_rule(root, task, [entry for entry in candidates if not writable.covers(entry)])
    watched = Scope([*writable.entries, *(entry.rstrip("/") for entry in newly_ignored)], task.terms.forbid)

    def may_enter(folder: str) -> bool:
        return bool(watched.overlap([folder])) and not _is_built(root, folder)

    references = References(root, {path: change for path, change in now.files.items() if writable.covers(path)})
    found = {}
    for entry in candidates:
        folder = entry[:-1] if entry.endswith("/") else ""
        for path in ignored.files_under(root, entry, may_enter):
            is_relied_on = references.is_new_to(path, through=folder) and (_is_code(path) or _is_data(path))
            is_needed = is_relied_on or _is_touched_code(root, task, now, path)
            if is_needed and watched.covers(path) and _is_handiwork(root, task, now, runs, path):
                found[path] = ignored.changed_at(root / path)
    return dict(sorted(found.items()))


def _is_code(path: str) -> bool:
    return has_source_extension(path) or configures_tests(path)


def _is_data(path: str) -> bool:
    """Whether a program may read this file as a part of itself. What lies at the root is the machine's own."""
    return "/" in path and not (is_named_like_output(path) or is_secret(path) or ".local" in path)


def _is_touched_code(root: Path, task: Task, now: Tree, path: str) -> bool:
    if not _is_code(path):
        return False
    return path in task.earlier or path in now.files or ignored.changed_at(root / path) >= task.opened


def _is_handiwork(root: Path, task: Task, now: Tree, runs: list[Run], path: str) -> bool:
    """Whether someone wrote this file, or took it out of git's sight."""
    if path in task.earlier or path in now.files:
        return True
    return not ignored.was_written_by(runs, ignored.changed_at(root / path)) and not _is_generated(root / path)


def _is_built(root: Path, folder: str) -> bool:
    name, parent = basename(folder), dirname(folder)
    if _BUILT.fullmatch(name):
        return not parent or any(map(_MANIFEST.fullmatch, os.listdir(root / parent)))
    return bool(_COMPILED.fullmatch(name)) and any(map(_COMPILER.fullmatch, os.listdir(root / parent)))


def _is_generated(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        head = opened.read(_HEAD)
        opened.seek(max(file.stat().st_size - _HEAD, 0))
        return bool(_GENERATED.search(head + opened.read()))


def _behind_new_rule(root: Path, task: Task, entries: list[str]) -> list[str]:
    """The entries that are ignored by a line which its file did not have at intake, as far as that can be told."""
    if not entries:
        return []
    asked = os.fsencode("".join(f"{join('.', entry)}\0" for entry in entries))
    fields = os.fsdecode(Git(root, "check-ignore", "-z", "-v", "--stdin", literal=False).output(asked, accept=(0, 1)))
    answers = fields.split("\0")
    old_rules: dict[str, set[str] | None] = {}
    behind = []
    for source, pattern, entry in zip(answers[0::4], answers[2::4], answers[3::4], strict=False):
        if source not in old_rules:
            old_rules[source] = _rules_at_intake(root, task, source)
        rules = old_rules[source]
        if rules is not None and pattern not in rules:
            behind.append(entry.removeprefix("./"))
    return behind


def _rules_at_intake(root: Path, task: Task, source: str) -> set[str] | None:
    """The lines that a file of ignore rules had in the baseline's commit; None if it has not been written since."""
    if ignored.changed_at(root / source) < task.opened:
        return None
    text = Git(root, "cat-file", "blob", f"{task.start.head}:{source}").line(accept=(0, 128))
    return {line.strip() for line in text.splitlines()}
