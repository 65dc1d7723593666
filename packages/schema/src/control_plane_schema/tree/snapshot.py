"""Takes a snapshot: git's index, with only the changed, untracked and flagged paths hashed again."""

import hashlib
import os
import re
from bisect import bisect_left, bisect_right
from pathlib import Path

from control_plane_schema.documents.file_kinds import has_source_extension
from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import ABSENT, STATE_FOLDERS, SUBMODULE, Change, Changes, Tree, unseen_digest
from control_plane_schema.tree.entries import read_entries
from control_plane_schema.tree.git import Git, GitFailed, or_empty_tree, resolve
from control_plane_schema.tree.reflog import last_move

CACHES = (
    *STATE_FOLDERS,
    *("__pycache__", "*.pyc", "*.egg-info", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox"),
    *(".nox", ".venv", ".coverage", ".coverage.*", "htmlcov", "node_modules", ".nyc_output", ".eslintcache"),
    *(".turbo", ".parcel-cache", "*.tsbuildinfo", ".gradle", ".DS_Store", ".*.swp"),
)
_CACHE = re.compile(f"(?:^|/)(?:{'|'.join(re.escape(name).replace(chr(92) + '*', '[^/]*') for name in CACHES)})(?=/|$)")
# People's own source may lie in a folder of such a name, so git lists these. The script is coverage.py's own.
_MAY_HOLD_SOURCE = ("__pycache__", "*.egg-info", "htmlcov")
_UNLISTED = (*(name for name in CACHES if name not in _MAY_HOLD_SOURCE), "**/htmlcov/coverage_html*.js")
_RAW = ("--raw", "-z", "--no-renames", "--ignore-submodules=dirty")
# In `ls-files -v`, H is an ordinary file and ? an untracked one. Git would not notice a change in any other.
_UNUSUAL = re.compile(rb"\0(?:[^H?]|H(?= 160000)) [^\0]+")


def snapshot(root: Path, like: Tree | None = None) -> Tree:
    """Comparable with `like`; where that has no base, it is based on HEAD."""
    try:
        tree = _scan(root, "", like)
    except (GitFailed, FileNotFoundError):  # A worker removed a file between its listing and its hashing.
        tree = _scan(root, "", like)
    if like is None or not like.fingerprint:
        tree.last_move = last_move(root)
    return tree


def is_cache(path: str) -> bool:
    """Whether the path is, or lies in, a tool's cache or a folder of installed dependencies."""
    return bool(_CACHE.search(path))


def committable_caches(root: Path, tree: Tree) -> list[str]:
    """The caches that a snapshot leaves out, though git does not ignore them."""
    staged = Git(root, "diff-index", "--cached", "--name-only", "-z", or_empty_tree(root, tree.base[""]))
    untracked = Git(root, "ls-files", "-z", "--others", "--exclude-standard")
    caches = set()
    for path in staged.paths() + untracked.paths():
        found = _CACHE.search(path)
        if found and path not in tree.files:
            caches.add(path[: found.end()])
    return sorted(caches)


def _scan(root: Path, prefix: str, like: Tree | None) -> Tree:
    folder = root / prefix
    excluded = [f"--exclude={name}" for name in _UNLISTED]
    listing = Git(folder, "ls-files", "-z", "-s", "-v", "-c", "-o", "--exclude-standard", *excluded)
    unstaged = Git(folder, "diff-files", *_RAW)
    head = resolve(folder, "HEAD")
    base = like.base.get(prefix, head) if like else head
    staged = Git(folder, "diff-index", "--cached", *_RAW, or_empty_tree(folder, base))
    index = _Index(listing.output())
    touched, files = unstaged.changes(), staged.changes()

    large = {path.removeprefix(prefix): seen for path, seen in (like.large if like else {}).items()}
    on_disk = _read_disk(folder, index, touched, large)
    on_disk |= dict.fromkeys(_caches_added(folder, base, files), ABSENT)
    for path, entry in on_disk.items():
        at_base = files[path].before if path in files else index.entry(path)
        files[path] = Change(at_base, entry)

    tree = Tree(base={prefix: base}, heads={prefix: head}, untracked=frozenset(prefix + p for p in index.untracked))
    tree.unmerged = [prefix + path for path, flag in index.flagged.items() if flag in "Mm"]
    unwatched = [path for path, flag in index.flagged.items() if flag in "hSs"]
    tree.overlooked = [prefix + path for path in unwatched if on_disk[path] != index.entry(path)]
    tree.sparse = [prefix + path for path in _left_off_disk(folder, index)]
    for path in index.repositories:
        inner = f"{prefix}{path}/"
        if os.path.lexists(folder / path / ".git") and not (folder / path).is_symlink():
            nested = _scan(root, inner, like)
            _absorb(tree, nested)
            on_disk[path] = f"{SUBMODULE} {nested.fingerprint}"
            # Its files speak for it, unless the repository itself is new.
            files[path] = Change(ABSENT, f"{SUBMODULE} {nested.base[inner]}" if _is_new(inner, like) else ABSENT)
    if like and like.fingerprint and not prefix:
        gone = like.base.keys() - tree.base.keys()
        files |= {inner[:-1]: Change(f"{SUBMODULE} {like.base[inner]}", ABSENT) for inner in gone}
        tree.base = like.base
    tree.files |= {prefix + path: change for path, change in sorted(files.items()) if change.before != change.after}
    tree.large |= {prefix + path: seen for path, seen in large.items() if path in on_disk}
    tree.unseen = unseen_digest(tree.sparse)
    tree.fingerprint = index.fingerprint(on_disk)
    return tree


class _Index:
    """The lines of `git ls-files`, searched in place: parsing 100,000 of them would take longer than git does."""

    def __init__(self, listing: bytes) -> None:
        lines = listing.split(b"\0")[:-1]
        first = bisect_left(lines, True, key=lambda line: not line.startswith(b"?"))
        self._lines = lines[first:]
        self._offset = self._lines[0].index(b"\t") + 1 if self._lines else 0
        listed = [os.fsdecode(line[2:]) for line in lines[:first]]
        others = [path for path in listed if not is_cache(path) or has_source_extension(path)]
        self.untracked = [path for path in others if not path.endswith("/")]
        self.repositories = [path[:-1] for path in others if path.endswith("/")]
        self.flagged: dict[str, str] = {}
        for found in _UNUSUAL.findall(b"\0" + listing):
            header, _, path = os.fsdecode(found[1:]).partition("\t")
            if header[2:8] == SUBMODULE:
                self.repositories.append(path)
            else:
                self.flagged[path] = header[0]

    def entry(self, path: str) -> str:
        start, end = self._span(os.fsencode(path))
        return self._lines[start][2 : self._offset - 3].decode() if end > start else ABSENT

    def fingerprint(self, overrides: dict[str, str]) -> str:
        """The digest of the listing that git would print if everything were committed."""
        lines: list[bytes] = []
        position = 0
        for path, entry in sorted((os.fsencode(path), entry) for path, entry in overrides.items()):
            start, end = self._span(path)
            lines += self._lines[position:start]
            if entry:
                lines.append(f"H {entry} 0\t".encode() + path)
            position = end
        return hashlib.sha256(b"\0".join(lines + self._lines[position:])).hexdigest()

    def _span(self, path: bytes) -> tuple[int, int]:
        def key(line: bytes) -> bytes:
            return line[self._offset :]

        return bisect_left(self._lines, path, key=key), bisect_right(self._lines, path, key=key)


def _read_disk(folder: Path, index: _Index, touched: Changes, large: dict[str, tuple[str, str]]) -> dict[str, str]:
    deleted = {path for path, (_, now) in touched.items() if not now} - index.flagged.keys()
    modes = {path: now[:6] for path, (_, now) in touched.items() if now and now[:6] != SUBMODULE}
    entries = read_entries(folder, {*modes, *index.flagged, *index.untracked}, large, modes)
    for path, flag in index.flagged.items():
        if flag in "Ss" and not entries[path]:  # Outside a sparse checkout: absent by design.
            entries[path] = index.entry(path)
    return dict.fromkeys(deleted, ABSENT) | entries


def _left_off_disk(folder: Path, index: _Index) -> list[str]:
    """The outermost folders and files that git tracks, but keeps off the disk."""
    absent: set[str] = set()
    for path, flag in index.flagged.items():
        if flag in "Ss" and absent.isdisjoint(with_parents(path)):
            missing = [each for each in with_parents(path) if not os.path.lexists(folder / each)]
            absent.update(missing[-1:])
    return sorted(absent)


def _caches_added(folder: Path, base: str, staged: Changes) -> list[str]:
    """A cache stays left out once it is added to git, unless the base already tracked it. Source in it does not."""
    added = {}
    for path, change in staged.items():
        found = _CACHE.search(path)
        if found and not change.before and not has_source_extension(path):
            added[path] = path[: found.end()]
    if not added or not base:
        return list(added)
    tracked = set(Git(folder, "ls-tree", "-z", "--name-only", base, "--", *set(added.values())).paths())
    return [path for path, cache in added.items() if cache not in tracked]


def _is_new(inner: str, like: Tree | None) -> bool:
    return like is not None and bool(like.fingerprint) and inner not in like.base


def _absorb(tree: Tree, nested: Tree) -> None:
    tree.base |= nested.base
    tree.heads |= nested.heads
    tree.files |= nested.files
    tree.large |= nested.large
    tree.untracked |= nested.untracked
    tree.unmerged += nested.unmerged
    tree.overlooked += nested.overlooked
    tree.sparse = (tree.sparse or []) + (nested.sparse or [])
