"""The tests of a file, as its language's queries capture them."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from tree_sitter import Node

from coding_agents.source.cases.bodies import Body, read_body, whole_chain
from coding_agents.source.cases.case import Case, Row
from coding_agents.source.cases.tables import Tables, row_of
from coding_agents.source.outline import title_of
from coding_agents.source.syntax import Match, Syntax, ancestors, contains, first_line, literals_in, names_in, spell

_WHY_OFF = {
    "skip": "skipped",
    "expected-failure": "expected to fail",
    "unbuilt": "left out of the build",
    "uncollected": "hidden from the runner",
}
_MARKERS = (*_WHY_OFF, "guard", "only", "expects-failure")
_SETS_UP = re.compile(r"(?i)set_?up|before|init|TestMain")


@dataclass(frozen=True)
class _Declaration:
    node: Node
    title: str
    body: Node | None


def read_cases(path: str, syntax: Syntax) -> list[Case]:
    file = _File(path, syntax)
    return [file.case(declaration) for declaration in file.tests.values()]


class _File:
    """Which test, suite or helper each marker, row and loop of a file belongs to."""

    def __init__(self, path: str, syntax: Syntax) -> None:
        self.path, self.syntax = path, syntax
        self.tests = _declarations(syntax)
        self.tables = Tables(syntax)
        self.suites = {
            whole_chain(syntax, match.node): title_of(syntax, match.parts["name"])
            for match in (*syntax.matches("group"), *syntax.matches("suite"))
        }
        self.helpers = {
            title_of(syntax, match.parts["name"]): match
            for match in syntax.matches("function")
            if match.node not in self.tests
        }
        self.helper_bodies: dict[str, Body] = {}
        self.owned: defaultdict[Node, list[tuple[str, Match]]] = defaultdict(list)
        for kind in (*_MARKERS, "row", "repeat"):
            for match in syntax.matches(kind):
                self.owned[self._owner(match.node)].append((kind, match))

    def case(self, test: _Declaration) -> Case:
        around = [test.node, *ancestors(test.node)]
        titles = [self._title(node) for node in reversed(around) if node in self.suites or node in self.tests]
        body = read_body(self.syntax, test.body)
        helpers = [name for name in sorted(body.calls) if name in self.helpers]
        rows = self._rows(test, around)
        case = Case(
            self.path,
            name=" > ".join(titles),
            title=test.title,
            body=spell(body.tokens),
            line=first_line(test.node),
            assertions=body.assertions or self._assertions_of(helpers),
            has_idle_assertion=body.has_idle_assertion,
            literals=self._literals(test, body, rows),
            names=names_in(body.tokens),
            calls=body.calls,
            rows=rows,
            guards=body.guards,
            off=self._why_never_declared(test),
            is_shared=self.syntax.enclosing(test.node, "function") is not None,
        )
        for owner in (*around, *(self.helpers[name].node for name in helpers)):
            for kind, marker in self.owned.get(owner, ()):
                case = self._marked(case, kind, marker.node, owner)
        return case

    def _title(self, node: Node) -> str:
        return self.tests[node].title if node in self.tests else self.suites[node]

    def _owner(self, marker: Node) -> Node:
        """The innermost row, test, suite or helper that a marker speaks of, or else the file."""
        subject = self.syntax.subject_of(marker) or self.syntax.root
        is_on_item = self.syntax.is_any(marker, "attribute") and not self.syntax.enclosing(subject, "function", "test")
        if is_on_item:  # Such as `#[cfg(unix)] use ...`, which says nothing of the tests beside it.
            return subject
        for node in (subject, *ancestors(subject)):
            if node in self.tests or node in self.suites or self.syntax.is_any(node, "row"):
                return node
            function = self.syntax.match(node, "function")
            if function and not _SETS_UP.match(self.syntax.text(function.parts["name"])):
                return node
        return self.syntax.root

    def _marked(self, case: Case, kind: str, marker: Node, owner: Node) -> Case:
        if kind == "only":
            return replace(case, marks=case.marks | {"only"})
        if kind == "expects-failure":
            expectation = self.syntax.spelled(marker)
            return replace(case, assertions=(*case.assertions, expectation), marks=case.marks | {"expects failure"})
        branch = self.syntax.enclosing(marker, "branch", below=owner) if contains(owner, marker) else None
        if kind == "guard" and branch and self.syntax.is_any(marker, "attribute"):  # It is on one statement there.
            return case
        if kind == "guard":
            return replace(case, guards=case.guards | {self.syntax.spelled(marker) or self.syntax.text(marker)})
        if kind not in _WHY_OFF or (kind == "uncollected" and owner not in self.tests):
            return case
        if branch:
            return replace(case, guards=case.guards | {self.syntax.spelled(branch)})
        return replace(case, off=case.off or _WHY_OFF[kind])

    def _why_never_declared(self, test: _Declaration) -> str:
        if test.body is None:
            return "skipped"
        return "never reached" if self.syntax.enclosing(test.node, "dead") else ""

    def _assertions_of(self, helpers: list[str]) -> tuple[str, ...]:
        assertions: list[str] = []
        for name in helpers:
            if name not in self.helper_bodies:
                self.helper_bodies[name] = read_body(self.syntax, self.helpers[name].parts["body"])
            assertions += self.helper_bodies[name].assertions
        return tuple(assertions)

    def _literals(self, test: _Declaration, body: Body, rows: tuple[Row, ...] | None) -> frozenset[str]:
        """Its own values, and those of the tables that it draws on."""
        literals = set(literals_in(body.tokens))
        used = list(rows or ())
        for name in names_in(body.tokens):
            used += self.tables.rows_named(name, test.node) or ()
        for row in used:
            literals |= row.literals
        return frozenset(literals)

    def _rows(self, test: _Declaration, around: list[Node]) -> tuple[Row, ...] | None:
        """Those of its own attributes, subtests and loops, and of the loops in which it is declared."""
        own = self.owned.get(test.node, [])
        loops = [loop for node in around if (loop := self.syntax.match(node, "repeat"))]
        loops += [match for kind, match in own if kind == "repeat"]
        written = [match for kind, match in own if kind == "row"]
        rows = [self._row(match) for match in written if not self._is_skipped(match.node)]
        has_table = bool(written)
        for loop in loops:
            table = self.tables.rows_over(loop)
            is_in_body = test.body is not None and contains(test.body, loop.node)
            if is_in_body and (table is None or not self.syntax.nodes("assertion", loop.node)):
                continue
            if table is None:
                return None
            rows += table
            has_table = True
        return tuple(rows) if has_table else None

    def _row(self, match: Match) -> Row:
        row = row_of(self.syntax.tokens(match.node))
        return replace(row, text=self.syntax.text(match.parts["name"])) if "name" in match.parts else row

    def _is_skipped(self, row: Node) -> bool:
        skips = [marker.node for kind, marker in self.owned.get(row, ()) if kind == "skip"]
        return any(not self.syntax.enclosing(skip, "branch", below=row) for skip in skips)


def _declarations(syntax: Syntax) -> dict[Node, _Declaration]:
    found = {}
    for match in syntax.matches("test"):
        node = whole_chain(syntax, match.node)
        body = match.parts.get("body") or _callback(syntax, match.parts.get("arguments"))
        title = title_of(syntax, match.parts["name"]) if "name" in match.parts else ""
        found[node] = _Declaration(node, title, body)
    for attribute in syntax.nodes("test-attribute"):
        subject = syntax.subject_of(attribute)
        if subject and not syntax.is_any(subject, "function"):
            subject = syntax.enclosing(subject, "function")
        function = syntax.match(subject, "function") if subject else None
        if function:
            title = title_of(syntax, function.parts["name"])
            found[function.node] = _Declaration(function.node, title, function.parts["body"])
    return found


def _callback(syntax: Syntax, arguments: Node | None) -> Node | None:
    """The body of the function among a test's arguments, or else whatever follows its name."""
    if arguments is None:
        return None
    given = [node for node in arguments.named_children if not syntax.is_any(node, "comment")]
    for argument in given:
        for closure in syntax.matches("closure", argument)[:1]:
            if closure.node.byte_range == argument.byte_range:
                return closure.parts["body"]
    return given[1] if len(given) > 1 else None
