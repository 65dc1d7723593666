"""The copy's own `.git`, for tests that ask git. It borrows the objects, and has no remote to write to."""

import shutil
from pathlib import Path

from coding_agents.proof.scratch.place import remove
from control_plane_schema.tree.git import Git


def git_folders(root: Path) -> list[Path]:
    """The work tree's own git folder, then the one that it shares with other work trees."""
    lines = Git(root, "rev-parse", "--git-dir", "--git-common-dir").line().splitlines()
    return [(root / line).resolve() for line in lines]


def clone(root: Path, git_folder: Path, copy: Path, workspace: Path) -> None:
    """Gives `copy` the work tree's HEAD, tags and index. `workspace` is a path that it may use meanwhile."""
    options = ("--quiet", "--shared", "--no-checkout", "--template=", "--origin=origin")
    Git(copy, "clone", *options, "--", str(root), str(workspace)).output()
    Git(workspace, "config", "--remove-section", "remote.origin").output()
    for index in (*git_folder.glob("index"), *git_folder.glob("sharedindex.*")):
        shutil.copy(index, workspace / ".git")
    (workspace / ".git").rename(copy / ".git")
    remove(workspace)
