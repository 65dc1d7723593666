"""Spells typed paths as git does. A Mac's disk takes a name in any case, and with its accents composed or not."""

import os
import posixpath
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from control_plane_schema.documents.scope import (
    ANY_CASE,
    Scope,
    anchor,
    composed,
    folded,
    is_glob,
    normalise,
    plain,
)
from control_plane_schema.tree.git import Git


def spellings(root: Path, typed: str) -> list[str]:
    """Every entry that the typed one may stand for. ValueError if it leaves the repository."""
    entries = []
    for entry in _canonical(root, typed):
        spelt = _as_git_spells(root, entry)
        entries.append(spelt)
        if not os.path.lexists(root / anchor(spelt)) or is_glob(spelt):
            entries += _other_spellings(root, spelt, entry)
    return list(dict.fromkeys(entries))


def likeliest_spellings(root: Path, typed: str) -> list[str]:
    """One entry for each alternative in braces, for files that must all exist."""
    return [_as_git_spells(root, entry) for entry in _canonical(root, typed)]


def as_forbidden(root: Path, entries: list[str]) -> list[str]:
    """Where the disk ignores case, a file that is still to be made must not get by in another."""
    if entries and _ignores_case(root):
        return [ANY_CASE + entry for entry in entries]
    return entries


def _canonical(root: Path, typed: str) -> list[str]:
    entry = plain(typed)
    if entry.startswith("/"):
        entry = _from_real_root(root, entry)
    return normalise(entry, str(root))


def _from_real_root(root: Path, absolute: str) -> str:
    """The root may be reached through a link, as /tmp is one on a Mac."""
    path = Path(absolute)
    for folder in (*reversed(path.parents), path):
        with suppress(OSError, ValueError):
            if folder.samefile(root):
                return str(root / path.relative_to(folder))
    return absolute


def _as_git_spells(root: Path, entry: str) -> str:
    if entry == "." or (entry.isascii() and not _ignores_case(root)):
        return entry
    path = ""
    for name in entry.split("/"):
        path = posixpath.join(path, _existing_name(root, path, name))
    return path


def _existing_name(root: Path, folder: str, typed: str) -> str:
    """The name of what is in this folder already, in the index or else on disk. A new name is composed."""
    key = folded if _ignores_case(root) else composed
    for names in _tracked_names(root).get(folder, set()), _names_on_disk(root, folder):
        if typed in names:
            return typed
        alike = [name for name in names if key(name) == key(typed)]
        if alike:
            return min(alike)
    return composed(typed)


def _other_spellings(root: Path, spelt: str, typed: str) -> list[str]:
    if not _ignores_case(root):
        return [typed] if composed(typed) == spelt else []  # On this disk, a new file may be named either way.
    if not is_glob(spelt):
        return []
    # `*.md` also stands for `*.MD`, if that is how a tracked file is named.
    any_case, as_spelt = Scope([ANY_CASE + spelt]), Scope([spelt])
    missed = [path for path in _tracked(root) if any_case.covers(path) and not as_spelt.covers(path)]
    others = []
    for path in missed:
        glob = _in_case_of(path, spelt)
        others.append(glob if Scope([glob]).covers(path) else path)
    return others


def _in_case_of(path: str, glob: str) -> str:
    parts = []
    for part in re.split(r"([*?/]+)", glob):
        found = re.search(re.escape(part), path, re.IGNORECASE)
        parts.append(found[0] if found else part)
    return "".join(parts)


@cache
def _ignores_case(root: Path) -> bool:
    return _is_set(root, "core.ignorecase")


@cache
def _names_on_disk(root: Path, folder: str) -> set[str]:
    try:
        names = set(os.listdir(root / folder))
    except (OSError, ValueError):
        return set()
    if not "".join(names).isascii() and _is_set(root, "core.precomposeunicode"):
        return set(map(composed, names))
    return names


@cache
def _tracked_names(root: Path) -> dict[str, set[str]]:
    """The names in each folder."""
    by_folder: dict[str, set[str]] = {}
    for path in _tracked(root):
        while path:
            path, _, name = path.rpartition("/")
            is_known = path in by_folder
            by_folder.setdefault(path, set()).add(name)
            if is_known:
                break
    return by_folder


@cache
def _tracked(root: Path) -> list[str]:
    return Git(root, "ls-files", "-z").paths()


def _is_set(root: Path, setting: str) -> bool:
    return Git(root, "config", "--type=bool", setting).line(accept=(0, 1)) == "true"
