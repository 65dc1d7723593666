"""Whether the user trusts a project, read from their config alone. It is asked often, so it imports little."""

import os
from contextlib import suppress
from pathlib import Path

from control_plane_schema.console.codex_home import codex_home


def is_trusted(root: Path) -> bool:
    """Whether Codex loads the project's .codex folder. A linked worktree takes after its main one."""
    import tomllib

    with suppress(OSError, ValueError, KeyError, TypeError):
        projects = tomllib.loads((codex_home() / "config.toml").read_text("utf-8-sig"))["projects"]
        for folder in map(str, (root.resolve(), root, _main_worktree(root))):
            if folder in projects and "trust_level" in projects[folder]:
                return bool(projects[folder]["trust_level"] == "trusted")
    return False


def _main_worktree(root: Path) -> Path:
    pointer = root / ".git"
    if not pointer.is_file():
        return root
    named = os.fsdecode(pointer.read_bytes()).removeprefix("gitdir:").strip()
    git_folder = (root / named).resolve()
    if git_folder.parent.name != "worktrees":
        return root
    return git_folder.parent.parent.parent  # Of MAIN/.git/worktrees/NAME.
