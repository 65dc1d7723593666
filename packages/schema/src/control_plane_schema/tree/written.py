"""Finds the files that were written after a moment, even with the bytes that they had."""

import os
from pathlib import Path

from control_plane_schema.documents.tree import Tree
from control_plane_schema.tree.git import Git


def moment_now(scratch_file: Path) -> int:
    """The time by the file system's own clock, which may be coarser than ours, or another machine's."""
    scratch_file.touch()
    return scratch_file.stat().st_ctime_ns


def written_since(root: Path, now: Tree, moment: int) -> list[str]:
    """Git's own record cannot tell: a stash that is popped leaves no trace in it."""
    tracked = Git(root, "ls-files", "-z", "--recurse-submodules").paths()
    written = []
    for path in {*tracked, *now.files}:
        try:
            if os.lstat(f"{root}/{path}").st_ctime_ns >= moment:
                written.append(path)
        except OSError:  # That it is gone is for a snapshot to say.
            continue
    return sorted(written)
