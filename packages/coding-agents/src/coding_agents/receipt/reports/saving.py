"""Writes reports so that they replace nobody's file, hide no work, and make no evidence stale."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from coding_agents import NAME
from coding_agents.measure.changes import take_snapshot
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.markup import is_sealed
from control_plane_schema.documents.records import ReportWritten
from control_plane_schema.documents.reply import Refusal, Reply, refusal
from control_plane_schema.documents.scope import Scope, is_glob
from control_plane_schema.documents.tree import ABSENT, STATE_FOLDERS
from control_plane_schema.journal.files import read_or_empty, replace
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.entries import read_entries
from control_plane_schema.tree.git import GitFailed, entries_at, entry_of_text

MANIFEST = "raw/written.json"
_CLOSED_TOLD = 8


def save_file(call: Call, path: Path, text: str) -> None:
    is_ours = path.is_file() and is_sealed(path.read_bytes(), NAME)
    _save(call, {path: f"{text}\n".encode()}, [path] if is_ours else [])


def save_folder(call: Call, folder: Path, texts: dict[str, str], brief: Path | None) -> None:
    """Files of an earlier export that this one lacks are removed, if they are unedited. The task's brief stays."""
    files: dict[Path, bytes | None] = {}
    manifest = {}
    for name, text in texts.items():
        if folder / name != brief:
            data = f"{text}\n".encode()
            files[folder / name] = data
            manifest[name] = _short_digest(data)
    files[folder / MANIFEST] = json.dumps(manifest, indent=2).encode() + b"\n"
    earlier = [path for path in _exported(folder) if path != brief]
    _save(call, dict.fromkeys(earlier) | files, earlier)


def printing(call: Call, journal: Journal[Task], answer: Callable[[], Reply]) -> Reply:
    """The answer. If the shell sends it to a new file in the tree, as with `> pr.md`, that file is a report."""
    path = _redirected_into(call, journal)
    if not path:
        return answer()
    empty = read_entries(call.root, [path], {})
    journal.state.ledger.by_products |= empty  # For this reading alone.
    reply = answer()
    entry = entry_of_text(call.root, reply.as_json() if call.as_json else reply.as_text())
    with suppress(OSError), call.store.lock():  # Printing works in a read-only sandbox too.
        _record(call, _journals(call), {path: entry})
    return reply


def _redirected_into(call: Call, journal: Journal[Task]) -> str:
    path = call.redirected_into(lambda: take_snapshot(call, journal))
    with suppress(Refusal, OSError):
        if path and not _would_hide(call, _journals(call), path):
            return path
    return ""


def _save(call: Call, files: dict[Path, bytes | None], ours: list[Path]) -> None:
    """A file with None for its content is removed. `ours` are the unedited reports, which may be replaced."""
    in_tree = _names_in_tree(call, files)
    for path in files.keys() - set(ours):
        _refuse_if_taken(call, path)
    if not in_tree or not call.store.folder.exists():
        _write(call, files)
        return
    with call.store.lock():
        journals = _journals(call)
        for path, name in in_tree.items():
            if path not in ours and _would_hide(call, journals, name):
                raise _taken(call, path, "cannot be left out of the task's changes")
        _write(call, files)
        _record(call, journals, read_entries(call.root, in_tree.values(), {}))


def _refuse_if_taken(call: Call, path: Path) -> None:
    is_empty_file = path.is_file() and not path.stat().st_size
    if path.is_symlink() or (path.exists() and not is_empty_file):
        raise _taken(call, path, "exists, and is not an unedited report")
    for parent in path.parents:
        if parent.is_file():
            raise _taken(call, parent, "is a file, not a folder")


def _write(call: Call, files: dict[Path, bytes | None]) -> None:
    for path, data in files.items():
        if data is None:
            path.unlink()
        else:
            replace(path, data, sync=False, draft=call.store.draft_for(path))


def _record(call: Call, journals: list[Journal[Task]], entries: dict[str, str]) -> None:
    call.store.note_reports(entries)
    for journal in journals:
        for path, entry in entries.items():
            if journal.state.ledger.by_products.get(path) != entry:
                journal.append(ReportWritten(path=path, entry=entry), call.bystander)


def _journals(call: Call) -> list[Journal[Task]]:
    """The open and the latest tasks. Oldest first, so that writing to them keeps the order of `list`."""
    recent, _ = call.store.recent_ids(_CLOSED_TOLD)
    found = []
    for name in dict.fromkeys(reversed([*recent, call.chosen])):
        if not call.store.has(name):
            continue
        with suppress(Refusal):  # Damage to one task must not stop a report on another.
            journal = call.store.journal(name, Task)
            if journal.state.baseline:
                found.append(journal)
    return found


def _would_hide(call: Call, journals: list[Journal[Task]], path: str) -> bool:
    """Whether the path held a project's file, whose loss a report in its place would cover up."""
    if is_glob(path) or any(Scope(journal.state.terms.forbid).covers(path) for journal in journals):
        return True
    if any(path in journal.state.ledger.by_products for journal in journals):
        return False
    return any(_held(call, journal, path) for journal in journals)


def _held(call: Call, journal: Journal[Task], path: str) -> bool:
    """Whether there was a file at that path at the task's baseline, its latest checks or its close."""
    task = journal.state
    latest_runs = task.ledger.runs[-len(task.terms.checks) :]
    measured = {task.final, *(run.tree for run in latest_runs)} - {""}
    for tree in (task.start, *map(journal.recall, measured)):
        if tree and path in tree.files:
            return True
    with suppress(GitFailed):
        return entries_at(call.root, task.start.head, path).get(path, ABSENT) != ABSENT
    return False


def _names_in_tree(call: Call, paths: Iterable[Path]) -> dict[Path, str]:
    """The names of those that lie in the work tree."""
    names = {}
    for path in paths:
        name = call.shown(path)
        parts = name.split("/")
        if ".git" in parts or path.resolve() != path:
            raise _taken(call, path, "lies in .git or behind a symbolic link")
        if name and path.is_relative_to(call.root) and parts[0] not in STATE_FOLDERS:
            names[path] = name
    return names


def _exported(folder: Path) -> list[Path]:
    """The files that the manifest lists and that are still as they were written."""
    try:
        listed = dict(json.loads(read_or_empty(folder / MANIFEST)))
    except (ValueError, TypeError, NotADirectoryError):
        return []
    intact = []
    for path in folder.rglob("*"):
        written = listed.get(str(path.relative_to(folder)))
        if written and path.is_file() and written == _digest_of(path):
            intact.append(path)
    return [*intact, folder / MANIFEST]


def _digest_of(path: Path) -> str:
    return _short_digest(path.read_bytes().replace(b"\r\n", b"\n"))


def _short_digest(data: bytes) -> str:
    return digest(data)[:16]


def _taken(call: Call, path: Path, message: str) -> Refusal:
    return refusal("path-taken", message, "Name another place with --out", call.shown(path))
