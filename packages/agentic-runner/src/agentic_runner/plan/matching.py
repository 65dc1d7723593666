"""The files on disk that an output or an input names, whether git ignores them or not."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.scope import Scope, anchor, is_glob, overlaps
from control_plane_schema.tree.caches import CACHES

# Limit: Files under one output or input.
MOST_FILES = 200_000


def files_of(root: Path, entry: str) -> list[str]:
    start = anchor(entry)
    full = f"{root}/{start}"
    if not os.path.isdir(full) or os.path.islink(full):
        if start == entry and os.path.exists(full):
            return [start]
        return []
    wanted, files = Scope([entry]), []
    prefix = "" if start == "." else f"{start}/"
    for count, path in enumerate(_walk(full, prefix, entry)):
        if count > MOST_FILES:
            fix = "Amend the plan to name the files that matter, or one archive of them"
            raise refusal("too-large", f"lies among more than {MOST_FILES:,} files", fix, entry)
        if not is_glob(entry) or wanted.covers(path):
            files.append(path)
    return sorted(files)


def _walk(folder: str, prefix: str, entry: str) -> Iterator[str]:
    with os.scandir(folder) as listing:
        found = [each for each in listing if each.name != ".git" and not _is_cache(each.name)]
    for each in found:
        if not each.is_dir(follow_symlinks=False):
            yield prefix + each.name
        elif "**" in entry or overlaps(entry, prefix + each.name):
            yield from _walk(each.path, f"{prefix}{each.name}/", entry)


def _is_cache(name: str) -> bool:
    return name in CACHES or any(fnmatchcase(name, pattern) for pattern in CACHES if "*" in pattern)
