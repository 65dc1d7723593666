"""Knows a task's commits again by their content, where they were copied out of the reflog's sight."""

from pathlib import Path

from control_plane_schema.tree.git import Git


def copies_among(root: Path, commits: set[str], originals: set[str]) -> set[str]:
    """Those that repeat an original's patch, as after a rebase in another work tree or on a server."""
    if not commits or not originals:
        return set()
    authored = _author_times(root, commits | originals)  # A copy keeps its author's time, so few need a diff.
    times = {authored.get(commit) for commit in originals}
    likely = {commit for commit in commits if authored[commit] in times}
    if not likely:
        return set()
    known = set(_patch_ids(root, originals).values())
    return {commit for commit, patch in _patch_ids(root, likely).items() if patch in known}


def entries_written_by(root: Path, commits: set[str]) -> set[tuple[str, str]]:
    """Each path that one of the commits changed, with the entry that it gave it. A merge gives none."""
    written = set()
    for commit in commits:
        changes = Git(root, "diff-tree", "-r", "--raw", "-z", "--no-renames", "--no-commit-id", commit).changes()
        written |= {(path, change.after) for path, change in changes.items()}
    return written


def _author_times(root: Path, commits: set[str]) -> dict[str, str]:
    listing = Git(root, "log", "--no-walk", "--no-show-signature", "--format=%H %at", "--stdin")
    return dict(map(str.split, listing.output(_lines(commits)).decode().splitlines()))


def _patch_ids(root: Path, commits: set[str]) -> dict[str, str]:
    patches = Git(root, "diff-tree", "--patch", "--unified=0", "--stdin").output(_lines(commits))
    ids = {}
    for line in Git(root, "patch-id", "--stable").output(patches).decode().splitlines():
        patch, commit = line.split()
        ids[commit] = patch
    return ids


def _lines(commits: set[str]) -> bytes:
    return "".join(f"{commit}\n" for commit in commits).encode()
