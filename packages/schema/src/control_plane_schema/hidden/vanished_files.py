"""Finds where a file was made and removed again while a check ran. Only its folder's time still shows it."""

import os
from pathlib import Path
from posixpath import dirname

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import STATE_FOLDERS, Tree
from control_plane_schema.tree.git import Git

_ALWAYS_CHANGING = (".git", *STATE_FOLDERS)


def folders_that_lost_a_file(root: Path, before: Tree, run: Run) -> set[str]:
    """The folders of the tree whose last event, during the run, was a removal. The root is "."."""
    started = run.ended - run.seconds
    return {folder for folder in _folders(root, before) if _ends_with_a_removal(root / folder, started)}


def _folders(root: Path, tree: Tree) -> set[str]:
    folders = {"."}
    if tree.head:
        folders.update(Git(root, "ls-tree", "-r", "-d", "-z", "--name-only", tree.head).paths())
    for folder in set(map(dirname, tree.files)):
        folders.update(with_parents(folder))
    return folders


def _ends_with_a_removal(folder: Path, since: float) -> bool:
    """Making or renaming an entry gives it the folder's new time. A removal leaves the folder newer than them all."""
    try:
        changed = folder.stat().st_mtime
        if changed < since:
            return False
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name not in _ALWAYS_CHANGING and entry.stat(follow_symlinks=False).st_ctime >= changed:
                    return False
    except OSError:
        return False
    return True
