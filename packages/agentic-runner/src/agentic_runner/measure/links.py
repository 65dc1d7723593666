"""Measures what an output or an input that is a link leads to, since git records only where it points."""

import hashlib
import os
from pathlib import Path

from agentic_runner.plan.matching import files_of
from control_plane_schema.documents.base import digest_of
from control_plane_schema.tree.entries import LARGE

TARGET = "/(target)"
Known = dict[str, tuple[str, str]]  # A large file → its stat and its digest, so that it is read once.


def link_targets(root: Path, paths: set[str], known: Known, seen: Known) -> dict[str, str]:
    """An entry for the target of each link among the paths, named as if it were a file under the link."""
    entries = {}
    for path in paths:
        full = f"{root}/{path}"
        if os.path.islink(full) and os.path.exists(full):
            digests = _digests_under(Path(os.path.realpath(full)), known, seen)
            entries[path + TARGET] = f"100644 {digest_of(digests)}"
    return entries


def _digests_under(target: Path, known: Known, seen: Known) -> dict[str, str]:
    names = ["."]
    if target.is_dir():
        names = files_of(target, ".")
    return {name: _digest(target / name, known, seen) for name in names if (target / name).is_file()}


def _digest(file: Path, known: Known, seen: Known) -> str:
    found = file.stat()
    stamp = f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} {found.st_ino}"
    known_stamp, digest = known.get(str(file), ("", ""))
    if known_stamp != stamp:
        with file.open("rb") as opened:
            digest = hashlib.file_digest(opened, "sha256").hexdigest()
    if found.st_size >= LARGE:
        seen[str(file)] = (stamp, digest)
    return digest
