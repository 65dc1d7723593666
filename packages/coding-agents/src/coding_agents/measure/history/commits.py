"""What git holds at a commit, and how a clone differs from it even where that commit was never fetched."""

import posixpath
from collections.abc import Iterable
from pathlib import Path

from control_plane_schema.documents.scope import with_parents
from control_plane_schema.tree.git import Git, GitFailed, entries_at, resolve

# Cut: Files and folders beside the task's that a receipt identifies, for shallow clones. Others go by folder.
OUTLINE_LIMIT = 500


def outline(root: Path, commit: str, files: Iterable[str]) -> dict[str, str]:
    """A short id for each file and folder that lies beside `files` or their folders. Empty if there are too many."""
    own = {parent for path in files for parent in with_parents(path)}
    folders = {posixpath.dirname(path) for path in own} | {""}
    if len(folders) > OUTLINE_LIMIT or not commit:
        return {}
    try:
        listing = Git(root, "ls-tree", "-z", commit, "--", *(f"./{folder}/" for folder in folders)).paths()
    except GitFailed:  # A task can be closed even where its first commit is lost.
        return {}
    beside = {}
    for line in listing:
        header, path = line.split("\t", 1)
        _mode, kind, object_id = header.split()
        if path not in own:
            name = f"{path}/" if kind == "tree" else path
            beside[name] = object_id[:8]
    return beside if len(beside) <= OUTLINE_LIMIT else {}


def differences(root: Path, base: str, then: dict[str, str], files: Iterable[str]) -> list[str] | None:
    """Where HEAD differs from `base`, apart from `files`: by file if the clone has it, else by its outline `then`."""
    own, head = set(files), resolve(root, "HEAD")
    if not base or resolve(root, base):
        before, after = entries_at(root, base), entries_at(root, head)
    elif not then:
        return None
    else:
        before, after = then, outline(root, head, own)
        if not after:
            return None
    return [path for path in before.keys() | after.keys() if before.get(path) != after.get(path) and path not in own]
