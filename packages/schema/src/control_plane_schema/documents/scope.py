"""Which paths a list of files, folders and globs covers. Hooks load this file alone: standard library only."""

import math
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

ANY_CASE = ":(icase)"  # As in git's pathspecs: the entry that it begins matches in any case.
_LONGEST, _MOST_SPELLINGS = 1000, 1000
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_FILE_NAME = re.compile(r".*[^.]\.[A-Za-z]\w{0,5}|(Make|Docker|Gem|Just)file|LICENSE")


class Scope:
    """Entries are relative to the repository's root. Brackets are literal, and a forbidden path wins."""

    def __init__(self, include: Iterable[str], forbid: Iterable[str] = ()) -> None:
        marked = frozenset(include)
        self.entries = frozenset(map(plain, marked))
        in_any_case = [folded(plain(entry)) for entry in marked if entry.startswith(ANY_CASE)]
        self._any_case = Scope(in_any_case) if in_any_case else None
        self._globs: dict[str, list[str]] = {}  # By anchor, so that a path is tried only against those above it.
        for entry in filter(is_glob, self.entries):
            self._globs.setdefault(anchor(entry), []).append(entry)
        self._forbidden = Scope(forbid) if forbid else None

    def covers(self, path: str) -> bool:
        """Also answers for a glob: whether all that it matches is covered."""
        path = plain(path)
        if self._forbidden and self._forbidden.covers(path):
            return False
        if self._any_case and self._any_case.covers(folded(path)):
            return True
        globs = (glob for folder in with_parents(path) for glob in self._globs.get(folder, ()))
        return not self.entries.isdisjoint(with_parents(path)) or any(_regex(glob).fullmatch(path) for glob in globs)

    def uncovered(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if not self.covers(path)]

    def overlap(self, others: Iterable[str]) -> list[str]:
        """The entries of `others` that could name a file that this scope names too."""
        return [other for other in others if self._meets(plain(other))]

    def _meets(self, other: str) -> bool:
        if self._any_case and self._any_case._meets(folded(other)):
            return True
        return any(overlaps(entry, other) for entry in self.entries)


def plain(entry: str) -> str:
    """The entry as people are shown it."""
    return entry.removeprefix(ANY_CASE)


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    return composed(name).casefold()


def normalise(entry: str, root: str) -> list[str]:
    """An entry as people type it, in canonical form, braces expanded. ValueError if it leaves the repository."""
    if len(entry) > _LONGEST or math.prod(part.count(",") + 1 for part in entry.split("{")[1:]) > _MOST_SPELLINGS:
        raise ValueError(f"{entry[:80]!r} is over {_LONGEST:,} characters or {_MOST_SPELLINGS:,} alternatives")
    if braces := re.search(r"\{([^{}]*,[^{}]*)\}", entry):
        spelt = (entry[: braces.start()] + word.strip() + entry[braces.end() :] for word in braces[1].split(","))
        return [path for each in spelt for path in normalise(each, root)]
    path = posixpath.normpath(entry.strip().replace("\\", "/"))
    if path.startswith("/"):
        path = posixpath.relpath(path, root)
    if not entry.strip() or path.split("/")[0].lower() in ("..", "~", ".git") or re.match("[A-Za-z]:/", path):
        raise ValueError(f"{entry!r} is not a path inside the repository")
    return [path]


def is_glob(entry: str) -> bool:
    return "*" in entry or "?" in entry


def anchor(entry: str) -> str:
    """The file or folder under which all that an entry covers lies."""
    return stem_of(entry).rpartition("/")[0] or "." if is_glob(entry) else entry


def stem_of(entry: str) -> str:
    return "" if entry == "." else re.split(r"[*?]", entry, maxsplit=1)[0]


def with_parents(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield "."


def overlaps(first: str, second: str) -> bool:
    if not is_glob(first + second):
        return first in with_parents(second) or second in with_parents(first)
    return "." in (first, second) or _paths_meet(tuple(first.split("/")), tuple(second.split("/")))


@cache
def _regex(glob: str) -> re.Pattern[str]:
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"(\*\*/)+", "**/", glob))
    return re.compile("".join(_WILDCARDS.get(part) or re.escape(part) for part in parts) + "(?:/.*)?", re.DOTALL)


@cache
def _paths_meet(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    if not first or not second:
        return True
    for spanning, other in (first, second), (second, first):
        if spanning[0] == "**":
            # `**` does not descend into what is plainly a file, or `**/*.py` would overlap `README.md`.
            is_file = len(other) == 1 and _FILE_NAME.fullmatch(other[0])
            return _paths_meet(spanning[1:], other) or (not is_file and _paths_meet(spanning, other[1:]))
    return _names_meet(first[0], second[0]) and _paths_meet(first[1:], second[1:])


@cache
def _names_meet(first: str, second: str) -> bool:
    for starred, other in (first, second), (second, first):
        if starred.startswith("*"):
            return _names_meet(starred[1:], other) or (bool(other) and _names_meet(starred, other[1:]))
    if not first or not second:
        return first == second
    return (first[0] == second[0] or "?" in (first[0], second[0])) and _names_meet(first[1:], second[1:])
