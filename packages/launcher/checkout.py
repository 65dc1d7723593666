"""Whether open work was left behind on another git branch. A hook runs no git, so this reads `HEAD` itself."""

from pathlib import Path

ON_A_BRANCH = "ref: refs/heads/"
LONGEST_LINE = 4096


def is_left_behind(root: Path, summary_file: Path, bound: object) -> bool:
    """Whether another branch than `bound` was checked out after the work's last record.

    Commands write none on a branch that is not the task's, so a later record shows that this one inherited it.
    """
    if not bound:
        return False
    head = git_folder(root) / "HEAD"
    named = first_line(head)
    if not named.startswith(ON_A_BRANCH) or named.removeprefix(ON_A_BRANCH) == bound:
        return False
    return head.stat().st_mtime_ns > summary_file.stat().st_mtime_ns


def git_folder(root: Path) -> Path:
    """In a linked work tree, `.git` is a file that names it."""
    pointer = first_line(root / ".git")
    return root / (pointer.removeprefix("gitdir: ") or ".git")


def first_line(path: Path) -> str:
    """Empty for anything but a plain file."""
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.readline(LONGEST_LINE).strip()
