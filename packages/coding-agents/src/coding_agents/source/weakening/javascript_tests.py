"""The tests of a JavaScript or TypeScript file, for jest, vitest, mocha, node, ava and tape."""

import re
from collections.abc import Iterator
from dataclasses import replace

from coding_agents.source.weakening.cases import Case, Row
from coding_agents.source.weakening.token_bodies import Dialect, row, with_body
from coding_agents.source.weakening.tokens import Group, Item, inside, is_string, places, render, split, tokenize, word

_DIALECT = Dialect(
    asserts=re.compile(
        r"(?:expect|assert|check|verify|throw|fail)|.* \. (?:should|expect|assert)\b"
        r"|(?:t|st|tt) \. (?!log|plan|end|test|comment|diagnostic|context|mock|teardown|timeout)"
        r"|(?:ok|equal|\w+Equal|throws|rejects|match) \("
    ),
    skips=re.compile(r"(?:this|t|ctx|context|test) \. (?:skip|todo|fixme) \(|(?:skip|pending) \("),
)
_TESTS = frozenset({"it", "test", "specify", "xit", "xtest", "xspecify", "fit"})
_SUITES = frozenset({"describe", "context", "suite", "xdescribe", "xcontext", "fdescribe"})
_MODIFIERS = re.compile(
    r"skip(?:If)?|todo|fixme|only|each|for|concurrent|serial|sequential|fail(?:s|ing)|runIf|describe"
)
_VALUE = re.compile(r""""[^"]*"|'[^']*'|\b(?:\d[\w.]*|true|false|null)\b""")


def read_tests(path: str, text: str) -> list[Case]:
    items = tokenize(text, "javascript")
    tables = {
        word(level, index - 2): inside(level, index)
        for level, index in places(items)
        if word(level, index) == "[" and word(level, index - 1) == "="
    }
    return list(_tests(items, Case(path, "", "", ""), tables))


def _tests(items: list[Item], outer: Case, tables: dict[str, list[Item]]) -> Iterator[Case]:
    index = 0
    while index < len(items):
        scope = _in_loop(items, index, outer, tables)
        if declared := _declaration(items, index, scope, tables):
            is_suite, case, body, index = declared
            nested = list(_tests(body, case, tables))
            yield from nested
            if not is_suite and not nested:
                yield with_body(case, body, _DIALECT, tables)
        elif render(items[max(index - 2, 0) : index] if word(items, index - 2) == "if" else []) != "if ( false )":
            yield from _tests(inside(items, index), scope, tables)
        index += 1


def _in_loop(items: list[Item], index: int, outer: Case, tables: dict[str, list[Item]]) -> Case:
    """Tests that are declared in a loop over a table have its rows as their cases."""
    table: list[Item] = []
    if word(items, index - 2) == "for" and "of" in (header := inside(items, index - 1)):
        table = header[header.index("of") + 1 :]
    elif word(items, index - 1) in ("forEach", "map") and index >= 3:
        table = [items[index - 3]]
    rows = _rows([Group("(", table)], tables) if table else None
    return replace(outer, rows=(*(outer.rows or ()), *rows)) if rows else outer


def _declaration(
    items: list[Item], index: int, outer: Case, tables: dict[str, list[Item]]
) -> tuple[bool, Case, list[Item], int] | None:
    """A suite or test that is declared here: which of them, its description, its body and its last index."""
    keyword = word(items, index)
    is_member = word(items, index - 1) == "." and word(items, index - 2) not in ("t", "tap", "Deno")
    if keyword not in _TESTS | _SUITES or is_member or word(items, index - 1) == "function":
        return None
    case = _modified(outer, {"x": "skip", "f": "only"}.get(keyword[0], ""), [], tables)
    is_suite = keyword in _SUITES
    index += 1
    while word(items, index) == "." and _MODIFIERS.fullmatch(modifier := word(items, index + 1)):
        takes_value = modifier in ("each", "for", "skipIf", "runIf")
        index += 2
        while takes_value and word(items, index) not in ("(", "") and not is_string(word(items, index)):
            index += 1  # Type arguments.
        case = _modified(case, modifier, items[index : index + takes_value], tables)
        is_suite = is_suite or modifier == "describe"
        index += takes_value
    arguments = split(inside(items, index))
    if word(items, index) != "(" or not arguments or (len(arguments) < 2 and not is_string(word(arguments[0], 0))):
        return None
    title = (
        word(arguments[0], 0)[1:-1]
        if is_string(word(arguments[0], 0)) and not arguments[0][1:]
        else render(arguments[0])
    )[:200]
    case = replace(case, name=f"{outer.name} > {title}" if outer.name else title, title=title)
    for options in (inside(argument, 0) for argument in arguments[1:] if word(argument, 0) == "{"):
        for option in split(options):
            case = _with_option(case, word(option, 0), render(option[2:]))
    if len(arguments) < 2:
        case = replace(case, off="skipped")
    return is_suite, case, _callback(arguments[1:]), index


def _modified(case: Case, modifier: str, value: list[Item], tables: dict[str, list[Item]]) -> Case:
    if modifier in ("each", "for"):
        return replace(case, rows=_rows(value, tables))
    if modifier in ("fails", "failing"):
        return replace(case, off="expected to fail")
    if modifier in ("skipIf", "runIf"):
        condition = render(inside(value, 0))
        return _with_option(case, "skip", f"! {condition}" if modifier == "runIf" else condition)
    return _with_option(case, modifier, "true")


def _with_option(case: Case, option: str, value: str) -> Case:
    if value in ("false", "! true"):
        return case
    if option == "only":
        return replace(case, marks=case.marks | {"only"})
    if option not in ("skip", "todo", "fixme"):
        return case
    always = value in ("true", "! false") or is_string(value)
    return replace(case, off="skipped") if always else replace(case, guards=case.guards | {value})


def _rows(value: list[Item], tables: dict[str, list[Item]]) -> tuple[Row, ...] | None:
    if is_string(word(value, 0)):
        lines = [line for line in word(value, 0).splitlines() if "${" in line]
        return tuple(Row("".join(line.split()), _values_in(line)) for line in lines)
    given = inside(value, 0)
    table = inside(given, 0) if word(given, 0) == "[" else tables.get(word(given, 0))
    if table is None or word(given, 1) == "." or any(word(part, 0) == "." for part in split(table)):
        return None
    return tuple(map(row, split(table)))


def _values_in(line: str) -> frozenset[str]:
    return frozenset(f'"{value[1:-1]}"' if value[0] == "'" else value for value in _VALUE.findall(line))


def _callback(arguments: list[list[Item]]) -> list[Item]:
    for argument in arguments:
        if "=>" in argument or "function" in argument:
            last = argument[-1]
            if isinstance(last, Group) and last.opener == "{":
                return last.items
            return argument[argument.index("=>") + 1 :] if "=>" in argument else argument
    return [item for argument in arguments for item in argument]
