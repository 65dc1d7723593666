"""Finds the files that a run of a check wrote, by their times."""

import glob
import os
from pathlib import Path

from control_plane_schema.documents.contract import Run


def is_from(run: Run, file: Path) -> bool:
    """Whether this is a regular file that is no older than the run."""
    if not os.path.isfile(file):
        return False
    found, started = file.stat(), run.ended - run.seconds
    keeps_whole_seconds = found.st_ctime_ns % 10**9 == 0
    if keeps_whole_seconds:
        started = int(started)
    # The time of the last write can be set to the future, and that of the last change cannot.
    return min(found.st_mtime, found.st_ctime) >= started


def xml_files_at(root: Path, path: str) -> list[Path]:
    """The file at a path, the XML files in a folder, or the files that match a glob."""
    pattern = path.replace("[", "[[]")
    if os.path.isdir(root / path):
        pattern += "/**/*.xml"
    names = sorted(glob.glob(pattern, root_dir=root, recursive=True))
    return [(root / name).resolve() for name in names if os.path.isfile(root / name)]
