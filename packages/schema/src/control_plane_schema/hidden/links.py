"""Finds the new symbolic links that would lead nowhere in a clone."""

import os
from pathlib import Path

from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import Changes
from control_plane_schema.hidden.built import is_built
from control_plane_schema.tree.caches import is_cache
from control_plane_schema.tree.entries import LINK


def links_out_of_sight(root: Path, changes: Changes, ignored: list[str]) -> list[str]:
    """Those that lead out of the repository or to what git ignores, unless that is built or installed."""
    links = []
    for path, change in changes.items():
        if change.after.startswith(LINK) and _leads_out_of_sight(root, root / path, ignored):
            links.append(path)
    return links


def _leads_out_of_sight(root: Path, link: Path, ignored: list[str]) -> bool:
    if not os.path.islink(link) or not (os.path.isfile(link) or os.path.isdir(link)):
        return False
    if link.readlink().is_absolute():
        return True
    target = os.path.relpath(os.path.realpath(link), root)
    if is_cache(target):
        return False
    for path in with_parents(target):
        if path == ".." or ((path in ignored or f"{path}/" in ignored) and not is_built(root, path)):
            return True
    return False
