"""The temporary folder that holds a copy. Whoever holds the folder's lock is using it."""

import contextlib
import itertools
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from control_plane_schema import posix
from control_plane_schema.documents.base import digest

PREFIX = "coding-agents-proof-"
KEPT_RECORD = "kept.json"  # A folder outlives its proof only while it has this file.
# Fixed (seconds): A scratch copy that is unused for this long is removed by the next proof.
KEPT_FOR_SECONDS = 24 * 60 * 60


class NoCopyError(Exception):
    """Why no copy can be made."""


@contextlib.contextmanager
def claim(root: Path) -> Iterator[Path]:
    """A locked folder for a copy of `root`: the one that an earlier proof kept, or a new one."""
    parent = _temporary_folder(root)
    _remove_abandoned(parent)
    name = PREFIX + digest(os.fsencode(f"{posix.user_id()} {root}"))[:8]
    for number in itertools.count():
        folder = parent / f"{name}-{number}"
        with contextlib.suppress(FileExistsError):
            folder.mkdir(mode=0o700)
        with _locked_if_free(folder) as is_ours:
            if not is_ours:
                continue
            try:
                yield folder
            finally:
                if not (folder / KEPT_RECORD).exists():
                    remove(folder)
            return


def remove(path: Path) -> None:
    """Removes a file, a link or a folder, also one that a test made read-only. No link is followed."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    shutil.rmtree(path, ignore_errors=True)
    if not path.exists():
        return
    with contextlib.suppress(OSError):
        path.chmod(stat.S_IRWXU)
        for child in path.iterdir():
            remove(child)
        path.rmdir()


def _temporary_folder(root: Path) -> Path:
    candidates = ["/tmp", "/var/tmp"]
    with contextlib.suppress(FileNotFoundError):
        candidates.insert(0, tempfile.gettempdir())
    for candidate in candidates:
        folder = Path(candidate).resolve()
        if os.access(folder, os.W_OK) and not folder.is_relative_to(root):
            return folder
    raise NoCopyError("there is no writable folder outside the repository")


def _remove_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{PREFIX}*"):
        with _locked_if_free(folder) as is_ours:
            if is_ours and not _was_kept_lately(folder):
                remove(folder)


def _was_kept_lately(folder: Path) -> bool:
    record = folder / KEPT_RECORD
    return record.exists() and time.time() - record.stat().st_mtime < KEPT_FOR_SECONDS


@contextlib.contextmanager
def _locked_if_free(folder: Path) -> Iterator[bool]:
    """Yields whether the folder is this user's own, and now locked."""
    with contextlib.ExitStack() as cleanup:
        try:
            descriptor = posix.open_folder(folder)
            cleanup.callback(os.close, descriptor)
            posix.lock(descriptor, wait=False)
            opened = os.fstat(descriptor)
            # Another proof may have removed it between the opening and the lock.
            is_ours = opened.st_uid == posix.user_id() and os.path.samestat(opened, folder.lstat())
        except (BlockingIOError, FileNotFoundError, NotADirectoryError, PermissionError):
            is_ours = False
        yield is_ours
