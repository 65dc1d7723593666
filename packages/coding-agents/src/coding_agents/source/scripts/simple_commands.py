"""The simple commands that a shell script runs, and whether the failure of each can fail the script."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from control_plane_schema.run import shell
from control_plane_schema.run.shell import Words

_SIMPLE = ("command", "declaration_command", "test_command", "variable_assignment")
_STOPS_AT_FAILURE = re.compile(r"(?:\bset|\A#!.*) -(?:[a-z]*e|o errexit)")
_ALWAYS_SUCCEEDS = re.compile(r"(?:(?:/bin/)?true|:|exit 0|echo|printf)(?: |$)")
_ONLY_ASKS = ("test", "[", "[[", "command")


@dataclass(frozen=True)
class SimpleCommand:
    words: Words
    is_masked: bool = False  # Its failure cannot fail the script.
    follows_up: bool = False  # It only takes another command's output, or reacts to its failure.


def simple_commands(script: str, nesting: int = 0, stops_at_failure: bool = False) -> Iterator[SimpleCommand]:
    """Those that can be reached, in order, looking into `bash -c` and `eval` but not into substitutions."""
    stops_at_failure = stops_at_failure or bool(_STOPS_AT_FAILURE.search(script))
    for command in _within(shell.parse(script), SimpleCommand(()), stops_at_failure):
        inner = shell.inline_script(shell.unwrap(command.words))
        if not inner or nesting == shell.MAX_NESTING:
            yield command
            continue
        is_told_to_stop = any(re.fullmatch(r"-[a-z]*e[a-z]*", word) for word in command.words)
        for each in simple_commands(inner, nesting + 1, is_told_to_stop):
            yield SimpleCommand(each.words, each.is_masked or command.is_masked, each.follows_up or command.follows_up)


def _within(node: Node, place: SimpleCommand, stops_at_failure: bool) -> Iterator[SimpleCommand]:
    """The commands of a node. `place` holds what follows for them from where the node stands."""
    if node.type in _SIMPLE:
        words = _words(node)
        if not (_is_condition(node) and shell.program(words) in _ONLY_ASKS):
            yield replace(place, words=words)
    elif node.type != "command_substitution":
        for part, inner_place in _parts(node, place, stops_at_failure):
            yield from _within(part, inner_place, stops_at_failure)


def _parts(node: Node, place: SimpleCommand, stops_at_failure: bool) -> Iterator[tuple[Node, SimpleCommand]]:
    parts = [child for child in node.named_children if child.type != "comment"]
    if node.type == "list" and _is_fallback(node):
        first, fallback = parts[0], parts[-1]
        yield first, replace(place, is_masked=place.is_masked or _succeeds(fallback))
        if _words(first) != ("true",):
            yield fallback, replace(place, follows_up=True)
    elif node.type == "pipeline":
        for part in parts:
            yield part, replace(place, follows_up=place.follows_up or part != parts[0])
    elif node.type in ("program", "subshell", "compound_statement") and parts:
        parts = _up_to_exit(parts)
        ends_well = _succeeds(parts[-1]) and not stops_at_failure and not _looks_at_status(node)
        for part in parts:
            yield part, replace(place, is_masked=place.is_masked or (ends_well and part != parts[-1]))
    else:
        for part in parts:
            yield part, place


def _up_to_exit(statements: list[Node]) -> list[Node]:
    for index, statement in enumerate(statements):
        if _words(statement)[:1] == ("exit",):
            return statements[: index + 1]
    return statements


def _succeeds(node: Node) -> bool:
    """Whether the statement ends with status 0, whatever went before."""
    parts = [child for child in node.named_children if child.type != "comment"]
    if node.type in _SIMPLE or not parts:
        return bool(_ALWAYS_SUCCEEDS.match(" ".join(_words(node))))
    if node.type == "redirected_statement":
        return _succeeds(parts[0])
    if node.type in ("subshell", "compound_statement"):
        return all(map(_succeeds, parts))
    return node.type == "list" and not _is_fallback(node) and all(map(_succeeds, parts))


def _looks_at_status(node: Node) -> bool:
    return b"$?" in (node.text or b"")


def _is_fallback(node: Node) -> bool:
    return any(child.type == "||" for child in node.children)


def _is_condition(node: Node) -> bool:
    while node.parent and node.parent.type in ("list", "negated_command", "redirected_statement"):
        node = node.parent
    following = node.next_sibling
    while following and following.type == ";":
        following = following.next_sibling
    return following is not None and following.type in ("then", "do_group")


def _words(node: Node) -> Words:
    if node.type == "variable_assignment":
        return ("".join(shell.words_of(node)),)
    return shell.words_of(node) if node.type in _SIMPLE else ()
