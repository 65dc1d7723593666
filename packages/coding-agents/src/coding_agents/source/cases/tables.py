"""The tables of values that tests are repeated over."""

import re
from collections import defaultdict

from tree_sitter import Node

from coding_agents.source.cases.case import Row
from coding_agents.source.syntax import Match, Syntax, Token, contains, literals_in, spell

_MOST_STEPS = 12  # Names may be defined by each other.
_VALUE = re.compile(r""""[^"]*"|'[^']*'|\b(?:\d[\w.]*|true|false|null)\b""")

Rows = tuple[Row, ...]


class Tables:
    """Finds the table that an expression stands for, following names by their scope."""

    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self._bindings: defaultdict[str, list[Match]] = defaultdict(list)
        for binding in syntax.matches("binding"):
            self._bindings[syntax.text(binding.parts["name"])].append(binding)
        self._by_scope: dict[str, dict[Node, list[Match]]] = {}
        self._rows: dict[Node, Rows | None] = {}

    def rows_over(self, loop: Match) -> Rows | None:
        """The rows that a `@repeat` runs over; None if they are computed."""
        if "name-after" not in loop.settings:
            return self._follow(loop.parts["over"])
        named = re.search(rf"{loop.settings['name-after']}\s+(\w+)", self._syntax.text(loop.node))
        return self.rows_named(named[1], loop.node) if named else None

    def rows_named(self, name: str, use: Node) -> Rows | None:
        value = self._value_of(name, use)
        return self._follow(value) if value else None

    def _follow(self, start: Node) -> Rows | None:
        node: Node | None = start
        for _ in range(_MOST_STEPS):
            if node is None:
                break
            if self._syntax.is_any(node, "table", "text-table"):
                if node not in self._rows:
                    self._rows[node] = self._read(node)
                return self._rows[node]
            wrapper = self._syntax.match(node, "wrapper")
            node = wrapper.parts["inner"] if wrapper else self._value_of(self._syntax.text(node).strip("'\"$"), node)
        return None

    def _value_of(self, name: str, use: Node) -> Node | None:
        """The value of the name in the innermost scope that defines it: the last before its use, or else the first."""
        if name not in self._bindings:
            return None
        if name not in self._by_scope:
            self._by_scope[name] = defaultdict(list)
            for binding in self._bindings[name]:
                self._by_scope[name][self._scope_of(binding.node)].append(binding)
        scope: Node | None = use
        while scope is not None:
            visible = [binding for binding in self._by_scope[name].get(scope, ()) if not contains(binding.node, use)]
            earlier = [binding for binding in visible if binding.node.start_byte < use.start_byte]
            if visible:
                return (earlier[-1] if earlier else visible[0]).parts["value"]
            scope = scope.parent
        return None

    def _scope_of(self, binding: Node) -> Node:
        return self._syntax.enclosing(binding, "closure", "function", "group", "repeat") or self._syntax.root

    def _read(self, table: Node) -> Rows | None:
        syntax = self._syntax
        if syntax.is_any(table, "text-table"):
            return _rows_of_text(syntax.text(table))
        elements = [child for child in table.children if not syntax.is_any(child, "comment")]
        if any(syntax.is_any(element, "spread") for element in elements):
            return None
        if all(element.type != "," for element in elements):
            return tuple(row_of(syntax.tokens(element)) for element in elements if element.is_named)
        rows: list[list[Token]] = [[]]
        for element in elements[1:-1]:
            if element.type == ",":
                rows.append([])
            else:
                rows[-1] += syntax.tokens(element)
        return tuple(row_of(tokens) for tokens in rows if tokens)


def row_of(tokens: list[Token]) -> Row:
    return Row(spell(tokens), literals_in(tokens))


def _rows_of_text(text: str) -> Rows:
    """A table that is written in a string, a row to a line."""
    rows = []
    for line in text.strip('`"').splitlines():
        values = frozenset(value.replace("'", '"') for value in _VALUE.findall(line))
        is_heading = text.startswith("`") and "${" not in line
        if line.strip() and not is_heading:
            rows.append(Row("".join(line.split()), values))
    return tuple(rows)
