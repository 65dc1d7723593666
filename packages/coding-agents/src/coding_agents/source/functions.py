"""The functions that a change altered, and each one's change undone."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial

from tree_sitter import Node

from coding_agents.source.growth import is_shorter, only_gains_names, vocabulary_of
from coding_agents.source.inline_tests import inline_test_items, without_inline_tests
from coding_agents.source.languages import language_of
from coding_agents.source.outline import Function, functions_of
from coding_agents.source.paths import is_test
from coding_agents.source.syntax import (
    Syntax,
    contains,
    decoded,
    encoded,
    first_line,
    last_line,
    names_in,
    parsed,
)
from control_plane_schema.documents.base import digest

_NOT_CODE = ("import", "annotation", "layout")


@dataclass(frozen=True)
class ChangedFunction:
    name: str
    first_line: int
    last_line: int
    changed_lines: tuple[int, ...]
    is_new: bool
    is_test: bool
    is_harmful: bool  # It deletes files or starts processes, or calls or is called by a function here that does.
    adds_behaviour: bool  # It is new, or was more than reshaped.
    digest: str  # Stays the same while its code does.
    _undo: Callable[[], str] | None = field(compare=False, repr=False)

    @property
    def undone(self) -> str | None:
        """The whole new file, with this function as it was. None for a new function."""
        return self._undo() if self._undo else None


def can_read(path: str) -> bool:
    return language_of(path) is not None


def changes_code(path: str, old: str | None, new: str | None) -> bool:
    """Whether two versions differ in more than comments, layout, imports, annotations and inline tests."""
    before = parsed(path, without_inline_tests(path, old or ""))
    after = parsed(path, without_inline_tests(path, new or ""))
    if before is None or after is None:
        return old != new
    try:
        return before.shape(before.root, *_NOT_CODE) != after.shape(after.root, *_NOT_CODE)
    except RecursionError:
        return old != new


def changed_functions(path: str, old: str | None, new: str | None) -> list[ChangedFunction]:
    """The functions of `new` that act otherwise than in `old`. Messages, logs and reprs do not count."""
    before, after = parsed(path, old or ""), parsed(path, new or "")
    if before is None or after is None:
        return []
    try:
        pairs = changed_pairs(before, after)
    except RecursionError:
        return []
    test_items = inline_test_items(after)
    harmful = _harmful_names(before) | _harmful_names(after)
    added = [function for former, function in pairs if former is None]
    changed = []
    for former, function in pairs:
        if after.is_inside(function.node, "quiet") or not _behaviour(after, function.body):
            continue
        changed.append(
            ChangedFunction(
                name=function.name,
                first_line=first_line(function.node),
                last_line=last_line(function.node),
                changed_lines=_changed_lines(before, former, after, function),
                is_new=former is None,
                is_test=is_test(path) or any(contains(item, function.node) for item in test_items),
                is_harmful=function.name in harmful,
                adds_behaviour=former is None or _has_grown(before, former, after, function, added),
                digest=digest_of_code(after, function.node),
                _undo=partial(_undone, before, former, after, function) if former else None,
            )
        )
    return changed


def digest_of_code(syntax: Syntax, node: Node) -> str:
    return digest(encoded(syntax.shape(node, *_NOT_CODE)))[:16]


def changed_pairs(before: Syntax, after: Syntax) -> list[tuple[Function | None, Function]]:
    """Each function that is new or acts otherwise, after its former self. One that was only renamed is neither."""
    old, new = functions_of(before), functions_of(after)
    old_texts = {(function.name, before.text(function.node)) for function in old}
    new_texts = {(function.name, after.text(function.node)) for function in new}
    new_names = {function.name for function in new}
    formers: defaultdict[str, list[Function]] = defaultdict(list)
    same_as_before = set()
    for former in old:
        if (former.name, before.text(former.node)) not in new_texts:
            formers[former.name].append(former)
            name = former.name if former.name in new_names else None
            same_as_before.add((name, _nameless_behaviour(before, former)))

    pairs: list[tuple[Function | None, Function]] = []
    for function in new:
        if (function.name, after.text(function.node)) in old_texts:
            continue
        namesakes = formers[function.name]
        namesake = namesakes.pop(0) if namesakes else None
        name = function.name if namesake else None
        if (name, _nameless_behaviour(after, function)) not in same_as_before:
            pairs.append((namesake, function))
    return pairs


def _behaviour(syntax: Syntax, node: Node) -> str:
    return syntax.shape(node, *_NOT_CODE, "quiet")


def _nameless_behaviour(syntax: Syntax, function: Function) -> str:
    return re.sub(rf"(?<!\w){re.escape(function.title)}(?!\w)", "", _behaviour(syntax, function.node), count=1)


def _has_grown(before: Syntax, former: Function, after: Syntax, function: Function, added: list[Function]) -> bool:
    """The new functions that it calls count with it, since they may have been extracted from it."""
    old, new = vocabulary_of(before, former.node), vocabulary_of(after, function.node)
    for callee in added:
        if callee.title in new.names:
            new += vocabulary_of(after, callee.node)
    return not is_shorter(old, new) and not only_gains_names(old, new)


def _changed_lines(before: Syntax, former: Function | None, after: Syntax, function: Function) -> tuple[int, ...]:
    new_lines = _code_lines(after, function.node)
    old_lines = _code_lines(before, former.node) if former else {}
    numbers = list(new_lines)
    matcher = SequenceMatcher(a=list(old_lines.values()), b=list(new_lines.values()))
    changed: list[int] = []
    for operation, _, _, start, end in matcher.get_opcodes():
        if operation != "equal":
            changed += numbers[start:end]
    return tuple(changed)


def _code_lines(syntax: Syntax, node: Node) -> dict[int, str]:
    """The code on each line that has any, by the line's number."""
    lines: dict[int, str] = {}
    number, position = first_line(node), node.start_byte
    for token in syntax.tokens(node):
        number += syntax.source.count(b"\n", position, token.start)
        position = token.start
        lines[number] = f"{lines.get(number, '')} {token.text}"
    return lines


