"""Writes that a crash cannot leave half done, and locks that a crash cannot leave behind."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from control_plane_schema import posix
from control_plane_schema.documents.tree import STATE_FOLDERS

_OTHERS = 0o077


@contextmanager
def locked(path: Path, shared: bool = False) -> Iterator[bool]:
    """Yields whether it had to wait."""
    with open(path, "ab", opener=open_private) as file:
        try:
            posix.lock(file.fileno(), shared, wait=False)
            waited = False
        except BlockingIOError:
            posix.lock(file.fileno(), shared)
            waited = True
        yield waited


def replace(path: Path, data: bytes, mode: int = 0o666, sync: bool = True, draft: Path | None = None) -> None:
    """Write the file in one step, by way of `draft`. `mode` is for a new file; one that exists keeps its own."""
    make_folder(path.parent)
    if _is_state(path):
        mode = 0o600
    draft = draft or draft_in(path.parent)
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            with suppress(FileNotFoundError):
                os.fchmod(file.fileno(), path.stat().st_mode & 0o777)
            file.write(data)
            file.flush()
            if sync:
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def draft_in(folder: Path) -> Path:
    return folder / f".{os.urandom(6).hex()}.tmp"


def make_folder(path: Path) -> None:
    """With its parents. A folder of state is its owner's alone."""
    if not _is_state(path):
        path.mkdir(parents=True, exist_ok=True)
    elif not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def close_to_others(folder: Path) -> None:
    """For state that an earlier release made, or that was copied. The top comes last: it says that all is done."""
    if not folder.stat().st_mode & _OTHERS:
        return
    for parent, _, names in os.walk(folder, topdown=False):
        for path in [*(Path(parent, name) for name in names), Path(parent)]:
            with suppress(OSError):  # A read-only sandbox leaves it to the next command.
                if not path.is_symlink():
                    path.chmod(path.stat().st_mode & 0o700)


def read_or_empty(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def _is_state(path: Path) -> bool:
    return any(part in STATE_FOLDERS for part in path.parts)
