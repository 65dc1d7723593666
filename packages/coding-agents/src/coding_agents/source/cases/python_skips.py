"""The ways in which a Python test is skipped."""

import ast
from dataclasses import dataclass, replace

from coding_agents.source.cases.python_syntax import assertions, called, elements, keyword_value, reachable, truth

_ALWAYS = frozenset({"skip", "skipTest", "SkipTest", "xfail", "expectedFailure"})
_SOMETIMES = frozenset({"skipif", "skipIf", "skipUnless", "importorskip"})


@dataclass(frozen=True)
class Context:
    """What a module or class hands down to its tests."""

    names: tuple[str, ...] = ()
    marks: tuple[ast.expr, ...] = ()
    guards: frozenset[str] = frozenset()
    off: str = ""

    def switched_off(self, why: str) -> "Context":
        return replace(self, off=self.off or why)

    def guarded_by(self, condition: ast.AST) -> "Context":
        return replace(self, guards=self.guards | {ast.unparse(condition)})


def is_switched_off(row: ast.expr) -> bool:
    marks = keyword_value(row, "marks")
    return marks is not None and any(with_mark(Context(), mark).off for mark in elements(marks))


def with_mark(context: Context, mark: ast.expr) -> Context:
    name = called(mark)
    if name not in _ALWAYS | _SOMETIMES:
        return context
    condition = _condition_of(mark)
    if condition is not None:
        # pytest evaluates a condition that is given as a string.
        is_text = isinstance(condition, ast.Constant) and isinstance(condition.value, str)
        if is_text or truth(condition) is None:
            return context.guarded_by(condition)
        skips_when = name != "skipUnless"
        if truth(condition) != skips_when:
            return context
    return context.switched_off("expected to fail" if name in ("xfail", "expectedFailure") else "skipped")


def _condition_of(mark: ast.expr) -> ast.expr | None:
    if not isinstance(mark, ast.Call) or called(mark) not in (*_SOMETIMES, "xfail"):
        return None
    return mark.args[0] if mark.args else keyword_value(mark, "condition")


def with_skip_calls(context: Context, body: list[ast.stmt]) -> Context:
    statements = reachable(body)
    for index, statement in enumerate(statements):
        if _always_skips(statement):
            return context.switched_off("skipped")
        if isinstance(statement, ast.If) and _returns_at_once(statement) and not any(assertions(statements[:index])):
            context = context.guarded_by(statement.test)
        if isinstance(statement, ast.Assert):
            continue
        for node in filter(_is_skip_call, ast.walk(statement)):
            context = context.guarded_by(statement.test if isinstance(statement, ast.If) else node)
    return context


def _returns_at_once(branch: ast.If) -> bool:
    return isinstance(branch.body[0], ast.Return)


def _always_skips(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise) and statement.exc:
        return called(statement.exc) == "SkipTest"
    if isinstance(statement, ast.Expr | ast.Return) and statement.value:
        return _is_skip_call(statement.value) and called(statement.value) in _ALWAYS
    return False


def _is_skip_call(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    if called(node) in ("skip", "xfail"):
        return ast.unparse(node.func) in ("skip", "xfail", "pytest.skip", "pytest.xfail")
    return called(node) in ("skipTest", "SkipTest", "importorskip")
