"""Which paths a list of files, folders and globs covers. Hooks load this file alone: standard library only."""

import math
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

ANY_CASE = ":(icase)"  # As in git's pathspecs: the entry that it begins matches in any case.
LITERAL = ":(literal)"  # Likewise: its `*` and `?` are part of a name.
# Limit (characters): One entry of a scope, of forbidden paths or of outputs.
# Limit: The alternatives that the braces in one such entry stand for.
_LONGEST, _MOST_SPELLINGS = 1000, 1000
_FEW_GLOBS = 50
_FILE_NAME = re.compile(r".*[^.]\.[A-Za-z]\w{0,5}|(Make|Docker|Gem|Just)file|LICENSE")


class Scope:
    """Entries are relative to the repository's root. Brackets are literal, and a forbidden path wins."""

    def __init__(self, include: Iterable[str], forbid: Iterable[str] = ()) -> None:
        marked = frozenset(include)
        self.entries = frozenset(map(plain, marked))
        in_any_case = [folded(plain(entry)) for entry in marked if entry.startswith(ANY_CASE)]
        self._any_case = Scope(in_any_case) if in_any_case else None
        self._globs = _by_rarest_word({plain(entry) for entry in marked if is_glob(entry) and LITERAL not in entry})
        self._forbidden = Scope(forbid) if forbid else None

    def covers(self, path: str) -> bool:
        """Also answers for a glob: whether all that it matches is covered."""
        path = plain(path)
        if self._forbidden and self._forbidden.covers(path):
            return False
        if self._any_case and self._any_case.covers(folded(path)):
            return True
        if not self.entries.isdisjoint(with_parents(path)):
            return True
        return any(_regex(glob).match(path) for glob in self._globs_to_try(path))

    def uncovered(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if not self.covers(path)]

    def overlap(self, others: Iterable[str]) -> list[str]:
        """The entries of `others` that could name a file that this scope names too."""
        return [other for other in others if self._could_name(plain(other))]

    def _could_name(self, other: str) -> bool:
        if self._any_case and self._any_case._could_name(folded(other)):
            return True
        return _meets(self._tree, other)

    def _globs_to_try(self, path: str) -> Iterator[str]:
        words: Iterable[str] = self._globs
        if len(self._globs) > _FEW_GLOBS:
            words = {path[start : start + size] for size in self._word_sizes for start in range(len(path) + 1 - size)}
        for word in words:
            if word in self._globs and word in path:
                yield from self._globs[word]

    @cached_property
    def _word_sizes(self) -> set[int]:
        return set(map(len, self._globs))

    @cached_property
    def _tree(self) -> "_Node":
        return _tree_of(self.entries)


def plain(entry: str) -> str:
    """The entry as people are shown it."""
    return entry.removeprefix(ANY_CASE).removeprefix(LITERAL)


def composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    return composed(name).casefold()


def normalise(entry: str, root: str) -> list[str]:
    """An entry as people type it, in canonical form, braces expanded. ValueError if it leaves the repository."""
    alternatives = math.prod(part.count(",") + 1 for part in entry.split("{")[1:])
    if len(entry) > _LONGEST or alternatives > _MOST_SPELLINGS:
        limits = f"{_LONGEST:,} characters or {_MOST_SPELLINGS:,} alternatives"
        raise ValueError(f"{entry[:80]!r} is over {limits}; split it, or name a folder")
    braces = re.search(r"\{([^{}]*,[^{}]*)\}", entry)
    if braces:
        paths = []
        for word in braces[1].split(","):
            paths += normalise(entry[: braces.start()] + word.strip() + entry[braces.end() :], root)
        return paths
    path = posixpath.normpath(entry.strip().replace("\\", "/"))
    if path.startswith("/"):
        path = posixpath.relpath(path, root)
    if not entry.strip() or path.split("/")[0].lower() in ("..", "~", ".git") or re.match("[A-Za-z]:/", path):
        raise ValueError(f"{entry!r} is not a path inside the repository")
    return [path]


def is_glob(entry: str) -> bool:
    return "*" in entry or "?" in entry


def entry_for(path: str) -> str:
    """The entry that covers this file or folder, and no other."""
    return LITERAL + path if is_glob(path) else path


def anchor(entry: str) -> str:
    """The file or folder under which all that an entry covers lies."""
    if not is_glob(entry):
        return entry
    return posixpath.dirname(stem_of(entry)) or "."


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
    return _meets(_tree_of([first]), second)


def _by_rarest_word(globs: Iterable[str]) -> dict[str, list[str]]:
    """Each glob under the literal part that the fewest others have. It is tried only on paths that hold that part."""
    words_of = {glob: set(re.split(r"[*?/]", glob)) - {""} for glob in globs}
    uses = Counter(word for words in words_of.values() for word in words)
    index: dict[str, list[str]] = {}
    for glob, words in words_of.items():
        index.setdefault(min(words, key=uses.__getitem__, default=""), []).append(glob)
    return index


