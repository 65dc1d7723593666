"""Finds the new empty folders that a change relies on. Git commits no empty folder."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from posixpath import basename, dirname

from control_plane_schema.documents.file_kinds import has_source_extension, is_named_like_output
from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import Changes
from control_plane_schema.tree.caches import is_cache
from control_plane_schema.tree.texts import text_on_disk

_MAKES_FOLDERS = re.compile(r"(?i)mkdir|makedirs|create_?dir|ensureDir")


def needed_empty_folders(root: Path, changes: Changes, since: float, ignored: list[str]) -> list[str]:
    """Those near the change that a changed file names in a string, unless that file makes folders itself."""
    left_alone = {".git", *ignored}

    def may_enter(folder: str) -> bool:
        is_a_tools = is_cache(folder) or is_named_like_output(basename(folder))
        return not is_a_tools and folder not in near and left_alone.isdisjoint([folder, f"{folder}/"])

    near: set[str] = set()
    for folder in set(map(dirname, changes)):
        near.update(with_parents(folder))
    empty: set[str] = set()
    for folder in near:
        empty.update(_new_and_empty(root, folder, since, may_enter))
    if not empty:
        return []
    texts = [text_on_disk(root, path) or "" for path in filter(has_source_extension, changes)]
    users = [text for text in texts if not _MAKES_FOLDERS.search(text)]
    return [folder for folder in sorted(empty) if _is_named_in(users, folder)]


def _new_and_empty(root: Path, folder: str, since: float, may_enter: Callable[[str], bool]) -> Iterator[str]:
    """A new folder renews its parent's time, so only such parents are entered."""
    try:
        with os.scandir(root / folder) as listing:
            entries = list(listing)
        folders = [entry for entry in entries if entry.is_dir(follow_symlinks=False)]
        renewed = [entry.name for entry in folders if entry.stat().st_mtime >= since]
    except OSError:
        return
    if not entries and os.path.getmtime(root / folder) >= since:
        yield folder
    for name in renewed:
        inner = os.path.normpath(f"{folder}/{name}")
        if may_enter(inner):
            yield from _new_and_empty(root, inner, since, may_enter)


def _is_named_in(texts: list[str], folder: str) -> bool:
    name = re.compile(rf"""["'/]{re.escape(basename(folder))}/?["']""")
    return any(map(name.search, texts))
