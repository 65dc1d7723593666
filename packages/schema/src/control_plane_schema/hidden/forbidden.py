"""Watches the forbidden paths that git ignores."""

from pathlib import Path

from control_plane_schema.documents.base import digest
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Mark
from control_plane_schema.hidden.ignored import changed_at, files_under, list_with_caches
from control_plane_schema.hidden.watch import Watch
from control_plane_schema.tree.caches import is_cache

_MOST_DIGESTS, _LARGEST_DIGESTED = 1000, 1 << 20


def mark_forbidden(root: Path, forbid: list[str]) -> dict[str, Mark]:
    """Enough to tell later whether each has changed. Only the first few are read, since a folder may be huge."""
    if not forbid:
        return {}
    listed = [entry for entry in list_with_caches(root) if not is_cache(entry)]
    marks = {}
    for position, path in enumerate(sorted(_covered(root, listed, Scope(forbid)))):
        content = _digest(root / path) if position < _MOST_DIGESTS else ""
        marks[path] = Mark(_stamp(root / path), content)
    return marks


def changed_forbidden(root: Path, listed: list[str], watch: Watch) -> list[str]:
    """Those that are new, changed or gone. One with no mark may only have come to be ignored; then its age tells."""
    if not watch.forbid:
        return []
    forbidden, changed = Scope(watch.forbid), []
    for path, mark in watch.marks.items():
        if forbidden.covers(path) and not _still_has(root / path, mark):
            changed.append(path)
    for path in _covered(root, listed, forbidden) - watch.marks.keys():
        if changed_at(root / path) >= watch.opened:
            changed.append(path)
    return sorted(changed)


def _covered(root: Path, listed: list[str], scope: Scope) -> set[str]:
    found: set[str] = set()
    for entry in listed:
        files = files_under(root, entry, may_enter=lambda folder: bool(scope.overlap([folder])))
        found.update(filter(scope.covers, files))
    return found


def _still_has(file: Path, mark: Mark) -> bool:
    return _stamp(file) == mark.stamp or (bool(mark.digest) and _digest(file) == mark.digest)


def _stamp(path: Path) -> str:
    try:
        found = path.lstat()
    except OSError:
        return ""
    return f"{found.st_size} {found.st_ctime_ns}"


def _digest(path: Path) -> str:
    """Empty for a file that is too large, or cannot be read."""
    try:
        if not path.is_file() or path.stat().st_size > _LARGEST_DIGESTED:
            return ""
        return digest(path.read_bytes())[:16]
    except OSError:
        return ""
