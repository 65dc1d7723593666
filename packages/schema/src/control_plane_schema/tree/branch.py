"""What the commits of a branch change."""

from pathlib import Path

from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.tree import ABSENT, SUBMODULE, Changes, Tree, content_id
from control_plane_schema.tree.git import Git, GitFailed, entries_at, resolve


def fork_point(root: Path, base: str) -> str:
    """The commit at which HEAD branched from `base`."""
    commit = resolve(root, base)
    fork = commit and Git(root, "merge-base", commit, "HEAD").line(accept=(0, 1, 128))
    if not fork:
        fix = "Name a branch or commit that shares history with HEAD; a shallow clone may need `git fetch --unshallow`"
        raise refusal("unknown-id", "is no commit that HEAD branched from", fix, base)
    return fork


def merged_into(root: Path, commit: str) -> str:
    """The first parent of a merge commit, even if a shallow clone lacks it; "" for any other commit."""
    if not commit:
        return ""
    header = Git(root, "cat-file", "commit", commit).line().partition("\n\n")[0]
    parents = [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]
    return parents[0] if len(parents) > 1 else ""


def changes_between(root: Path, old: str, new: str) -> Changes:
    """A submodule's files stand for it, where both of its commits are here."""
    changes: Changes = {}
    options = ("-r", "--raw", "-z", "--no-renames", "--ignore-submodules=none")
    for path, change in Git(root, "diff-tree", *options, old, new).changes().items():
        changes[path] = change
        if all(entry.startswith(SUBMODULE) for entry in change) and (root / path / ".git").exists():
            try:
                inner = changes_between(root / path, content_id(change.before), content_id(change.after))
            except GitFailed:
                continue
            del changes[path]
            changes |= {f"{path}/{name}": each for name, each in inner.items()}
    return changes


def differing_entries(root: Path, now: Tree, expected: dict[str, str]) -> dict[str, str]:
    """Of those paths, each that has another entry in the work tree, with that entry. None of them is opened."""
    entries: dict[str, str] = {}
    for prefix, head in now.base.items():
        entries |= {prefix + path: entry for path, entry in entries_at(root / prefix, head).items()}
    entries |= {path: change.after for path, change in now.files.items()}
    return {path: entries.get(path, ABSENT) for path, due in expected.items() if entries.get(path, ABSENT) != due}
