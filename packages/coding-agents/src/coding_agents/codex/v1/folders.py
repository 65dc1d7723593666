"""`codex-v1`'s private folder in Codex's home. Unlike the temporary folder, a sandboxed command cannot write there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coding_agents.codex.v1.traces import v1_folder
from control_plane_schema import posix


def private_folder() -> Path:
    path = v1_folder()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def lock(path: Path, wait: bool = False) -> int:
    """Lock a folder until the descriptor is closed. Raises BlockingIOError if another process has it."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        posix.lock(descriptor, wait=wait)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


@contextmanager
def locked(path: Path, wait: bool = False) -> Iterator[None]:
    descriptor = lock(path, wait)
    try:
        yield
    finally:
        os.close(descriptor)


def delete(path: Path) -> None:
    shutil.rmtree(path, ignore_errors=True)
