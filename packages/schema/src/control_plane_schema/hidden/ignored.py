"""Looks at the files that git ignores, which no snapshot holds."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.tree import STATE_FOLDERS
from control_plane_schema.tree.caches import is_cache
from control_plane_schema.tree.git import Git

# A folder that holds one of these is an environment or a tool's cache, whatever its name.
_MARKERS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt"})
_CLOCK_SLACK = 0.015  # A file system's clock lags ours by up to a tick, and a run's length is rounded.


def list_with_caches(root: Path, also: Iterable[str] = ()) -> list[str]:
    """The ignored files, and the wholly ignored folders with a closing slash. `also` are further names to ignore."""
    rules = [f"--exclude={name}" for name in (*STATE_FOLDERS, *also)]  # Or git would list every closed task.
    return Git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", *rules).paths()


def files_under(root: Path, entry: str, may_enter: Callable[[str], bool]) -> Iterator[str]:
    """The files of an entry of that list, less caches and environments. Links are not followed."""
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


def changed_at(path: Path) -> float:
    """When the file was last written, renamed or given another mode; 0 if it is gone."""
    try:
        return path.lstat().st_ctime
    except OSError:
        return 0


def was_written_by(runs: Iterable[Run], moment: float) -> bool:
    return any(run.ended - run.seconds - _CLOCK_SLACK <= moment <= run.ended + _CLOCK_SLACK for run in runs)
