"""The tests of a Python file, for pytest and unittest."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from coding_agents.source.weakening.cases import Case, Row
from coding_agents.source.weakening.python_skips import Scope, is_switched_off, with_mark, with_skip_calls
from coding_agents.source.weakening.python_syntax import (
    Function,
    assertions,
    assigned,
    called,
    definitions,
    literals,
    parse,
    reachable,
    rebound,
    truth,
    walk_live,
)

_SET_UP = frozenset({"setUp", "setUpClass", "setUpModule", "setup_method", "setup_class", "setup_module"})
_EXITS_WELL = re.compile(r"(?:sys\.)?exit\(0?\)|raise SystemExit(?:\(0?\))?")
_SHARED_CLASS = re.compile(r"Mixin|Base|Common|Abstract")


@dataclass(frozen=True)
class Naming:
    """The prefixes by which the runner finds tests."""

    functions: tuple[str, ...] = ("test",)
    classes: tuple[str, ...] = ("Test",)
    unittest_only: bool = False


def read_tests(path: str, text: str, naming: Naming) -> list[Case]:
    module = parse(text)
    return list(_Module(path, module, naming).tests(module.body, Scope()))


def read_names(path: str, text: str) -> list[Case]:
    """The tests by name alone, for a file whose syntax is broken or newer than this Python."""
    found = re.findall(r"^((?:[ \t]*@.*\n){0,9})[ \t]*(?:async )?def (test\w*)", text, re.MULTILINE)
    return [
        Case(path, name, name, name, calls=frozenset({name}), off="skipped" * bool(re.search(r"\.skip\b", marks)))
        for marks, name in found
    ]


def read_script(path: str, text: str) -> list[Case]:
    """A script that a check runs, as one test."""
    module = parse(text)
    body = list(takewhile(lambda line: not _EXITS_WELL.fullmatch(ast.unparse(line)), reachable(module.body)))
    nodes = [node for statement in body for node in ast.walk(statement)]
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    exits = [text for call in calls if called(call) == "exit" and not _EXITS_WELL.fullmatch(text := ast.unparse(call))]
    names = frozenset(map(called, calls))
    return [
        Case(
            path,
            "",
            path,
            "\n".join(map(ast.unparse, body)),
            (*assertions(body), *exits),
            literals(nodes),
            names,
            names,
        )
    ]


class _Module:
    def __init__(self, path: str, module: ast.Module, naming: Naming) -> None:
        self.path, self.naming = path, naming
        self.constants = assigned(module.body)
        defined = list(definitions(module.body))
        self.helpers = {
            node.name: node
            for node in defined
            if isinstance(node, Function) and not node.name.startswith(naming.functions)
        }
        self.skipping = {name: with_skip_calls(Scope(), node.body).off for name, node in self.helpers.items()}
        self.bases = {called(base) for node in defined if isinstance(node, ast.ClassDef) for base in node.bases}

    def tests(self, body: list[ast.stmt], outer: Scope) -> Iterator[Case]:
        scope = self._enter(body, outer)
        unbound = rebound(body)
        for node in definitions(body):
            inner = replace(scope, names=(*scope.names, node.name), marks=(*scope.marks, *node.decorator_list))
            if unbound.get(node.name, 0) > node.lineno:
                inner = replace(inner, off="shadowed or removed further down")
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

    def _enter(self, body: list[ast.stmt], scope: Scope) -> Scope:
        values = assigned(body)
        if marks := values.get("pytestmark"):
            scope = replace(scope, marks=(*scope.marks, *getattr(marks, "elts", [marks])))
        if "__test__" in values and truth(values["__test__"]) is False and not self.bases & set(scope.names):
            scope = replace(scope, off="not collected (__test__ = False)")
        for node in definitions(body):
            if node.name in _SET_UP or any("autouse=True" in ast.unparse(mark) for mark in node.decorator_list):
                scope = with_skip_calls(scope, node.body)
        return with_skip_calls(scope, [node for node in body if not isinstance(node, Function | ast.ClassDef)])

    def _case(self, node: Function, scope: Scope) -> Case:
        body = [statement for statement in reachable(node.body) if not self._is_stranded(statement, node)]
        marks = [self._resolve(mark) for mark in scope.marks]
        scope = with_skip_calls(scope, body)
        fixtures = [self.helpers[argument.arg] for argument in node.args.args if argument.arg in self.helpers]
        calls = {called(inner) for part in body for inner in ast.walk(part) if isinstance(inner, ast.Call)}
        helpers = [self.helpers[name] for name in sorted(calls) if name in self.helpers]
        for helper in (*fixtures, *helpers):
            scope = replace(scope, off=scope.off or self.skipping[helper.name])
        for mark in marks:
            scope = with_mark(scope, mark)
        if self.naming.unittest_only and len(scope.names) == 1:
            scope = replace(scope, off="outside a TestCase class")
        nodes = [inner for statement in (*body, *node.decorator_list) for inner in walk_live(statement)]
        names = {called(inner) for inner in nodes if isinstance(inner, ast.Name | ast.Attribute)} - {"self"}
        used = [self.constants.get(name) or self.helpers.get(name) for name in sorted(names)]
        nodes += [inner for definition in used if definition for inner in walk_live(definition)]
        return Case(
            self.path,
            "::".join(scope.names),
            node.name,
            body="\n".join(map(ast.unparse, body)),
            assertions=tuple(assertions(body))
            or tuple(a for helper in helpers for a in assertions(reachable(helper.body))),
            literals=literals(nodes),
            names=frozenset(names | {called(inner) for inner in nodes if isinstance(inner, ast.Call)}),
            calls=frozenset(calls),
            rows=self._rows(marks),
            marks=frozenset(map(called, marks)),
            guards=scope.guards,
            off=scope.off,
        )

    def _is_stranded(self, statement: ast.stmt, test: Function) -> bool:
        """Whether this is a test that was indented into another, where nothing calls it."""
        if not isinstance(statement, Function) or not statement.name.startswith("test_") or statement.decorator_list:
            return False
        return all(getattr(node, "id", "") != statement.name for node in ast.walk(test))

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
        return tuple(Row(ast.unparse(row), literals(ast.walk(row))) for row in rows if not is_switched_off(row))


def is_shared(case: Case) -> bool:
    """Whether the test is in a class that others are meant to inherit."""
    return bool(_SHARED_CLASS.search(case.name.rpartition("::")[0]))
