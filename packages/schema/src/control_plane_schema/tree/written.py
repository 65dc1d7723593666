"""Finds the files that were written after a moment, even with the bytes that they had."""

import os
from pathlib import Path
from posixpath import dirname

from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import Tree
from control_plane_schema.tree.git import Git


def moment_now(scratch_file: Path) -> int:
    """The time by the file system's own clock, which may be coarser than ours, or another machine's."""
    scratch_file.touch(0o600)
    return scratch_file.stat().st_ctime_ns


def written_since(root: Path, now: Tree, moment: int) -> list[str]:
    """Git's own record cannot tell: a stash that is popped leaves no trace in it."""
    # Kept in git's order, folder by folder, in which the file system answers twice as fast.
    paths = list(dict.fromkeys([*Git(root, "ls-files", "-z", "--recurse-submodules").paths(), *now.files]))
    moved = _folders_moved_since(root, paths, moment)
    written = []
    for path in paths:
        status = _status(root, path)
        if status is None:
            is_written = path in now.files and _may_have_been_back(root, path, moment)
        else:
            is_written = status.st_ctime_ns >= moment or path.startswith(moved)
        if is_written:
            written.append(path)
    return sorted(written)


def _folders_moved_since(root: Path, paths: list[str], moment: int) -> tuple[str, ...]:
    """Each with a closing slash. Renaming a folder touches none of its files, nor the time of its own listing."""
    folders: set[str] = set()
    for folder in {path.rpartition("/")[0] for path in paths}:
        folders.update(with_parents(folder))
    moved = []
    for folder in folders:
        status = _status(root, folder)
        if status and status.st_mtime_ns < moment <= status.st_ctime_ns:
            moved.append(f"{folder}/")
    return tuple(moved)


def _may_have_been_back(root: Path, deleted: str, moment: int) -> bool:
    """A deleted file that came back for a while has left its trace only on the nearest folder."""
    for folder in with_parents(dirname(deleted)):
        status = _status(root, folder)
        if status:
            return status.st_mtime_ns >= moment
    return False


def _status(root: Path, path: str) -> os.stat_result | None:
    try:
        return os.lstat(f"{root}/{path}")
    except OSError:
        return None
