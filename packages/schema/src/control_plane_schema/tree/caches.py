"""Tools' caches and installed dependencies. They are no part of a change, even where git does not ignore them."""

import re
from pathlib import Path

from control_plane_schema.documents.file_kinds import has_source_extension
from control_plane_schema.documents.tree import STATE_FOLDERS, Changes, Tree
from control_plane_schema.tree.git import Git, or_empty_tree

CACHES = (
    *STATE_FOLDERS,
    *("__pycache__", "*.pyc", "*.egg-info", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox"),
    *(".nox", ".venv", ".coverage", ".coverage.*", "htmlcov", "node_modules", ".nyc_output", ".eslintcache"),
    *(".turbo", ".parcel-cache", "*.tsbuildinfo", ".gradle", ".DS_Store", ".*.swp"),
)
_ANY_NAME = "|".join(map(re.escape, CACHES)).replace(r"\*", "[^/]*")
_CACHE = re.compile(f"(?:^|/)(?:{_ANY_NAME})(?=/|$)")
# People's own source may lie in a folder of such a name, so git lists these. The script is coverage.py's own.
_MAY_HOLD_SOURCE = ("__pycache__", "*.egg-info", "htmlcov")
UNLISTED = (*(name for name in CACHES if name not in _MAY_HOLD_SOURCE), "**/htmlcov/coverage_html*.js")


def cache_of(path: str) -> str:
    """The cache that the path is, or lies in; "" if there is none."""
    found = _CACHE.search(path)
    return path[: found.end()] if found else ""


def is_cache(path: str) -> bool:
    return bool(_CACHE.search(path))


def committable_caches(root: Path, tree: Tree) -> list[str]:
    """The caches that a snapshot leaves out, though git does not ignore them."""
    staged = Git(root, "diff-index", "--cached", "--name-only", "-z", or_empty_tree(root, tree.base[""]))
    untracked = Git(root, "ls-files", "-z", "--others", "--exclude-standard")
    left_out = {*staged.paths(), *untracked.paths()} - tree.files.keys()
    return sorted(set(map(cache_of, left_out)) - {""})


def staged_caches(folder: Path, base: str, staged: Changes) -> list[str]:
    """A cache stays left out once it is added to git, unless the base already tracked it. Source in it does not."""
    added = []
    for path, change in staged.items():
        if not change.before and is_cache(path) and not has_source_extension(path):
            added.append(path)
    if not added or not base:
        return added
    tracked = set(Git(folder, "ls-tree", "-z", "--name-only", base, "--", *set(map(cache_of, added))).paths())
    return [path for path in added if cache_of(path) not in tracked]
