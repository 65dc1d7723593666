"""Looks at the files that git ignores, which no snapshot holds."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Mark
from control_plane_schema.tree.caches import is_cache
from control_plane_schema.tree.git import Git

# A folder that holds one of these is an environment or a tool's cache, whatever its name.
_MARKERS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt"})
_MOST_DIGESTS, _LARGEST_DIGESTED = 1000, 1 << 20
_CLOCK_SLACK = 0.015  # A file system's clock lags ours by up to a tick, and a run's length is rounded.


def list_ignored(root: Path) -> list[str]:
    """The ignored files, and the wholly ignored folders with a closing slash, less tool caches."""
    return [entry for entry in list_with_caches(root) if not is_cache(entry)]


def list_with_caches(root: Path, also: Iterable[str] = ()) -> list[str]:
    """`also` are further names to take as ignored."""
    rules = [f"--exclude={name}" for name in also]
    return Git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", *rules).paths()


def files_under(root: Path, entry: str, may_enter: Callable[[str], bool]) -> Iterator[str]:
    """The files of an entry of `list_ignored`, less caches and environments. Links are not followed."""
    if not entry.endswith("/"):
        yield entry
        return
    if not may_enter(entry[:-1]):
        return
    try:
        with os.scandir(root / entry) as listing:
            found = {each.name: each.is_dir(follow_symlinks=False) for each in listing}
    except OSError:
        return
    if not _MARKERS.isdisjoint(found):
        return
    for name, is_folder in found.items():
        if name != ".git" and not is_cache(name):
            yield from files_under(root, f"{entry}{name}/" if is_folder else entry + name, may_enter)


def forbidden_files(root: Path, ignored: list[str], forbid: list[str]) -> list[str]:
    """The ignored files that these entries forbid."""
    if not forbid:
        return []
    forbidden = Scope(forbid)
    found: set[str] = set()
    for entry in ignored:
        files = files_under(root, entry, may_enter=lambda folder: bool(forbidden.overlap([folder])))
        found.update(filter(forbidden.covers, files))
    return sorted(found)


def mark_files(root: Path, paths: list[str]) -> dict[str, Mark]:
    """Enough to tell later whether each has changed. Only the first few are read, since a folder may be huge."""
    marks = {}
    for position, path in enumerate(paths):
        digest = _digest(root / path) if position < _MOST_DIGESTS else ""
        marks[path] = Mark(_stamp(root / path), digest)
    return marks


def changed_files(root: Path, marks: dict[str, Mark], present: list[str], runs: Iterable[Run]) -> list[str]:
    """Which of the marked and the present files are new, changed or gone, less what one of these runs wrote."""
    changed = []
    for path in sorted({*marks, *present}):
        is_same = path in marks and _still_has(root / path, marks[path])
        if not is_same and not was_written_by(runs, changed_at(root / path)):
            changed.append(path)
    return changed


def changed_since(root: Path, marks: dict[str, Mark], present: list[str], runs: list[Run], began: float) -> list[str]:
    """As `changed_files`. One that has no mark may only have come to be ignored; then its age tells."""
    changed = changed_files(root, marks, present, runs)
    return [path for path in changed if path in marks or changed_at(root / path) >= began]


def changed_at(path: Path) -> float:
    """When the file was last written, renamed or given another mode; 0 if it is gone."""
    try:
        return path.lstat().st_ctime
    except OSError:
        return 0


def was_written_by(runs: Iterable[Run], moment: float) -> bool:
    return any(run.ended - run.seconds - _CLOCK_SLACK <= moment <= run.ended + _CLOCK_SLACK for run in runs)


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
        return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    except OSError:
        return ""