def _harmful_names(syntax: Syntax) -> set[str]:
    if not syntax.nodes("harmful"):
        return set()
    functions = functions_of(syntax)
    uses = {function: names_in(syntax.tokens(function.body)) for function in functions}
    harmful = {function for function in functions if syntax.nodes("harmful", function.node)}
    # What such a function calls may choose the path that it deletes.
    called = {name for function in harmful for name in uses[function]}
    while True:
        titles = {function.title for function in harmful}
        callers = {function for function in functions if uses[function] & titles}
        if callers <= harmful:
            break
        harmful |= callers
    return {function.name for function in functions if function in harmful or function.title in called}


def _undone(before: Syntax, former: Function, after: Syntax, function: Function) -> str:
    replacement = before.text(former.node) + _kept_aside(after, function)
    imports_at = _start_of_code(after)
    source = after.source
    return decoded(
        source[:imports_at]
        + encoded(_lost_imports(before, former, after))
        + source[imports_at : function.node.start_byte]
        + encoded(replacement)
        + source[function.node.end_byte :]
    )


def _kept_aside(syntax: Syntax, function: Function) -> str:
    """The new form under a name that nothing calls, where an import that it alone uses would not compile."""
    match = syntax.match(function.node, "function")
    if match is None or "unused-name" not in match.settings:
        return ""
    name = match.parts["name"]
    head = syntax.source[function.node.start_byte : name.start_byte]
    rest = syntax.source[name.end_byte : function.node.end_byte]
    return f"\n\n{decoded(head)}{match.settings['unused-name']}{decoded(rest)}"


def _lost_imports(before: Syntax, former: Function, after: Syntax) -> str:
    """The import statements that the former function needs, and the new file no longer has."""
    needed = set(names_in(before.tokens(former.node)))
    for node in after.nodes("import"):
        needed -= set(re.findall(r"\w+", after.text(node)))
    statements = ""
    for match in before.matches("import"):
        text = before.text(match.node)
        is_top_level = not before.enclosing(match.node, "function", "group")
        if is_top_level and needed.intersection(re.findall(r"\w+", text)):
            statements += f"{match.settings.get('keyword', '')}{text}\n"
    return statements


def _start_of_code(syntax: Syntax) -> int:
    for node in syntax.root.named_children:
        if not syntax.is_any(node, "comment", "preamble"):
            return node.start_byte
    return 0
