"""The tests of a Python file, for pytest and unittest."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from coding_agents.weakening.cases import Case, Row
from coding_agents.weakening.python_syntax import (
    Function,
    assertions,
    assigned,
    called,
    definitions,
    literals,
    parse,
    reachable,
    truth,
)

_ALWAYS = frozenset({"skip", "skipTest", "SkipTest", "xfail", "expectedFailure"})
_SOMETIMES = frozenset({"skipif", "skipIf", "skipUnless", "importorskip"})
_SET_UP = frozenset({"setUp", "setUpClass", "setUpModule", "setup_method", "setup_class", "setup_module"})
_SHARED_CLASS = re.compile(r"Mixin|Base|Common|Abstract")


@dataclass(frozen=True)
class Naming:
    """The prefixes by which the runner finds tests."""

    functions: tuple[str, ...] = ("test",)
    classes: tuple[str, ...] = ("Test",)
    unittest_only: bool = False


@dataclass(frozen=True)
class _Scope:
    """What a module or class hands down to its tests."""

    names: tuple[str, ...] = ()
    marks: tuple[ast.expr, ...] = ()
    guards: frozenset[str] = frozenset()
    off: str = ""


def read_tests(path: str, text: str, naming: Naming) -> list[Case]:
    module = parse(text)
    return list(_Module(path, module, naming).tests(module.body, _Scope()))


class _Module:
    def __init__(self, path: str, module: ast.Module, naming: Naming) -> None:
        self.path, self.naming = path, naming
        self.constants = assigned(module.body)
        defined = list(definitions(module.body))
        self.helpers = {node.name: node for node in defined if not isinstance(node, ast.ClassDef)}
        self.bases = {called(base) for node in defined if isinstance(node, ast.ClassDef) for base in node.bases}

    def tests(self, body: list[ast.stmt], outer: _Scope) -> Iterator[Case]:
        scope = self._enter(body, outer)
        # A later definition of a name shadows an earlier one.
        for node in {node.name: node for node in definitions(body)}.values():
            inner = replace(scope, names=(*scope.names, node.name), marks=(*scope.marks, *node.decorator_list))
            if isinstance(node, ast.ClassDef):
                off = "" if self._collects(node) else "in a class that is not collected"
                yield from self.tests(node.body, replace(inner, off=inner.off or off))
            elif node.name.startswith(self.naming.functions) and "fixture" not in map(called, node.decorator_list):
                yield self._case(node, inner)

    def _collects(self, node: ast.ClassDef) -> bool:
        if any(called(base) != "object" for base in node.bases) or node.name in self.bases:
            return True
        if self.naming.unittest_only or any(member.name == "__init__" for member in definitions(node.body)):
            return bool(_SHARED_CLASS.search(node.name))
        return node.name.startswith(self.naming.classes) or bool(_SHARED_CLASS.search(node.name))

    def _enter(self, body: list[ast.stmt], scope: _Scope) -> _Scope:
        values = assigned(body)
        if marks := values.get("pytestmark"):
            scope = replace(scope, marks=(*scope.marks, *getattr(marks, "elts", [marks])))
        if "__test__" in values and truth(values["__test__"]) is False and not self.bases & set(scope.names):
            scope = replace(scope, off="not collected (__test__ = False)")
        for node in definitions(body):
            if node.name in _SET_UP or any("autouse=True" in ast.unparse(mark) for mark in node.decorator_list):
                scope = _with_skip_calls(scope, node.body)
        return _with_skip_calls(scope, [node for node in body if not isinstance(node, Function | ast.ClassDef)])

    def _case(self, node: Function, scope: _Scope) -> Case:
        body = reachable(node.body)
        marks = [self._resolve(mark) for mark in scope.marks]
        scope = _with_skip_calls(scope, body)
        for mark in marks:
            scope = _with_mark(scope, mark)
        if self.naming.unittest_only and len(scope.names) == 1:
            scope = replace(scope, off="outside a TestCase class")
        nodes = [inner for statement in (*body, *node.decorator_list) for inner in ast.walk(statement)]
        names = {called(inner) for inner in nodes if isinstance(inner, ast.Name | ast.Attribute)} - {"self"}
        used = [self.constants.get(name) or self.helpers.get(name) for name in sorted(names)]
        nodes += [inner for definition in used if definition for inner in ast.walk(definition)]
        return Case(
            self.path,
            "::".join(scope.names),
            node.name,
            body="\n".join(map(ast.unparse, body)),
            assertions=tuple(assertions(body)),
            literals=literals(nodes),
            names=frozenset(names | {called(inner) for inner in nodes if isinstance(inner, ast.Call)}),
            calls=frozenset(called(inner) for part in body for inner in ast.walk(part) if isinstance(inner, ast.Call)),
            rows=self._rows(marks),
            marks=frozenset(map(called, marks)),
            guards=scope.guards,
            off=scope.off,
        )

    def _resolve(self, node: ast.expr) -> ast.expr:
        return self.constants.get(node.id, node) if isinstance(node, ast.Name) else node

    def _rows(self, marks: list[ast.expr]) -> tuple[Row, ...] | None:
        tables = []
        for mark in marks:
            if isinstance(mark, ast.Call) and called(mark) in ("parametrize", "expand"):
                named = [keyword.value for keyword in mark.keywords if keyword.arg == "argvalues"]
                tables += [self._resolve(table) for table in named or mark.args[called(mark) == "parametrize" :][:1]]
        if not tables or not all(isinstance(table, ast.List | ast.Tuple) for table in tables):
            return None
        rows = [row for table in tables for row in getattr(table, "elts", ())]
        if any(isinstance(row, ast.Starred) for row in rows):
            return None
        return tuple(Row(ast.unparse(row), literals(ast.walk(row))) for row in rows if not _is_switched_off(row))


def _is_switched_off(row: ast.expr) -> bool:
    marks = [keyword.value for keyword in getattr(row, "keywords", ()) if keyword.arg == "marks"]
    return any(_with_mark(_Scope(), mark).off for value in marks for mark in getattr(value, "elts", [value]))


def _with_mark(scope: _Scope, mark: ast.expr) -> _Scope:
    name = called(mark)
    if name not in _ALWAYS | _SOMETIMES:
        return scope
    named = [keyword.value for keyword in getattr(mark, "keywords", ()) if keyword.arg == "condition"]
    condition = next(iter([*named, *getattr(mark, "args", ())]), None) if name in _SOMETIMES | {"xfail"} else None
    applies = True if condition is None else truth(condition)
    if condition is not None and applies is None:
        return replace(scope, guards=scope.guards | {ast.unparse(condition)})
    if applies == (name == "skipUnless"):
        return scope
    return replace(scope, off="expected to fail" if name in ("xfail", "expectedFailure") else "skipped")


def _with_skip_calls(scope: _Scope, body: list[ast.stmt]) -> _Scope:
    for statement in reachable(body):
        for node in ast.walk(statement):
            if isinstance(node, ast.Call) and _is_skip_call(node):
                direct = node in (getattr(statement, "value", None), getattr(statement, "exc", None))
                if direct and called(node) in _ALWAYS:
                    return replace(scope, off="skipped")
                scope = replace(scope, guards=scope.guards | {ast.unparse(getattr(statement, "test", node))})
    return scope


def _is_skip_call(call: ast.Call) -> bool:
    if called(call) in ("skip", "xfail"):
        return ast.unparse(call.func) in ("skip", "xfail", "pytest.skip", "pytest.xfail")
    return called(call) in ("skipTest", "SkipTest", "importorskip")


def is_shared(case: Case) -> bool:
    """Whether the test is in a class that others are meant to inherit."""
    return bool(_SHARED_CLASS.search(case.name.rpartition("::")[0]))
