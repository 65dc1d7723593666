"""Symbolic links in the copy."""

import os
from pathlib import Path

from coding_agents.proof.scratch.place import PREFIX

_MOST_NEIGHBOURS = 500


def copy_link(root: Path, copy: Path, path: str) -> None:
    """A link into the work tree leads into the copy; any other leads where it did."""
    target = Path(os.path.normpath((root / path).parent / os.readlink(root / path)))
    if not target.is_relative_to(root):
        target = Path(os.path.realpath(target))
    if target.is_relative_to(root):
        target = Path(os.path.relpath(target, (root / path).parent))
    (copy / path).symlink_to(target)


def link_neighbours(root: Path, copy: Path) -> None:
    """Makes `../name` mean the same from the copy, as a path dependency or a shared environment needs."""
    names = os.listdir(root.parent) if os.access(root.parent, os.R_OK) else []
    for name in names[:_MOST_NEIGHBOURS]:
        link = copy.parent / name
        if name not in (root.name, ".git") and not name.startswith(PREFIX) and not link.is_symlink():
            link.symlink_to(root.parent / name)
