"""What the body of a test does, as its language's queries capture it."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from coding_agents.source.syntax import Syntax, Token, ancestors

_BRACKETS = ("{", "}", "do", "end", "=>")
_ALWAYS = re.compile(r"if (?:\( )?true\b")


@dataclass(frozen=True)
class Body:
    tokens: list[Token]  # Up to where it always returns.
    assertions: tuple[str, ...] = ()
    has_idle_assertion: bool = False
    calls: frozenset[str] = frozenset()
    guards: frozenset[str] = frozenset()  # Conditions under which it returns before it has asserted anything.


def read_body(syntax: Syntax, body: Node | None) -> Body:
    if body is None:
        return Body([])
    written = _assertions_in(syntax, body)
    end, guards = _end_and_guards(syntax, body, written)
    assertions = [syntax.spelled(node) for node in written if node.start_byte < end and _can_fail(syntax, node, body)]
    calls = set()
    for call in syntax.matches("call", body):
        if call.node.start_byte < end:
            calls.add(called_name(syntax, call.parts["name"]))
    tokens = [token for token in syntax.tokens(body) if token.start < end]
    if all(token.text in _BRACKETS for token in tokens):
        tokens = []
    idle = bool(written) and not assertions
    return Body(_unbracketed(tokens), tuple(assertions), idle, frozenset(calls), guards)


def _end_and_guards(syntax: Syntax, body: Node, assertions: list[Node]) -> tuple[int, frozenset[str]]:
    """Where it always returns, and the conditions under which it does before its first assertion."""
    end, guards = body.end_byte, set()
    for leaving in syntax.nodes("exit", body):
        if syntax.enclosing(leaving, "closure", "function", below=body):
            continue
        branch = syntax.enclosing(leaving, "branch", below=body)
        if branch is None or _ALWAYS.match(syntax.spelled(branch)):
            end = (branch or leaving).start_byte
            break
        if not assertions or leaving.start_byte < assertions[0].start_byte:
            guards.add("returns early")
    return end, frozenset(guards)


def called_name(syntax: Syntax, callee: Node) -> str:
    """The last name of `a.b.c`."""
    while callee.named_children and not syntax.is_any(callee, "literal", "closure"):
        named = [child for child in callee.named_children if "argument" not in child.type]
        if not named:
            break
        callee = named[-1]
    return syntax.text(callee)[:100]


def whole_chain(syntax: Syntax, node: Node) -> Node:
    """From `expect(a)` to `expect(a).not.toBe(b)`."""
    for parent in ancestors(node):
        if parent.start_byte != node.start_byte or not syntax.is_any(parent, "chain"):
            break
        node = parent
    return node


def _assertions_in(syntax: Syntax, body: Node) -> list[Node]:
    chains = [whole_chain(syntax, node) for node in syntax.nodes("assertion", body)]
    return list(dict.fromkeys(chains))


def _can_fail(syntax: Syntax, assertion: Node, body: Node) -> bool:
    vacuous = syntax.nodes("vacuous", assertion)
    if vacuous and vacuous[0].start_byte == assertion.start_byte:
        return False
    return not syntax.is_any(assertion, "dead") and not syntax.enclosing(assertion, "dead", below=body)


def _unbracketed(tokens: list[Token]) -> list[Token]:
    if tokens and tokens[0].text in _BRACKETS and tokens[-1].text in _BRACKETS:
        return tokens[1:-1]
    return tokens
