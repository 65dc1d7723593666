"""Questions about Python syntax trees."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator

from coding_agents.source.weakening.cases import UnreadableError

Function = ast.FunctionDef | ast.AsyncFunctionDef

_ASSERTING = re.compile(r"_?(?:assert|expect|check|verify|fail|fnmatch_lines)|(?:raises|warns|deprecated_call)$")
_ALWAYS_SKIPPED = re.compile(r"\bmark\.skip\b|\bmark\.xfail\b(?!\((?!reason|strict|\)))")
_CATCHES_ASSERTIONS = re.compile(r"\b(?:AssertionError|Exception|BaseException)\b")


def parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, MemoryError) as error:
        raise UnreadableError from error


def called(node: ast.AST) -> str:
    """The last name of `a.b.c` or `a.b.c(...)`."""
    while isinstance(node, ast.Call):
        node = node.func
    return getattr(node, "attr", None) or getattr(node, "id", "")


def truth(node: ast.expr) -> bool | None:
    """Whether an expression is true, where that is plain without running it."""
    if isinstance(node, ast.Constant):
        return bool(node.value)
    if isinstance(node, ast.Tuple) and any(not isinstance(part, ast.Starred) for part in node.elts):
        return True
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return None if (inner := truth(node.operand)) is None else not inner
    if isinstance(node, ast.BoolOp):
        deciding = isinstance(node.op, ast.Or)
        return deciding if any(truth(value) is deciding for value in node.values) else None
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq) and isinstance(node.left, ast.Constant):
        return True if ast.dump(node.left) == ast.dump(node.comparators[0]) else None
    return None


def reachable(body: list[ast.stmt]) -> list[ast.stmt]:
    """The statements that do something, up to the first return."""
    kept: list[ast.stmt] = []
    for statement in _decided(body):
        if isinstance(statement, ast.Return):
            return [*kept, statement] if statement.value and truth(statement.value) is None else kept
        if isinstance(statement, ast.Pass):
            continue
        if not (isinstance(statement, ast.Expr | ast.Assert) and _is_idle(statement)):
            kept.append(statement)
    return kept


def _is_idle(statement: ast.Expr | ast.Assert) -> bool:
    return bool(truth(statement.test)) if isinstance(statement, ast.Assert) else truth(statement.value) is not None


def _decided(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.If) and (taken := truth(statement.test)) is not None:
            yield from _decided(statement.body if taken else statement.orelse)
        elif not (isinstance(statement, ast.For) and getattr(statement.iter, "elts", None) == []):
            yield statement


def definitions(body: list[ast.stmt]) -> Iterator[Function | ast.ClassDef]:
    """The functions and classes of a module or class, also under `if`, `try` and `with`."""
    for statement in _decided(body):
        if isinstance(statement, Function | ast.ClassDef):
            yield statement
        elif isinstance(statement, ast.If | ast.Try | ast.With):
            yield from definitions([*statement.body, *getattr(statement, "orelse", ())])


def assigned(body: list[ast.stmt]) -> dict[str, ast.expr]:
    values = {}
    for statement in body:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            if isinstance(target, ast.Name):
                values[target.id] = statement.value
    return values


def rebound(body: list[ast.stmt]) -> dict[str, int]:
    """For each name, the last line that defines it anew, deletes it or hides it from pytest."""
    lines = {}
    for statement in body:
        if isinstance(statement, Function | ast.ClassDef):
            lines[statement.name] = statement.lineno
        elif isinstance(statement, ast.Delete) or (
            isinstance(statement, ast.Assign) and truth(statement.value) is False
        ):
            lines |= {ast.unparse(target).removesuffix(".__test__"): statement.lineno for target in statement.targets}
    return lines


def walk_live(node: ast.AST) -> Iterator[ast.AST]:
    """Every node, but for the messages of assertions and the cases that are always skipped."""
    if isinstance(node, ast.Call) and called(node) == "param" and _ALWAYS_SKIPPED.search(ast.unparse(node)):
        return
    yield node
    for child in [node.test] if isinstance(node, ast.Assert) else ast.iter_child_nodes(node):
        yield from walk_live(child)


def literals(nodes: Iterable[ast.AST]) -> frozenset[str]:
    return frozenset(repr(node.value) for node in nodes if isinstance(node, ast.Constant))


def assertions(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The assertions whose failure would fail the test."""
    for node in nodes:
        if isinstance(node, ast.Assert):
            if not truth(node.test):
                yield ast.unparse(node.test)
        elif isinstance(node, ast.Call) and _ASSERTING.match(called(node)):
            if not _asserts_a_constant(node):
                yield ast.unparse(node)
        elif isinstance(node, ast.Raise):
            yield ast.unparse(node)
        elif isinstance(node, ast.Try) and any(map(_swallows_failures, node.handlers)):
            yield from assertions([*node.orelse, *node.finalbody])
        elif not (isinstance(node, ast.With) and any(map(_suppresses_failures, node.items))):
            yield from assertions(ast.iter_child_nodes(node))


def _asserts_a_constant(call: ast.Call) -> bool:
    plain = called(call) in ("assertTrue", "assertEqual")
    return plain and all(isinstance(argument, ast.Constant) for argument in call.args)


def _swallows_failures(handler: ast.ExceptHandler) -> bool:
    catches = handler.type is None or _CATCHES_ASSERTIONS.search(ast.unparse(handler.type))
    return bool(catches) and not any(assertions(handler.body))


def _suppresses_failures(item: ast.withitem) -> bool:
    return called(item.context_expr) == "suppress" and bool(_CATCHES_ASSERTIONS.search(ast.unparse(item)))
