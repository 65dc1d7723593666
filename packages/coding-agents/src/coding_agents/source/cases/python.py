"""The tests of a Python file, for pytest and unittest."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from coding_agents.source.cases.case import Case, Row
from coding_agents.source.cases.python_skips import Context, is_switched_off, with_mark, with_skip_calls
from coding_agents.source.cases.python_syntax import (
    FunctionNode,
    assertions,
    assigned,
    called,
    definitions,
    elements,
    is_assertion,
    is_autouse,
    keyword_value,
    literals,
    parse,
    reachable,
    rebound,
    truth,
    walk_live,
)

_SET_UP = frozenset({"setUp", "setUpClass", "setUpModule", "setup_method", "setup_class", "setup_module"})
_EXITS_WELL = re.compile(r"(?:sys\.)?exit\(0?\)|raise SystemExit(?:\(0?\))?")
_MEANT_TO_BE_INHERITED = re.compile(r"Mixin|Base|Common|Abstract")
_DEFINITION = re.compile(r"^(?P<marks>(?:[ \t]*@.*\n){0,9})[ \t]*(?:async )?def (?P<name>test\w*)", re.MULTILINE)


@dataclass(frozen=True)
class Naming:
    """The names by which the runner finds tests."""

    functions: tuple[str, ...] = ("test",)  # Prefixes.
    classes: tuple[str, ...] = ("Test",)
    unittest_only: bool = False
    inherited: frozenset[str] = frozenset()  # The classes of this file from which tests elsewhere inherit.


@lru_cache(maxsize=64)
def read_cases(path: str, text: str, naming: Naming) -> tuple[Case, ...]:
    module = parse(text)
    return tuple(_Module(path, module, naming).cases(module.body, Context()))


def read_names(path: str, text: str) -> list[Case]:
    """The tests by name alone, for a file whose syntax is broken or newer than this Python."""
    cases = []
    for found in _DEFINITION.finditer(text):
        name = found["name"]
        off = "skipped" if re.search(r"\.skip\b", found["marks"]) else ""
        cases.append(Case(path, name, title=name, body=name, calls=frozenset({name}), off=off))
    return cases


def read_script(path: str, text: str) -> list[Case]:
    """A script that a check runs, as one test."""
    body = []
    for statement in reachable(parse(text).body):
        if _EXITS_WELL.fullmatch(ast.unparse(statement)):
            break
        body.append(statement)
    nodes = list(walk_live(body))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    exits = [ast.unparse(call) for call in calls if called(call) == "exit"]
    failures = [text for text in exits if not _EXITS_WELL.fullmatch(text)]
    names = frozenset(map(called, calls))
    case = Case(
        path,
        name="",
        title=path,
        body="\n".join(map(ast.unparse, body)),
        assertions=(*assertions(body), *failures),
        literals=literals(nodes),
        names=names,
        calls=names,
    )
    return [case]


class _Module:
    def __init__(self, path: str, module: ast.Module, naming: Naming) -> None:
        self.path, self.naming = path, naming
        self.constants = assigned(module.body)
        self.helpers: dict[str, FunctionNode] = {}
        self.bases = set(naming.inherited)
        self.inherited = set(naming.inherited)
        # Backwards, since a class comes after its bases.
        for node in reversed(list(definitions(module.body))):
            if isinstance(node, ast.ClassDef):
                self.bases.update(map(called, node.bases))
                if node.name in self.inherited:
                    self.inherited.update(map(called, node.bases))
            elif not node.name.startswith(naming.functions):
                self.helpers.setdefault(node.name, node)
        self.why_helper_skips = {name: with_skip_calls(Context(), node.body).off for name, node in self.helpers.items()}

    def cases(self, body: list[ast.stmt], outer: Context) -> Iterator[Case]:
        context = self._entered(body, outer)
        last_bound = rebound(body)
        for node in definitions(body):
            inner = replace(context, names=(*context.names, node.name), marks=(*context.marks, *node.decorator_list))
            if last_bound.get(node.name, 0) > node.lineno:
                inner = inner.switched_off("shadowed or removed further down")
            if isinstance(node, ast.ClassDef):
                if not self._collects(node):
                    inner = inner.switched_off("in a class that is not collected")
                yield from self.cases(node.body, inner)
            elif node.name.startswith(self.naming.functions) and "fixture" not in map(called, node.decorator_list):
                yield self._case(node, inner)

    def _collects(self, node: ast.ClassDef) -> bool:
        has_base = any(called(base) != "object" for base in node.bases)
        if has_base or node.name in self.bases or _MEANT_TO_BE_INHERITED.search(node.name):
            return True
        if self.naming.unittest_only or any(member.name == "__init__" for member in definitions(node.body)):
            return False
        return node.name.startswith(self.naming.classes)

    def _entered(self, body: list[ast.stmt], context: Context) -> Context:
        """What holds for the tests in the body of a module or class."""
        values = assigned(body)
        if "pytestmark" in values:
            context = replace(context, marks=(*context.marks, *elements(values["pytestmark"])))
        if "__test__" in values and truth(values["__test__"]) is False and self.bases.isdisjoint(context.names):
            context = context.switched_off("not collected (__test__ = False)")
        for node in definitions(body):
            if node.name in _SET_UP or is_autouse(node):
                context = with_skip_calls(context, node.body)
        statements = [node for node in body if not isinstance(node, FunctionNode | ast.ClassDef)]
        return with_skip_calls(context, statements)

    def _case(self, test: FunctionNode, context: Context) -> Case:
        body = [statement for statement in reachable(test.body) if not _is_stranded(statement, test)]
        marks = [self._resolved(mark) for mark in context.marks]
        in_body = list(walk_live(body))
        calls = _called_names(in_body)
        context = self._skipping(test, with_skip_calls(context, body), marks, calls)
        nodes = [*in_body, *walk_live(test.decorator_list)]
        names = _names(nodes)
        nodes += self._drawn_on(names)
        own_assertions = tuple(assertions(body))
        classes = context.names[:-1]
        return Case(
            self.path,
            name="::".join(context.names),
            title=test.name,
            body="\n".join(map(ast.unparse, body)),
            line=test.lineno,
            assertions=own_assertions or self._assertions_of(calls),
            has_idle_assertion=not own_assertions and any(map(is_assertion, ast.walk(test))),
            literals=literals(nodes),
            names=names | _called_names(nodes),
            calls=calls,
            rows=self._rows(test, marks),
            marks=frozenset(map(called, marks)),
            guards=context.guards,
            off=context.off,
            is_shared=any(name in self.inherited or _MEANT_TO_BE_INHERITED.search(name) for name in classes),
        )

    def _skipping(self, test: FunctionNode, context: Context, marks: list[ast.expr], calls: frozenset[str]) -> Context:
        fixtures = [argument.arg for argument in test.args.args]
        for name in (*fixtures, *sorted(calls)):
            context = context.switched_off(self.why_helper_skips.get(name, ""))
        for mark in marks:
            context = with_mark(context, mark)
        if self.naming.unittest_only and len(context.names) == 1:
            context = context.switched_off("outside a TestCase class")
        return context

    def _drawn_on(self, names: frozenset[str]) -> list[ast.AST]:
        """The nodes of the constants and helpers that have these names."""
        used: list[ast.AST] = []
        for name in names:
            definition = self.constants.get(name) or self.helpers.get(name)
            if definition:
                used.append(definition)
        return list(walk_live(used))

    def _assertions_of(self, calls: frozenset[str]) -> tuple[str, ...]:
        found: list[str] = []
        for name in sorted(calls & self.helpers.keys()):
            found += assertions(reachable(self.helpers[name].body))
        return tuple(found)

    def _resolved(self, node: ast.expr) -> ast.expr:
        return self.constants.get(node.id, node) if isinstance(node, ast.Name) else node

    def _rows(self, test: FunctionNode, marks: list[ast.expr]) -> tuple[Row, ...] | None:
        tables = [self._resolved(table) for table in _parametrized_over(marks)]
        if not all(map(_is_plain_table, tables)):
            return None
        for statement in test.body:
            if isinstance(statement, ast.For) and any(assertions(statement.body)):
                table = self._resolved(assigned(test.body).get(called(statement.iter), statement.iter))
                if _is_plain_table(table):
                    tables.append(table)
        rows = []
        for table in tables:
            rows += [
                Row(ast.unparse(row), literals(ast.walk(row))) for row in elements(table) if not is_switched_off(row)
            ]
        return tuple(rows) if tables else None


def _parametrized_over(marks: list[ast.expr]) -> Iterator[ast.expr]:
    for mark in marks:
        if isinstance(mark, ast.Call) and called(mark) in ("parametrize", "expand"):
            position = 1 if called(mark) == "parametrize" else 0
            table = mark.args[position] if len(mark.args) > position else keyword_value(mark, "argvalues")
            if table:
                yield table


def _is_plain_table(node: ast.expr) -> bool:
    return isinstance(node, ast.List | ast.Tuple) and not any(isinstance(row, ast.Starred) for row in node.elts)


def _names(nodes: Iterable[ast.AST]) -> frozenset[str]:
    return frozenset(called(node) for node in nodes if isinstance(node, ast.Name | ast.Attribute)) - {"self"}


def _called_names(nodes: list[ast.AST]) -> frozenset[str]:
    return frozenset(called(node) for node in nodes if isinstance(node, ast.Call))


def _is_stranded(statement: ast.stmt, test: FunctionNode) -> bool:
    """Whether this is a test that was indented into another, where nothing calls it."""
    if not isinstance(statement, FunctionNode) or not statement.name.startswith("test_") or statement.decorator_list:
        return False
    return statement.name not in _names(ast.walk(test))
