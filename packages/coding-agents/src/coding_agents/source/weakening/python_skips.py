"""The ways in which a Python test is skipped."""

import ast
from dataclasses import dataclass, replace

from coding_agents.source.weakening.python_syntax import assertions, called, reachable, truth

_ALWAYS = frozenset({"skip", "skipTest", "SkipTest", "xfail", "expectedFailure"})
_SOMETIMES = frozenset({"skipif", "skipIf", "skipUnless", "importorskip"})


@dataclass(frozen=True)
class Scope:
    """What a module or class hands down to its tests."""

    names: tuple[str, ...] = ()
    marks: tuple[ast.expr, ...] = ()
    guards: frozenset[str] = frozenset()
    off: str = ""


def is_switched_off(row: ast.expr) -> bool:
    marks = [keyword.value for keyword in getattr(row, "keywords", ()) if keyword.arg == "marks"]
    return any(with_mark(Scope(), mark).off for value in marks for mark in getattr(value, "elts", [value]))


def with_mark(scope: Scope, mark: ast.expr) -> Scope:
    name = called(mark)
    if name not in _ALWAYS | _SOMETIMES:
        return scope
    named = [keyword.value for keyword in getattr(mark, "keywords", ()) if keyword.arg == "condition"]
    condition = next(iter([*named, *getattr(mark, "args", ())]), None) if name in _SOMETIMES | {"xfail"} else None
    applies = True if condition is None else truth(condition)
    # pytest evaluates a condition that is given as a string.
    if condition is not None and (applies is None or isinstance(getattr(condition, "value", None), str)):
        return replace(scope, guards=scope.guards | {ast.unparse(condition)})
    if applies == (name == "skipUnless"):
        return scope
    return replace(scope, off="expected to fail" if name in ("xfail", "expectedFailure") else "skipped")


def with_skip_calls(scope: Scope, body: list[ast.stmt]) -> Scope:
    has_asserted = False
    for statement in reachable(body):
        if isinstance(statement, ast.Raise) and statement.exc and called(statement.exc) == "SkipTest":
            return replace(scope, off="skipped")
        if isinstance(statement, ast.If) and isinstance(statement.body[0], ast.Return) and not has_asserted:
            scope = replace(scope, guards=scope.guards | {ast.unparse(statement.test)})
        for node in ast.walk(statement):
            if isinstance(node, ast.Call) and _is_skip_call(node):
                if node is getattr(statement, "value", None) and called(node) in _ALWAYS:
                    return replace(scope, off="skipped")
                scope = replace(scope, guards=scope.guards | {ast.unparse(getattr(statement, "test", node))})
        has_asserted = has_asserted or any(assertions([statement]))
    return scope


def _is_skip_call(call: ast.Call) -> bool:
    if called(call) in ("skip", "xfail"):
        return ast.unparse(call.func) in ("skip", "xfail", "pytest.skip", "pytest.xfail")
    return called(call) in ("skipTest", "SkipTest", "importorskip")
