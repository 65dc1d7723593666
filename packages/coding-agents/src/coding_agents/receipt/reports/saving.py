"""Writes reports so that they replace nobody's file, hide no work, and make no evidence stale."""

import json
from collections.abc import Callable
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
    texts = {name: text for name, text in texts.items() if folder / name != brief}
    files: dict[Path, bytes | None] = {folder / name: f"{text}\n".encode() for name, text in texts.items()}
    manifest = {name: _short_digest(files[folder / name] or b"") for name in texts}
    earlier = [path for path in _exported(folder) if path != brief]
    files[folder / MANIFEST] = json.dumps(manifest, indent=2).encode() + b"\n"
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
    with suppress(OSError), call.store.lock():  # Printing needs no leave to write.
        _record(call, _journals(call), {path: entry})
    return reply


def _redirected_into(call: Call, journal: Journal[Task]) -> str:
    path = call.redirected_into(lambda: take_snapshot(call, journal))
    with suppress(Refusal, OSError):
        if path and not _would_hide(call, _journals(call), path):
            return path
    return ""


def _save(call: Call, files: dict[Path, bytes | None], ours: list[Path]) -> None:
    in_tree = {path: name for path in files if (name := _name_in_tree(call, path))}
    for path in files.keys() - set(ours):
        if path.is_symlink() or (path.exists() and (not path.is_file() or path.stat().st_size)):
            raise _taken(call, path, "exists, and is not an unedited report")
        if in_the_way := next(filter(Path.is_file, path.parents), None):
            raise _taken(call, in_the_way, "is a file, not a folder")
    if not in_tree or not call.store.folder.exists():
        _write(files)
        return
    with call.store.lock():
        journals = _journals(call)
        for path, name in in_tree.items():
            if path not in ours and _would_hide(call, journals, name):
                raise _taken(call, path, "cannot be left out of the task's changes")
        _write(files)
        _record(call, journals, read_entries(call.root, in_tree.values(), {}))


def _write(files: dict[Path, bytes | None]) -> None:
    for path, data in files.items():
        if data is None:
            path.unlink()
        else:
            replace(path, data, sync=False)


def _record(call: Call, journals: list[Journal[Task]], entries: dict[str, str]) -> None:
    call.store.note_reports(entries)
    for journal in journals:
        for path, entry in entries.items():
            if journal.state.ledger.by_products.get(path) != entry:
                journal.append(ReportWritten(path=path, entry=entry), call.bystander)


def _journals(call: Call) -> list[Journal[Task]]:
    """The open and the latest tasks. Oldest first, so that writing to them keeps the order of `list`."""
    found = []
    for name in dict.fromkeys(reversed([*call.store.recent_ids(_CLOSED_TOLD)[0], call.chosen])):
        with suppress(Refusal):  # Damage to one task must not stop a report on another.
            found += [call.store.journal(name, Task)] if call.store.has(name) else []
    return [journal for journal in found if journal.state.baseline]


def _would_hide(call: Call, journals: list[Journal[Task]], path: str) -> bool:
    """Whether the path held a project's file, whose loss a report in its place would cover up."""
    if is_glob(path) or any(Scope(journal.state.terms.forbid).covers(path) for journal in journals):
        return True
    if any(path in journal.state.ledger.by_products for journal in journals):
        return False
    return any(_held(call, journal, path) for journal in journals)


def _held(call: Call, journal: Journal[Task], path: str) -> bool:
    task = journal.state
    assert task.baseline
    measured = {task.final, *(run.tree for run in task.ledger.runs[-len(task.terms.checks) :])} - {""}
    if any(tree and path in tree.files for tree in (task.baseline, *map(journal.recall, measured))):
        return True
    with suppress(GitFailed):
        return entries_at(call.root, task.baseline.head, path).get(path, ABSENT) != ABSENT
    return False


def _name_in_tree(call: Call, path: Path) -> str:
    name = call.shown(path)
    if ".git" in name.split("/") or path.resolve() != path:
        raise _taken(call, path, "lies in .git or behind a symbolic link")
    return name if path.is_relative_to(call.root) and name.partition("/")[0] not in STATE_FOLDERS else ""


def _exported(folder: Path) -> list[Path]:
    """The files that the manifest lists and that are still as they were written."""
    try:
        listed = dict(json.loads(read_or_empty(folder / MANIFEST)))
    except (ValueError, TypeError, NotADirectoryError):
        return []
    present = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    intact = [path for name, path in present.items() if listed.get(name, "") and listed[name] == _digest_of(path)]
    return [*intact, folder / MANIFEST]


def _digest_of(path: Path) -> str:
    return _short_digest(path.read_bytes().replace(b"\r\n", b"\n"))


def _short_digest(data: bytes) -> str:
    return digest(data)[:16]


def _taken(call: Call, path: Path, message: str) -> Refusal:
    return refusal("path-taken", message, "Name another place with --out", call.shown(path))
