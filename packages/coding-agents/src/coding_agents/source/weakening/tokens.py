"""JavaScript, Go and Rust as tokens in nested brackets: enough to find tests, and blind to layout and comments."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from coding_agents.source.weakening.cases import UnreadableError

_COMMENT = r"(?P<comment>//[^\n]*|/\*.*?(?:\*/|\Z)|\A\#!/[^\n]*)"
_DOUBLE = r'"(?:[^"\\\n]|\\.)*+"'
_REST = r"(?P<bare_return>return(?=[ \t]*(?://|[\r\n;}])))|(?P<other>\d[\w.]*|[\w$]+|=>|:=|::|\S)"
_SYNTAX = {
    # A quote straight after a letter is an apostrophe in JSX.
    "javascript": rf"{_COMMENT}|(?P<string>{_DOUBLE}|(?<!\w)'(?:[^'\\\n]|\\.)*+')|(?P<template>`)|{_REST}",
    "go": rf"{_COMMENT}|(?P<string>{_DOUBLE}|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)|{_REST}",
    "rust": rf"""{_COMMENT}|[bc]?r(?P<hashes>\#*+)(?P<raw>".*?")(?P=hashes)"""
    rf"""|(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.[^']{{0,9}})')|{_REST}""",
}
_REGULAR_EXPRESSION = re.compile(r"/(?![>*])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,500}+\]){1,500}+/[a-z]*")
_BEFORE_A_VALUE = frozenset({*"=,:;!&|?+", "=>", "return"})
_TEMPLATE_PART = re.compile(r"\\.|`|\$\{|[{}]", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
BARE_RETURN = "return;"


@dataclass
class Group:
    opener: str
    items: list["Item"] = field(default_factory=list)


Item = str | Group


def tokenize(text: str, language: str) -> list[Item]:
    """Every kind of string becomes its content in double quotes."""
    pattern = re.compile(_SYNTAX[language], re.DOTALL)
    open_groups = [Group("")]
    position = 0
    while match := pattern.search(text, position):
        kind, position, items = match.lastgroup or "", match.end(), open_groups[-1].items
        token = match[kind]
        if kind == "comment" and language == "rust" and token.startswith("/*"):
            position = _nested_comment_end(text, match.start())
        elif kind == "template":
            position = _template_end(text, position)
            token = text[match.start() : position]
        if kind in ("string", "raw", "template"):
            items.append('"' + re.sub(r"""\\(['"`])""", r"\1", token[1:-1]).replace("\r\n", "\n") + '"')
        elif token == "/" and language == "javascript" and (literal := _regular_expression(match, items)):
            items.append(f'"{literal[0]}"')
            position = literal.end()
        elif token in _CLOSERS:
            open_groups.append(Group(token))
            items.append(open_groups[-1])
        elif token in _CLOSERS.values():
            if _CLOSERS.get(open_groups.pop().opener) != token:
                raise UnreadableError
        elif kind != "comment":
            items.append(BARE_RETURN if kind == "bare_return" else token)
    if len(open_groups) > 1:
        raise UnreadableError
    return open_groups[0].items


def _regular_expression(slash: re.Match[str], before: list[Item]) -> re.Match[str] | None:
    divides = before and (isinstance(before[-1], Group) or before[-1] not in _BEFORE_A_VALUE)
    return None if divides else _REGULAR_EXPRESSION.match(slash.string, slash.start())


def _nested_comment_end(text: str, start: int) -> int:
    depth = 0
    for mark in re.compile(r"/\*|\*/").finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if depth == 0:
            return mark.end()
    raise UnreadableError


def _template_end(text: str, start: int) -> int:
    inside = ["`"]
    for part in _TEMPLATE_PART.finditer(text, start):
        if (inside[-1], part[0]) in (("`", "`"), ("{", "}")):
            inside.pop()
        elif part[0] in ("`", "${") or (part[0] == "{" and inside[-1] == "{"):
            inside.append(part[0][-1])
        if not inside:
            return part.end()
    raise UnreadableError


def word(items: Sequence[Item], index: int) -> str:
    """The token at an index, or a group's opening bracket; empty past either end."""
    item = items[index] if 0 <= index < len(items) else ""
    return item.opener if isinstance(item, Group) else item


def inside(items: Sequence[Item], index: int) -> list[Item]:
    item = items[index] if 0 <= index < len(items) else ""
    return item.items if isinstance(item, Group) else []


def flatten(items: Sequence[Item]) -> Iterator[str]:
    for item in items:
        if isinstance(item, Group):
            yield item.opener
            yield from flatten(item.items)
            yield _CLOSERS[item.opener]
        elif item not in (",", ";"):
            yield item


def render(items: Sequence[Item]) -> str:
    return " ".join(flatten(items))


def places(
    items: list[Item], enter: Callable[[list[Item], int], bool] | None = None
) -> Iterator[tuple[list[Item], int]]:
    """Every item at any depth, as its list and its index there."""
    for index, item in enumerate(items):
        yield items, index
        if isinstance(item, Group) and (enter is None or enter(items, index)):
            yield from places(item.items, enter)


def split(items: Sequence[Item]) -> list[list[Item]]:
    """The parts between commas."""
    parts: list[list[Item]] = [[]]
    for item in items:
        if item == ",":
            parts.append([])
        else:
            parts[-1].append(item)
    return [part for part in parts if part]


def is_name(token: str) -> bool:
    return token[:1].isalpha() or token[:1] in ("_", "$")


def is_string(token: str) -> bool:
    return len(token) > 1 and token[0] == '"'


def literals(items: Sequence[Item]) -> frozenset[str]:
    return frozenset(t for t in flatten(items) if is_string(t) or t[0].isdigit() or t in ("true", "false", "null"))


def chain(items: list[Item], start: int) -> list[Item]:
    """The expression `a.b(c).d` or `a!(b)` that begins at an index."""
    end = start + 1
    while word(items, end) in (".", "::", "!", "(", "[") or (word(items, end - 1) in (".", "::") and word(items, end)):
        end += 1
    return items[start:end]
