"""The tests of a Go file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from posixpath import basename

from coding_agents.source.weakening.cases import Case, Row
from coding_agents.source.weakening.token_bodies import Dialect, row, with_body
from coding_agents.source.weakening.tokens import Item, inside, is_string, places, split, tokenize, word

_DIALECT = Dialect(
    asserts=re.compile(
        r"\w+ \. (?:Error|Fatal|Fail)\w* \( [^)]|t \. Fail|(?:assert|require|check|verify|[eE]xpect|panic)"
        r"|(?:s|suite) \. [A-Z]|[\w. ]+ \( t |m \. Run|os \. Exit \( m \. Run"
    ),
    skips=re.compile(r"(?:t|tb|f|\w+ \. T \( \)) \. Skip(?:f|Now)? \("),
)
_TEST_NAME = re.compile(r"(?:Test|Fuzz|Example)(?![a-z])")
_BUILD_TAG = re.compile(r"^//(?:go:build| ?\+build) (.+)", re.MULTILINE)
_PLATFORM = re.compile(r"_(windows|darwin|plan9|js|wasm)_test\.go$")


def read_tests(path: str, text: str) -> list[Case]:
    items = tokenize(text, "go")
    tags = frozenset(tag.strip() for tag in _BUILD_TAG.findall(text.partition("\npackage ")[0])[:1])
    unbuilt = "ignore" in tags or basename(path).startswith(("_", "."))
    file = Case(path, "", "", "", guards=tags | set(_PLATFORM.findall(path)), off="left out of the build" * unbuilt)
    tables = dict(_tables(items))
    cases = []
    for index, item in enumerate(items):
        at = index + (2 if word(items, index + 1) == "(" else 1)
        if item == "func" and _TEST_NAME.match(title := word(items, at)) and word(items, at + 2) == "{":
            receiver = inside(items, index + 1)
            name = f"{word(receiver, len(receiver) - 1)}.{title}".lstrip(".")
            body = inside(items, at + 2)
            case = replace(file, name=name, title=title, rows=_rows(body, tables | dict(_tables(body))))
            cases.append(with_body(case, body, _DIALECT, tables))
    return cases


def _tables(items: list[Item]) -> Iterator[tuple[str, list[Item]]]:
    for index, item in enumerate(items):
        if item in ("=", ":=") and (table := _literal(items, index + 1)) is not None:
            yield word(items, index - 1), table


def _literal(items: list[Item], start: int) -> list[Item] | None:
    """The elements of the slice or map that is written at an index."""
    if word(items, start) in ("[", "map"):
        for index in range(start, start + 12):
            if word(items, index) == "{" and word(items, index - 1) not in ("struct", "interface"):
                return inside(items, index)
    return None


def _rows(body: list[Item], tables: dict[str, list[Item]]) -> tuple[Row, ...] | None:
    """The named subtests, and the entries of the tables that the test ranges over."""
    rows: list[Row] = []
    for items, index in places(body):
        if items is body and word(items, index) == "range":
            rows += map(row, split(_literal(items, index + 1) or tables.get(word(items, index + 1), [])))
        elif word(items, index) == "Run" and is_string(word(subtest := inside(items, index + 1), 0)):
            skipped = word(inside(subtest, len(subtest) - 1), 2) in ("Skip", "Skipf", "SkipNow")
            rows += [] if skipped else [replace(row(subtest[1:]), text=word(subtest, 0))]
    return tuple(rows) or None
