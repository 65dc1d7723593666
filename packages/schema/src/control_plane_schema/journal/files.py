"""Writes that a crash cannot leave half done, and locks that a crash cannot leave behind."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path, shared: bool = False) -> Iterator[bool]:
    """Yields whether it had to wait."""
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with path.open("ab") as file:
        try:
            fcntl.flock(file, mode | fcntl.LOCK_NB)
            waited = False
        except BlockingIOError:
            fcntl.flock(file, mode)
            waited = True
        yield waited


def replace(path: Path, data: bytes, mode: int = 0o666, sync: bool = True, draft: Path | None = None) -> None:
    """Write the file in one step, by way of `draft`. `mode` is for a new file; one that exists keeps its own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft or path.with_name(f".{os.urandom(6).hex()}.tmp")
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


def read_or_empty(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
