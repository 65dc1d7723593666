"""A parsed file, and what its language's queries capture in it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module
from typing import Literal, NamedTuple

import tree_sitter
from tree_sitter import Node

from coding_agents.source.languages import Language, language_of

_SECTION_HEADING = re.compile(r"^;;; .*$", re.MULTILINE)
_SEPARATORS = (",", ";")
_NAME = re.compile(r"[^\W\d]\w*[?!]?")


@dataclass(frozen=True)
class Match:
    """A node captured as `@kind`, with its `@kind.part` captures and its pattern's `#set!` values."""

    node: Node
    parts: dict[str, Node]
    settings: dict[str, str]


class Token(NamedTuple):
    start: int
    text: str
    kind: Literal["name", "literal", "other"]


class Syntax:
    def __init__(self, language: Language, text: str) -> None:
        self.language = language
        self.source = encoded(text)
        self.root = tree_sitter.Parser(_grammar(language.grammar)).parse(self.source).root_node
        self._matches: dict[str, dict[Node, Match]] = {}
        self._in_order: dict[str, list[Match]] = {}
        self._sections_run: set[str] = set()
        self._kinds_complete: set[str] = set()

    def matches(self, kind: str, within: Node | None = None) -> list[Match]:
        """What is captured as `@kind`, in the file's order, outer nodes first."""
        if kind not in self._in_order:
            self._in_order[kind] = sorted(self._captured(kind).values(), key=_position)
        matches = self._in_order[kind]
        if within is None:
            return matches
        first = bisect_left(matches, (within.start_byte, -within.end_byte), key=_position)
        last = bisect_left(matches, (within.end_byte, -len(self.source)), key=_position)
        return matches[first:last]

    def nodes(self, kind: str, within: Node | None = None) -> list[Node]:
        return [match.node for match in self.matches(kind, within)]

    def match(self, node: Node, kind: str) -> Match | None:
        """The match in which this very node is captured as `@kind`."""
        return self._captured(kind).get(node)

    def enclosing(self, node: Node, *kinds: str, below: Node | None = None) -> Node | None:
        """The nearest node around this one that is of one of the kinds, looking no higher than `below`."""
        for ancestor in ancestors(node):
            if ancestor == below:
                break
            if self.is_any(ancestor, *kinds):
                return ancestor
        return None

    def is_any(self, node: Node, *kinds: str) -> bool:
        return any(node in self._captured(kind) for kind in kinds)

    def is_inside(self, node: Node, *kinds: str) -> bool:
        """Whether the node, or one around it, is of one of the kinds."""
        return self.is_any(node, *kinds) or self.enclosing(node, *kinds) is not None

    def subject_of(self, marker: Node) -> Node | None:
        """What a marker speaks of: the item that follows an `@attribute`, or else the marker's parent."""
        if not self.is_any(marker, "attribute"):
            return marker.parent
        following = marker.next_named_sibling
        while following and self.is_any(following, "attribute", "comment"):
            following = following.next_named_sibling
        return following

    def text(self, node: Node) -> str:
        return decoded(self.source[node.start_byte : node.end_byte])

    def line(self, number: int) -> str:
        return decoded(self.source.split(b"\n", number)[number - 1])

    def tokens(self, node: Node, *left_out: str) -> list[Token]:
        """The node's tokens, without comments, separators and the kinds left out."""
        comments, literals = self._captured("comment"), self._captured("literal")
        tokens = []
        pending = [node]
        while pending:
            node = pending.pop()
            if node in comments or (left_out and self.is_any(node, *left_out)):
                continue
            if node in literals:
                tokens.append(Token(node.start_byte, self._literal_text(node), "literal"))
            elif node.child_count:
                pending += reversed(node.children)
            elif node.type not in _SEPARATORS:
                text = " ".join(self.text(node).split())
                is_name = node.is_named and _NAME.fullmatch(text)
                tokens.append(Token(node.start_byte, text, "name" if is_name else "other"))
        return [token for token in tokens if token.text]

    def spelled(self, node: Node) -> str:
        """The node's code, free of layout and comments."""
        return spell(self.tokens(node))

    def shape(self, node: Node, *left_out: str) -> str:
        """The node's code with its nesting, free of layout and of the kinds left out. Equal shapes act alike."""
        ignored = {each for kind in ("comment", *left_out) for each in self._captured(kind)}
        return self._shape(node, ignored)

    def _shape(self, node: Node, ignored: set[Node]) -> str:
        if node in ignored or node.type in _SEPARATORS:
            return ""
        if node in self._captured("literal"):
            return self._literal_text(node)
        if not node.child_count:
            return " ".join(self.text(node).split())
        parts = []
        for child in node.children:
            part = self._shape(child, ignored)
            if part:
                parts.append(part)
        return f"⟦{' '.join(parts)}⟧" if len(parts) > 1 else "".join(parts)

    def _literal_text(self, node: Node) -> str:
        """Alike for either kind of quote, and of line ending."""
        return self.text(node).replace("\r\n", "\n").replace("'", '"').replace('\\"', '"')

    def _captured(self, kind: str) -> dict[Node, Match]:
        if kind not in self._kinds_complete:
            self._run_sections_with(kind)
        return self._matches[kind]

    def _run_sections_with(self, kind: str) -> None:
        """Queries are slow to compile, so a section of the file is run only once one of its captures is wanted."""
        for section in _sections_with(self.language.queries, kind):
            if section not in self._sections_run:
                self._sections_run.add(section)
                self._run(_query(self.language.grammar, section))
        self._kinds_complete.add(kind)
        self._matches.setdefault(kind, {})

    def _run(self, query: tree_sitter.Query) -> None:
        found = tree_sitter.QueryCursor(query).matches(self.root)
        # Where several patterns capture one node, the earliest in the file counts.
        for pattern, captures in sorted(found, key=_pattern_index):
            settings = {key: value or "" for key, value in query.pattern_settings(pattern).items()}
            for kind, nodes in captures.items():
                if "." in kind or kind.startswith("_"):
                    continue
                parts = _parts(kind, captures)
                for node in nodes:
                    self._matches.setdefault(kind, {}).setdefault(node, Match(node, parts, settings))


