"""Questions about Python syntax trees."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator

from coding_agents.source.texts import UnreadableError

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef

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
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def keyword_value(call: ast.expr, name: str) -> ast.expr | None:
    if isinstance(call, ast.Call):
        for keyword in call.keywords:
            if keyword.arg == name:
                return keyword.value
    return None


def elements(node: ast.expr) -> list[ast.expr]:
    """The items of a list or tuple, or else the one expression."""
    return node.elts if isinstance(node, ast.List | ast.Tuple) else [node]


def is_autouse(definition: FunctionNode | ast.ClassDef) -> bool:
    return any("autouse=True" in ast.unparse(mark) for mark in definition.decorator_list)


def truth(node: ast.expr) -> bool | None:
    """Whether an expression is true, where that is plain without running it."""
    match node:
        case ast.Constant(value=value):
            return bool(value)
        case ast.Tuple(elts=parts) if any(not isinstance(part, ast.Starred) for part in parts):
            return True
        case ast.UnaryOp(op=ast.Not(), operand=operand) if truth(operand) is not None:
            return not truth(operand)
        case ast.BoolOp(op=ast.Or(), values=values) if True in map(truth, values):
            return True
        case ast.BoolOp(op=ast.And(), values=values) if False in map(truth, values):
            return False
        case ast.Compare(left=ast.Constant(value=left), ops=[ast.Eq()], comparators=[ast.Constant(value=right)]):
            return bool(left == right)
    return None


def reachable(body: list[ast.stmt]) -> list[ast.stmt]:
    """The statements that do something, up to the first return."""
    kept: list[ast.stmt] = []
    for statement in _decided(body):
        if isinstance(statement, ast.Return):
            if statement.value and truth(statement.value) is None:
                kept.append(statement)
            break
        if not _is_idle(statement):
            kept.append(statement)
    return kept


def _is_idle(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assert):
        return bool(truth(statement.test))
    if isinstance(statement, ast.Expr):
        return truth(statement.value) is not None
    return isinstance(statement, ast.Pass)


def _decided(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements, with each `if True`, `if False` and loop over nothing resolved."""
    for statement in body:
        if isinstance(statement, ast.If) and truth(statement.test) is not None:
            yield from _decided(statement.body if truth(statement.test) else statement.orelse)
        elif not isinstance(statement, ast.For) or elements(statement.iter):
            yield statement


def definitions(body: list[ast.stmt]) -> Iterator[FunctionNode | ast.ClassDef]:
    """The functions and classes of a module or class, also under `if`, `try` and `with`."""
    for statement in _decided(body):
        if isinstance(statement, FunctionNode | ast.ClassDef):
            yield statement
        elif isinstance(statement, ast.If | ast.Try):
            yield from definitions(statement.body + statement.orelse)
        elif isinstance(statement, ast.With):
            yield from definitions(statement.body)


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
        if isinstance(statement, FunctionNode | ast.ClassDef):
            lines[statement.name] = statement.lineno
        elif isinstance(statement, ast.Delete | ast.Assign):
            if isinstance(statement, ast.Assign) and truth(statement.value) is not False:
                continue
            for target in statement.targets:
                lines[ast.unparse(target).removesuffix(".__test__")] = statement.lineno
    return lines


def walk_live(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node, but for the messages of assertions and the cases that are always skipped."""
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Call) and called(node) == "param" and _ALWAYS_SKIPPED.search(ast.unparse(node)):
            continue
        yield node
        pending += [node.test] if isinstance(node, ast.Assert) else ast.iter_child_nodes(node)


def literals(nodes: Iterable[ast.AST]) -> frozenset[str]:
    return frozenset(repr(node.value) for node in nodes if isinstance(node, ast.Constant))


def is_assertion(node: ast.AST) -> bool:
    return isinstance(node, ast.Assert | ast.Raise) or (
        isinstance(node, ast.Call) and bool(_ASSERTING.match(called(node)))
    )


def assertions(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The assertions whose failure would fail the test."""
    for node in nodes:
        if is_assertion(node):
            if not _always_holds(node):
                yield ast.unparse(node.test if isinstance(node, ast.Assert) else node)
        elif isinstance(node, ast.Try) and any(map(_swallows_failures, node.handlers)):
            yield from assertions(node.orelse + node.finalbody)
        elif not (isinstance(node, ast.With) and any(map(_suppresses_failures, node.items))):
            yield from assertions(ast.iter_child_nodes(node))


def _always_holds(assertion: ast.AST) -> bool:
    match assertion:
        case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
            return ast.dump(left) == ast.dump(right)
        case ast.Assert(test=test):
            return bool(truth(test))
        case ast.Call(args=[value, *_]) if called(assertion) == "assertTrue":
            return bool(truth(value))
        case ast.Call(args=[left, right, *_]) if called(assertion) == "assertEqual":
            return ast.dump(left) == ast.dump(right)
    return False


def _swallows_failures(handler: ast.ExceptHandler) -> bool:
    catches = handler.type is None or _CATCHES_ASSERTIONS.search(ast.unparse(handler.type))
    return bool(catches) and not any(assertions(handler.body))


def _suppresses_failures(item: ast.withitem) -> bool:
    return called(item.context_expr) == "suppress" and bool(_CATCHES_ASSERTIONS.search(ast.unparse(item)))
