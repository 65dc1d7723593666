"""What the body of a JavaScript, Go or Rust test does."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from coding_agents.source.weakening.cases import Case, Row
from coding_agents.source.weakening.tokens import (
    BARE_RETURN,
    Item,
    chain,
    flatten,
    inside,
    is_name,
    literals,
    places,
    render,
    word,
)

_KEYWORDS = frozenset({"if", "for", "catch", "function", "func", "async", "await", "const", "let", "var", "return"})
_CANNOT_FAIL = re.compile(
    r'expect \( (true|\d+|"[^"]*") \) \. to\w+ \( \1? ?\)|assert(?: !| \. ok)? \( true \)|assert_eq ! \( (\d+) \2 \)'
    r"|t \. pass \( \)"
)


@dataclass(frozen=True)
class Dialect:
    """Patterns for the start of an expression, as `render` spells it."""

    asserts: re.Pattern[str]
    skips: re.Pattern[str]


def with_body(case: Case, body: list[Item], dialect: Dialect, tables: Mapping[str, list[Item]]) -> Case:
    """Describe a test by its body. `tables` holds the file's named values, which the test may draw on."""
    body = _reachable(body)
    names = frozenset(filter(is_name, flatten(body))) - _KEYWORDS
    assertions: list[str] = []
    calls = set()
    for items, index in places(body, _can_fail_inside):
        if items is body and not assertions and _leaves_early(body, index):
            case = replace(case, guards=case.guards | {"return"})
        if not is_name(word(items, index)):
            continue
        if word(items, index + 1) in ("(", "!"):
            calls.add(word(items, index))
        if word(items, index - 1) in (".", "::"):
            continue
        expression = render(chain(items, index))
        if dialect.skips.match(expression):
            always = items is body and not _is_conditional(items, index)
            case = replace(case, off="skipped") if always else replace(case, guards=case.guards | {expression})
        elif dialect.asserts.match(expression) and not _CANNOT_FAIL.fullmatch(expression):
            assertions.append(expression)
    used = [item for name in names for item in tables.get(name, ())]
    return replace(
        case,
        body=render(body),
        assertions=(*case.assertions, *assertions),
        literals=literals([*body, *used]).union(*(row.literals for row in case.rows or ())),
        names=names,
        calls=frozenset(calls) - _KEYWORDS,
    )


def row(items: list[Item]) -> Row:
    return Row(render(items), literals(items))


def _reachable(body: list[Item]) -> list[Item]:
    for index, item in enumerate(body):
        if item == BARE_RETURN and (not _is_conditional(body, index) or _condition(body, index) == "true"):
            return body[:index]
        if inside(body, index)[:1] == [BARE_RETURN] and _condition(body, index) == "true":
            return body[:index]
        if item == "return" and render(body[index + 1 : index + 3]) == "Ok ( ( ) )":
            return body[:index]
    return body


def _leaves_early(body: list[Item], index: int) -> bool:
    return body[index] == BARE_RETURN or (inside(body, index)[:1] == [BARE_RETURN] and word(body, index - 1) != "=>")


def _is_conditional(items: list[Item], index: int) -> bool:
    return word(items, index - 1) in ("else", "&", "|") or word(items, index - 2) == "if"


def _condition(items: list[Item], index: int) -> str:
    return render(items[index - 1 : index]).strip("( )") if word(items, index - 2) == "if" else ""


def _can_fail_inside(items: list[Item], index: int) -> bool:
    if (word(items, index - 1), word(items, index + 1)) == ("try", "catch"):
        return bool(inside(items, index + (3 if word(items, index + 2) == "(" else 2)))
    return _condition(items, index) != "false"