@lru_cache(maxsize=64)
def parsed(path: str, text: str) -> Syntax | None:
    """The file's syntax, if its language has a query file."""
    language = language_of(path)
    return Syntax(language, text) if language else None


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decoded(source: bytes) -> str:
    return source.decode(errors="surrogateescape")


def spell(tokens: list[Token]) -> str:
    return " ".join(token.text for token in tokens)


def names_in(tokens: list[Token]) -> frozenset[str]:
    return frozenset(token.text for token in tokens if token.kind == "name")


def literals_in(tokens: list[Token]) -> frozenset[str]:
    return frozenset(token.text for token in tokens if token.kind == "literal")


def first_line(node: Node) -> int:
    row, _ = node.start_point
    return row + 1


def last_line(node: Node) -> int:
    row, _ = node.end_point
    return row + 1


def contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def _position(match: Match) -> tuple[int, int]:
    return match.node.start_byte, -match.node.end_byte


def _pattern_index(found: tuple[int, object]) -> int:
    index, _ = found
    return index


def _parts(kind: str, captures: dict[str, list[Node]]) -> dict[str, Node]:
    parts = {}
    for name, nodes in captures.items():
        owner, _, part = name.partition(".")
        if owner == kind and part and nodes:
            parts[part] = nodes[0]
    return parts


@cache
def _grammar(name: str) -> tree_sitter.Language:
    module, _, function = name.partition(".")
    return tree_sitter.Language(getattr(import_module(module), function)())


@cache
def _sections_with(queries: str, kind: str) -> list[str]:
    capture = re.compile(rf"@{kind}(?![\w.-])")
    return [section for section in _SECTION_HEADING.split(queries) if capture.search(section)]


@cache
def _query(grammar: str, section: str) -> tree_sitter.Query:
    return tree_sitter.Query(_grammar(grammar), section)
