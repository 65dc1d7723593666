"""Takes a snapshot: git's index, with only the changed, untracked and flagged paths hashed again."""

import os
from pathlib import Path

from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import ABSENT, SUBMODULE, Change, Changes, Tree, unseen_digest
from control_plane_schema.tree.caches import UNLISTED, staged_caches
from control_plane_schema.tree.entries import read_entries
from control_plane_schema.tree.git import Git, GitFailed, or_empty_tree, resolve
from control_plane_schema.tree.index import OUTSIDE_SPARSE_CHECKOUT, UNMERGED, UNWATCHED, Index
from control_plane_schema.tree.reflog import last_move
from control_plane_schema.tree.texts import text_on_disk

_RAW = ("--raw", "-z", "--no-renames", "--ignore-submodules=dirty")


def snapshot(root: Path, like: Tree | None = None) -> Tree:
    """Comparable with `like`; where that has no base, it is based on HEAD."""
    like = like or Tree()
    try:
        tree = _scan(root, "", like)
    except (GitFailed, FileNotFoundError):  # A worker removed a file between its listing and its hashing.
        tree = _scan(root, "", like)
    if not like.fingerprint:
        tree.last_move = last_move(root)
        return tree
    for gone in sorted(like.base.keys() - tree.base.keys()):
        tree.files[gone.removesuffix("/")] = Change(f"{SUBMODULE} {like.base[gone]}", ABSENT)
    tree.base = like.base
    return tree


def _scan(root: Path, prefix: str, like: Tree) -> Tree:
    """One repository with those inside it. `prefix` is its folder with a closing slash, and "" for the outermost."""
    folder = root / prefix
    excluded = [f"--exclude={name}" for name in UNLISTED]
    listing = Git(folder, "ls-files", "-z", "-s", "-v", "-c", "-o", "--exclude-standard", *excluded)
    unstaged = Git(folder, "diff-files", *_RAW)
    head = resolve(folder, "HEAD")
    base = like.base.get(prefix, head)
    staged = Git(folder, "diff-index", "--cached", *_RAW, or_empty_tree(folder, base))
    index = Index(listing.output())
    files = staged.changes()

    large = {path.removeprefix(prefix): seen for path, seen in like.large.items()}
    on_disk = _read_disk(folder, index, unstaged.changes(), large)
    on_disk |= dict.fromkeys(staged_caches(folder, base, files), ABSENT)
    for path, entry in on_disk.items():
        at_base = files[path].before if path in files else index.entry(path)
        files[path] = Change(at_base, entry)

    tree = Tree(base={prefix: base}, heads={prefix: head})
    _note_unusual_files(tree, prefix, folder, index, on_disk)
    tree.unmerged = [prefix + path for path in index.flagged(UNMERGED) + _added_with_markers(folder, files)]
    for path in index.repositories:
        if os.path.lexists(folder / path / ".git") and not (folder / path).is_symlink():
            on_disk[path], files[path] = _scan_inner(tree, root, f"{prefix}{path}/", like)
    for path, change in sorted(files.items()):
        if change.before != change.after:
            tree.files[prefix + path] = change
    for path in large.keys() & on_disk.keys():
        tree.large[prefix + path] = large[path]
    tree.unseen = unseen_digest(tree.sparse)
    tree.fingerprint = index.fingerprint(on_disk)
    return tree


def _read_disk(folder: Path, index: Index, unstaged: Changes, large: dict[str, tuple[str, str]]) -> dict[str, str]:
    """The entry of each file that may differ from the index."""
    deleted, modes = [], {}
    for path, change in unstaged.items():
        mode = change.after.partition(" ")[0]
        if not mode:
            deleted.append(path)
        elif mode != SUBMODULE:
            modes[path] = mode
    entries = read_entries(folder, {*modes, *index.flags, *index.untracked}, large, modes)
    for path in index.flagged(OUTSIDE_SPARSE_CHECKOUT):
        entries[path] = entries[path] or index.entry(path)  # Absent by design.
    return dict.fromkeys(deleted, ABSENT) | entries


def _note_unusual_files(tree: Tree, prefix: str, folder: Path, index: Index, on_disk: dict[str, str]) -> None:
    tree.untracked = frozenset(prefix + path for path in index.untracked)
    tree.overlooked = [prefix + path for path in index.flagged(UNWATCHED) if on_disk[path] != index.entry(path)]
    tree.sparse = [prefix + path for path in _left_off_disk(folder, index)]


def _added_with_markers(folder: Path, files: Changes) -> list[str]:
    """`git add` ends a conflict even if the file still shows it. Git remembers which files it ended one in."""
    if not files:
        return []
    resolved = {line.partition("\t")[2] for line in Git(folder, "ls-files", "-z", "--resolve-undo").paths()}
    changed = [path for path in sorted(resolved & files.keys()) if files[path].before != files[path].after]
    return [path for path in changed if _shows_a_conflict(text_on_disk(folder, path) or "")]


def _shows_a_conflict(text: str) -> bool:
    return all(f"\n{marker}" in f"\n{text}" for marker in ("<<<<<<< ", "=======", ">>>>>>> "))


def _left_off_disk(folder: Path, index: Index) -> list[str]:
    """The outermost folders and files that git tracks, but keeps off the disk."""
    absent: set[str] = set()
    for path in index.flagged(OUTSIDE_SPARSE_CHECKOUT):
        if absent.isdisjoint(with_parents(path)):
            missing = [each for each in with_parents(path) if not os.path.lexists(folder / each)]
            absent.update(missing[-1:])
    return sorted(absent)


def _scan_inner(tree: Tree, root: Path, prefix: str, like: Tree) -> tuple[str, Change]:
    """Adds a repository inside the tree to it. Gives that repository's entry for the fingerprint, and its change."""
    inner = _scan(root, prefix, like)
    tree.base |= inner.base
    tree.heads |= inner.heads
    tree.files |= inner.files
    tree.large |= inner.large
    tree.untracked |= inner.untracked
    tree.unmerged += inner.unmerged
    tree.overlooked += inner.overlooked
    tree.sparse = (tree.sparse or []) + (inner.sparse or [])
    entry = f"{SUBMODULE} {inner.fingerprint}"
    if like.fingerprint and prefix not in like.base:  # The repository itself is new.
        return entry, Change(ABSENT, f"{SUBMODULE} {inner.base[prefix]}")
    return entry, Change(ABSENT, ABSENT)  # Its files speak for it.
