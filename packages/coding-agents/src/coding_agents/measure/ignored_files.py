"""Finds the git-ignored files that a task must answer for: source that a clone would lack, and forbidden files."""

from pathlib import Path

from coding_agents.measure.references import References
from coding_agents.source.paths import configures_tests
from coding_agents.task.facts import IgnoredChanges
from coding_agents.task.state import Task
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.file_kinds import has_source_extension, is_named_like_output
from control_plane_schema.documents.tree import Mark, Tree
from control_plane_schema.secrets.names import is_secret_file
from control_plane_schema.tree import ignored
from control_plane_schema.tree.ignored_sources import Watch, is_handiwork, watched_files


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
    watch = Watch(task.terms.written_entries(), task.terms.forbid, task.opened, task.start.head)
    writable = task.terms.writable()
    references = References(root, {path: change for path, change in now.files.items() if writable.covers(path)})
    found = {}
    for path, folder in watched_files(root, candidates, watch):
        is_relied_on = references.is_new_to(path, through=folder)
        if _is_code(path):
            is_needed = is_relied_on or ignored.changed_at(root / path) >= task.opened
        else:
            is_needed = is_relied_on and _is_data(path)
        was_in_sight = _is_code(path) and (path in task.earlier or path in now.files)
        if was_in_sight or (is_needed and is_handiwork(root / path, runs)):
            found[path] = ignored.changed_at(root / path)
    return dict(sorted(found.items()))


def _is_code(path: str) -> bool:
    return has_source_extension(path) or configures_tests(path)


def _is_data(path: str) -> bool:
    """Whether a program may read this file as a part of itself. What lies at the root is the machine's own."""
    return "/" in path and not (is_named_like_output(path) or is_secret_file(path) or ".local" in path)
