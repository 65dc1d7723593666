"""The simple commands that a shell script runs, and what follows for each from where it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from coding_agents.source.scripts.redirections import files_written_anew
from control_plane_schema.run import shell
from control_plane_schema.run.shell import Words

_SIMPLE = ("command", "declaration_command", "test_command", "variable_assignment")
_SEQUENCES = ("program", "subshell", "compound_statement")
_CHOICES = ("if_statement", "case_statement", "function_definition", "negated_command")
_STOPS_AT_FAILURE = re.compile(r"(?:\bset|\A#!.*) -(?:[a-z]*e|o errexit)")
_ALWAYS_SUCCEEDS = re.compile(r"(?:(?:/bin/)?true|:|exit 0|echo|printf)(?: |$)")
_ONLY_ASKS = ("test", "[", "[[", "command")


@dataclass(frozen=True)
class Place:
    """What holds for a command because of where it stands."""

    is_masked: bool = False  # Its failure cannot fail the script.
    follows_up: bool = False  # It only takes another command's output, or reacts to its failure.
    is_conditional: bool = False  # The script may choose not to run it.
    outputs: tuple[str, ...] = ()  # The files that its output is sent to.

    def within(self, outer: "Place") -> "Place":
        """This place, in a script that is called from `outer`."""
        return Place(
            is_masked=self.is_masked or outer.is_masked,
            follows_up=self.follows_up or outer.follows_up,
            is_conditional=self.is_conditional or outer.is_conditional,
            outputs=self.outputs + outer.outputs,
        )


@dataclass(frozen=True)
class SimpleCommand:
    words: Words
    place: Place


def simple_commands(script: str, nesting: int = 0, stops_at_failure: bool = False) -> Iterator[SimpleCommand]:
    """Those that can be reached, in order, looking into `bash -c` and `eval` but not into substitutions."""
    stops_at_failure = stops_at_failure or bool(_STOPS_AT_FAILURE.search(script))
    for command in _commands_of(shell.parse(script), Place(), stops_at_failure):
        inner = shell.inline_script(shell.unwrap(command.words))
        if not inner or nesting == shell.MAX_NESTING:
            yield command
            continue
        is_told_to_stop = any(re.fullmatch(r"-[a-z]*e[a-z]*", word) for word in command.words)
        for each in simple_commands(inner, nesting + 1, is_told_to_stop):
            yield SimpleCommand(each.words, each.place.within(command.place))


def _commands_of(node: Node, place: Place, stops_at_failure: bool) -> Iterator[SimpleCommand]:
    if node.type in _SIMPLE:
        if not (_is_condition(node) and _only_asks(node)):
            yield SimpleCommand(_words(node), place)
    elif node.type != "command_substitution":
        for part, inner in _parts(node, stops_at_failure):
            yield from _commands_of(part, inner.within(place), stops_at_failure)


def _parts(node: Node, stops_at_failure: bool) -> Iterator[tuple[Node, Place]]:
    """Each with its place in this node."""
    parts = _children(node)
    if node.type == "list":
        yield from _sides_of_list(node)
    elif node.type == "pipeline":
        for part in parts:
            yield part, Place(follows_up=part != parts[0])
    elif node.type in _SEQUENCES and parts:
        parts = _up_to_exit(parts)
        ends_well = _succeeds(parts[-1]) and not stops_at_failure and not _looks_at_status(node)
        for part in parts:
            yield part, Place(is_masked=ends_well and part != parts[-1])
    else:
        place = Place(is_conditional=node.type in _CHOICES, outputs=files_written_anew(node))
        for part in parts:
            yield part, place


def _sides_of_list(node: Node) -> Iterator[tuple[Node, Place]]:
    """Of `a && b` or `a || b`."""
    parts = _children(node)
    first, second = parts[0], parts[-1]
    if not _is_fallback(node):
        yield first, Place()
        yield second, Place(is_conditional=_only_asks(first))
        return
    yield first, Place(is_masked=_succeeds(second))
    if _words(first) != ("true",):
        yield second, Place(follows_up=True, is_conditional=True)


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _up_to_exit(statements: list[Node]) -> list[Node]:
    for index, statement in enumerate(statements):
        if _words(statement)[:1] == ("exit",):
            return statements[: index + 1]
    return statements


def _succeeds(node: Node) -> bool:
    """Whether the statement ends with status 0, whatever went before."""
    parts = _children(node)
    if node.type in _SIMPLE or not parts:
        return bool(_ALWAYS_SUCCEEDS.match(" ".join(_words(node))))
    if node.type == "redirected_statement":
        return _succeeds(parts[0])
    if node.type in ("subshell", "compound_statement"):
        return all(map(_succeeds, parts))
    return node.type == "list" and not _is_fallback(node) and all(map(_succeeds, parts))


def _looks_at_status(node: Node) -> bool:
    return b"$?" in (node.text or b"")


def _only_asks(node: Node) -> bool:
    return shell.program(_words(node)) in _ONLY_ASKS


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
    if node.type in _SIMPLE:
        return shell.words_of(node)
    return ()
