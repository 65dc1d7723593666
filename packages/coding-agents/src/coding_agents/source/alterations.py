"""Small changes to a function's behaviour, which its tests should notice."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from tree_sitter import Node

from coding_agents.source.functions import ChangedFunction
from coding_agents.source.syntax import Match, Syntax, decoded, encoded, first_line, last_line, parsed

_SWAPS = {"+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*", "+=": "-=", "-=": "+=", "*=": "/=", "/=": "*="}
_LONGEST_QUOTE = 60
_MOST_OF_A_KIND = 25  # Each holds the whole file.


@dataclass(frozen=True)
class Alteration:
    line: int
    before: str  # The code, shortened to one line.
    after: str
    text: str  # The whole altered file.


def alterations(path: str, text: str, function: ChangedFunction) -> list[Alteration]:
    """The alterations on the function's changed lines. The kinds take turns, so that the first few differ most."""
    syntax = parsed(path, text)
    if syntax is None:
        return []
    kinds = [
        [_replaced(syntax, match) for match in _places(syntax, "result", function)],
        [_replaced(syntax, match) for match in _places(syntax, "condition", function)],
        [_swapped(syntax, match.node) for match in _places(syntax, "operator", function)],
        [_one_more(syntax, match.node) for match in _places(syntax, "number", function)],
    ]
    return [alteration for turn in zip_longest(*kinds) for alteration in turn if alteration]


def altered_answers(path: str, text: str, function: ChangedFunction) -> list[Alteration]:
    """Each fixed number that the changed lines return, made one more. 0 and 1 mostly stand for a status or an order."""
    syntax = parsed(path, text)
    if syntax is None:
        return []
    altered = []
    for match in _places(syntax, "returned", function):
        alteration = _one_more(syntax, match.node)
        if alteration and alteration.before not in ("0", "1"):
            altered.append(alteration)
    return altered


def _places(syntax: Syntax, kind: str, function: ChangedFunction) -> Iterator[Match]:
    changed, count = set(function.changed_lines), 0
    for match in syntax.matches(kind):
        first, last = first_line(match.node), last_line(match.node)
        is_within = function.first_line <= first and last <= function.last_line
        if not is_within or changed.isdisjoint(range(first, last + 1)) or count == _MOST_OF_A_KIND:
            continue
        if not _is_noise(syntax, match):
            count += 1
            yield match


def _is_noise(syntax: Syntax, match: Match) -> bool:
    """Whether this is part of a message or a log line, or a condition that decides nothing more."""
    if syntax.is_inside(match.node, "quiet", "annotation", "comment") or syntax.enclosing(match.node, "literal"):
        return True
    consequence = match.parts.get("then")
    return consequence is not None and not syntax.shape(consequence, "quiet").strip("⟦{ }⟧")


def _replaced(syntax: Syntax, match: Match) -> Alteration | None:
    """The pattern's `becomes` replaces the node. In it, `$code` is the node, and `$type` the function's result type."""
    code = syntax.text(match.node)
    template = match.settings["becomes"]
    if "$type" in template:
        owner = syntax.enclosing(match.node, "function", "closure")
        typed = syntax.match(owner, "result-type") if owner else None
        if typed is None:
            return None
        template = template.replace("$type", syntax.text(typed.parts["type"]))
    shown = match.settings.get("shown", template)
    text = _with(syntax, match.node, template.replace("$code", code))
    return Alteration(first_line(match.node), _quoted(code), shown, text)


def _swapped(syntax: Syntax, operator: Node) -> Alteration | None:
    expression = operator.parent
    if expression is None or operator.type not in _SWAPS or _joins_text(syntax, expression):
        return None
    swapped = _SWAPS[operator.type]
    left = decoded(syntax.source[expression.start_byte : operator.start_byte])[-_LONGEST_QUOTE // 2 :]
    right = decoded(syntax.source[operator.end_byte : expression.end_byte])
    before, after = _quoted(left + operator.type + right), _quoted(left + swapped + right)
    return Alteration(first_line(operator), before, after, _with(syntax, operator, swapped))


def _joins_text(syntax: Syntax, expression: Node) -> bool:
    return any(syntax.is_any(part, "literal") and syntax.text(part)[-1] in "'\"`" for part in expression.children)


def _one_more(syntax: Syntax, number: Node) -> Alteration | None:
    written = syntax.text(number)
    whole, point, fraction = written.replace("_", "").partition(".")
    is_decimal = whole.isdecimal() and len(whole) < 19 and (whole == "0" or not whole.startswith("0"))
    if not is_decimal:
        return None
    larger = f"{int(whole) + 1}{point}{fraction}"
    return Alteration(first_line(number), written, larger, _with(syntax, number, larger))


def _with(syntax: Syntax, node: Node, replacement: str) -> str:
    return decoded(syntax.source[: node.start_byte] + encoded(replacement) + syntax.source[node.end_byte :])


def _quoted(code: str) -> str:
    line = " ".join(code.split())
    return line if len(line) <= _LONGEST_QUOTE else line[: _LONGEST_QUOTE - 1] + "…"
