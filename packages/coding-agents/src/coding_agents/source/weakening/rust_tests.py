"""The tests of a Rust file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from posixpath import basename, dirname, join

from coding_agents.source.weakening.cases import Case
from coding_agents.source.weakening.findings import Changes, Inspection, Read
from coding_agents.source.weakening.token_bodies import Dialect, row, with_body
from coding_agents.source.weakening.tokens import Item, inside, is_name, render, tokenize, word

_DIALECT = Dialect(
    asserts=re.compile(r"(?:\w+ :: )*(?:\w*assert|check|verify|panic !|unreachable !)|.* \. (?:unwrap|expect|assert)"),
    skips=re.compile(r"(?!)"),
)
_TEST_ATTRIBUTE = re.compile(r"(?:\w+ :: )*(?:test|rstest|test_case|\w+_test|quickcheck)\b")
_MODULE = re.compile(r"^[ \t]*(?:#\[.*\] *)?(?:pub(?:\(\w+\))? )?mod (\w+);", re.MULTILINE)


def read_tests(path: str, text: str) -> list[Case]:
    return list(_tests(tokenize(text, "rust"), Case(path, "", "", ""))) if "test" in text else []


def _tests(items: list[Item], outer: Case) -> Iterator[Case]:
    attributes: list[list[Item]] = []
    keyword = name = ""
    for index, item in enumerate(items):
        token = word(items, index)
        if token == "[" and word(items, index - 1) == "#":
            attributes.append(inside(items, index))
        elif token == "[" and word(items, index - 2) == "#":
            outer = _with_attributes(outer, [inside(items, index)])
        elif token in ("fn", "mod") and not keyword:
            keyword, name = token, word(items, index + 1)
        elif token == "(" and _is_test_macro(items, index):
            keyword, name = "macro", word(inside(items, index), 0)
        if token == "{" or item == ";" or keyword == "macro":
            case = _with_attributes(outer, attributes)
            if keyword:
                case = replace(case, name=f"{outer.name}::{name}".lstrip(":"), title=name)
            if keyword == "macro":
                yield with_body(case, inside(items, index)[1:], _DIALECT, {})
            elif keyword == "fn" and any(_TEST_ATTRIBUTE.match(render(attribute)) for attribute in attributes):
                yield with_body(case, inside(items, index), _DIALECT, {})
            elif keyword != "fn":
                yield from _tests(inside(items, index), case)
            attributes, keyword = [], ""


def _is_test_macro(items: list[Item], index: int) -> bool:
    """Such as `parse_test!(name, ...)`."""
    arguments = inside(items, index)
    named = is_name(word(arguments, 0)) and word(arguments, 1) == ","
    return named and word(items, index - 1) == "!" and "test" in word(items, index - 2)


def _with_attributes(case: Case, attributes: list[list[Item]]) -> Case:
    for attribute in attributes:
        kind, text = word(attribute, 0), render(attribute)
        if kind == "ignore":
            case = replace(case, off="ignored")
        elif kind == "cfg" and re.search(r"any \( \)|^cfg \( (?:false|FALSE|not \( test \)) \)", text):
            case = replace(case, off="left out of the build")
        elif (kind == "cfg" and text != "cfg ( test )") or (kind == "cfg_attr" and " ignore" in text):
            case = replace(case, guards=case.guards | {text})
        elif kind in ("case", "test_case"):
            case = replace(case, rows=(*(case.rows or ()), row(attribute)))
        elif kind == "should_panic":
            case = replace(case, assertions=(text,), marks=frozenset({kind}))
    return case


def inspect_modules(files: Changes, read: Read, found: Inspection) -> None:
    """A file of tests that no `mod` line names any more is never compiled."""
    sources = {path: texts for path, texts in files.items() if path.endswith(".rs")}
    declared = [
        {(path, name) for path, texts in sources.items() for name in _MODULE.findall(texts[side] or "")}
        for side in (0, 1)
    ]
    added = {name for _, name in declared[1] - declared[0]}
    for path, name in sorted(declared[0] - declared[1]):
        folder = dirname(path) if basename(path) in ("lib.rs", "main.rs", "mod.rs") else path.removesuffix(".rs")
        for file in (join(folder, f"{name}.rs"), join(folder, name, "mod.rs")):
            if name not in added and sources[path][1] is not None and "#[test]" in (read(file) or ""):
                found.weaken(file, f"is no longer compiled: {path} lost `mod {name};`")