@cache
def _regex(glob: str) -> re.Pattern[str]:
    """Each wildcard takes as little as lets the text after it match, and never gives it back: nothing backtracks."""
    first, *rest = re.split(r"((?<![^/])(?:\*\*+/)+|\*\*+)", glob)
    parts = [first, *rest[1::2]]
    patterns = [_pattern_within_folders(part, "") for part in parts[:-1]]
    patterns.append(_pattern_within_folders(parts[-1], r"(?=/|\Z)"))
    whole = patterns[0]
    for wildcard, pattern in zip(rest[::2], patterns[1:], strict=True):
        skipped = "(?:[^/]*+/)*?" if wildcard.endswith("/") else ".*?"
        whole += f"(?>{skipped}{pattern})"
    return re.compile(whole, re.DOTALL)


def _pattern_within_folders(part: str, ending: str) -> str:
    """For a part of a glob that has no `**`."""
    literals = [re.escape(literal).replace(r"\?", "[^/]") for literal in part.split("*")]
    literals[-1] += ending
    return literals[0] + "".join(f"(?>[^/]*?{literal})" for literal in literals[1:])


class _Node:
    """Entries as a tree of their names. `spans` says that this node's own name is `**`."""

    def __init__(self, spans: bool = False) -> None:
        self.spans = spans
        self.ends_entry = False
        self.children: dict[str, _Node] = {}

    @cached_property
    def globs(self) -> list[str]:
        return [name for name in self.children if is_glob(name) and name != "**"]

    @cached_property
    def folders(self) -> "list[_Node]":
        """The children that `**` may stand for: no plain file, or `**/*.py` would overlap `README.md`."""
        return [child for name, child in self.children.items() if child.children or not _FILE_NAME.fullmatch(name)]

    def meeting(self, name: str) -> "Iterator[_Node]":
        """The children whose names could be this one."""
        candidates = list(self.children) if is_glob(name) else [name, *self.globs]
        for own in candidates:
            if own in self.children and own != "**" and _names_meet(own, name):
                yield self.children[own]


def _tree_of(entries: Iterable[str]) -> _Node:
    root = _Node()
    for entry in entries:
        for names in _spellings(entry):
            node = root
            for name in names:
                node = node.children.setdefault(name, _Node(spans=name == "**"))
            node.ends_entry = True
    return root


def _spellings(entry: str) -> list[list[str]]:
    """An entry's names. Inside a name, `**` is a `*` or reaches across folders."""
    if entry == ".":
        return [[]]
    inside_name = r"(?<=[^/*])\*\*+|\*\*+(?=[^/*])|\*{3,}"
    spelt = {re.sub(inside_name, wildcard, entry) for wildcard in ("*", "*/**/*")}
    return [each.split("/") for each in spelt]


def _meets(root: _Node, entry: str) -> bool:
    """Walks the tree and the entry's names side by side, until one of them ends. No place is visited twice."""
    if not root.children and not root.ends_entry:
        return False
    for names in _spellings(entry):
        pending, seen = [(root, 0)], set()
        while pending:
            place = node, position = pending.pop()
            if node.ends_entry or position == len(names):
                return True
            if place not in seen:
                seen.add(place)
                pending += _steps(node, names, position)
    return False


def _steps(node: _Node, names: list[str], position: int) -> Iterator[tuple[_Node, int]]:
    name = names[position]
    if "**" in node.children:
        yield node.children["**"], position
    is_file = position == len(names) - 1 and _FILE_NAME.fullmatch(name)
    if node.spans and not is_file:
        yield node, position + 1
    if name == "**":
        yield node, position + 1
        yield from ((child, position) for child in node.folders)
    else:
        yield from ((child, position + 1) for child in node.meeting(name))


def _names_meet(first: str, second: str) -> bool:
    if "*" not in first:
        first, second = second, first
    if "*" not in first:
        return len(first) == len(second) and _start_alike(first, second)
    pieces, others = first.split("*"), second.split("*")
    if not _start_alike(pieces[0], others[0]) or not _start_alike(pieces[-1][::-1], others[-1][::-1]):
        return False
    # Two stars can take each other's middle. Against a name with none, the pieces must be found in order.
    return len(others) > 1 or _fit_in_order(pieces, second)


def _fit_in_order(pieces: list[str], name: str) -> bool:
    position, end = len(pieces[0]), len(name) - len(pieces[-1])
    for piece in pieces[1:-1]:
        while position + len(piece) <= end and not _start_alike(piece, name[position:]):
            position += 1
        position += len(piece)
    return position <= end


def _start_alike(first: str, second: str) -> bool:
    if "?" not in first and "?" not in second:
        return first.startswith(second) or second.startswith(first)
    return all(own == other or "?" in (own, other) for own, other in zip(first, second, strict=False))
