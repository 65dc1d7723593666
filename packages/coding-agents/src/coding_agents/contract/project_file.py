"""Reads `coding-agents.toml` as a commit has it, so that editing the file loosens nothing."""

import os
from pathlib import Path

from coding_agents.task.project import PROJECT_FILE, Project
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.tree import content_id
from control_plane_schema.tree.git import Git, entries_at, resolve

_PLAIN_FILE = "100"  # How the mode of one begins.
# Limit (bytes): The project file.
_MAX_BYTES = 1_000_000


def read_project(root: Path, commit: str) -> Project | None:
    """The project file at that commit, else at HEAD, else on disk. None where there is no such file."""
    committed, on_disk = _at_commit(root, commit), _on_disk(root)
    if committed is None and on_disk is not None:
        commit = resolve(root, "HEAD")
        committed = _at_commit(root, commit)
    if committed is None:
        return None if on_disk is None else _parsed(root, on_disk)
    is_edited = on_disk is None or on_disk.splitlines() != committed.splitlines()
    try:
        project = _parsed(root, committed)
    except Refusal:
        if on_disk is None or not is_edited:
            raise
        # A broken file sets no bar, and the change that mends it must be able to pass.
        project = _parsed(root, on_disk)
        project.remark = f"{PROJECT_FILE} is invalid at {commit[:8]}, so it was read from disk"
        return project
    if is_edited:
        project.remark = f"{PROJECT_FILE} was read as it is at {commit[:8]}; edits to it count for later work"
    return project


def _at_commit(root: Path, commit: str) -> bytes | None:
    entry = entries_at(root, commit, PROJECT_FILE).get(PROJECT_FILE, "")
    if not entry:
        return None
    if entry.startswith(_PLAIN_FILE):
        return Git(root, "cat-file", "blob", content_id(entry)).output()
    found = Git(root, "cat-file", "--batch", "--follow-symlinks").output(f"{commit}:{PROJECT_FILE}\n".encode())
    header, _, data = found.partition(b"\n")
    return data[:-1] if b" blob " in header else None


def _on_disk(root: Path) -> bytes | None:
    if not os.path.isfile(root / PROJECT_FILE):
        return None
    with (root / PROJECT_FILE).open("rb") as file:
        return file.read(_MAX_BYTES + 1)


def _parsed(root: Path, data: bytes) -> Project:
    from coding_agents.contract.project_form import parse_project  # Slow to import.

    if len(data) > _MAX_BYTES:
        raise refusal("too-large", "is over 1 MB", "Move long texts into briefs", PROJECT_FILE)
    return parse_project(root, data)
