"""Finds the tasks that are open in the repository's other work trees."""

from pathlib import Path

from control_plane_schema.console.call import Call
from control_plane_schema.tree.git import Git


def tasks_in_other_worktrees(call: Call) -> dict[Path, list[str]]:
    """The ids of the open tasks, by the root of their work tree."""
    found = {}
    for field in Git(call.root, "worktree", "list", "--porcelain").line().split("\n"):
        root = Path(field.removeprefix("worktree "))
        if field.startswith("worktree ") and root != call.root:
            ids = sorted(marker.name for marker in (root / call.store.folder.name / "_open").glob("[!.]*"))
            if ids:
                found[root] = ids
    return found
