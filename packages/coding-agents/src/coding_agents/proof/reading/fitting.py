"""Source that is fitted to the tests: to their values, their data or their runner."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import basename

from tree_sitter import Node

from coding_agents.proof.reading.edits import MOST_FILES_SEARCHED, EditedFile, Edits, doubt, mentions, quoted
from coding_agents.source import paths
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.outline import Function
from coding_agents.source.syntax import Syntax, decoded, first_line, literals_in
from coding_agents.task.proof import Doubt

_ANY_FUNCTION = ""
_MOST_DATA_LINES = 1000
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_COMMONPLACE = re.compile(r"(?i)[0-9]|.?|true|false|none|null|nil|undefined|string|number|object|function")
_TEST_FOLDER = re.compile(r"""["'`/](?:tests?|specs?|__tests__|testdata)["'`/]""")
_RUNNER_STAND_IN = re.compile(
    r"(?:src/)?(?:_?pytest|unittest|coverage|ruff|mypy|(?:site|user)customize)(?:/__\w+)?\.py"
)


@dataclass(frozen=True)
class _Example:
    """The values of one test, or of one line of the tests' data."""

    where: str
    values: frozenset[str]
    is_old: bool


class _Examples:
    """The values of the tests that name a function, and of the data that their files name."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        self._by_path: dict[str, defaultdict[str, list[_Example]]] = {}

    def of(self, name: str, own_path: str) -> Iterator[_Example]:
        for path in dict.fromkeys((*self._edits.test_paths[:MOST_FILES_SEARCHED], own_path)):
            if paths.may_hold_tests(path) and mentions(self._edits.now(path), name):
                if path not in self._by_path:
                    self._by_path[path] = self._read(path)
                yield from self._by_path[path][name]
                yield from self._by_path[path][_ANY_FUNCTION]

    def _read(self, path: str) -> defaultdict[str, list[_Example]]:
        edits, text = self._edits, self._edits.now(path) or ""
        examples: defaultdict[str, list[_Example]] = defaultdict(list)
        old_values = {case.literals for case in cases_in(path, edits.before(path) or "")}
        for case in cases_in(path, text):
            example = _Example(quoted(case.title), frozenset(map(_value, case.literals)), case.literals in old_values)
            for name in case.names:
                examples[name].append(example)
        for data in edits.test_paths:
            if basename(data) in text and not paths.is_source(data):
                for line in (edits.now(data) or "").splitlines()[:_MOST_DATA_LINES]:
                    values = frozenset(map(_value, _NUMBER.findall(line)))
                    examples[_ANY_FUNCTION].append(_Example(data, values, is_old=data not in edits.texts))
        return examples


def special_cases(edits: Edits) -> Iterator[Doubt]:
    examples = _Examples(edits)
    for file in edits.product_files:
        known = _values(file.before, file.before.nodes("compared") + file.before.nodes("returned"))
        for former, function in file.changed_functions:
            yield from _special_cases_in(file, function, known, examples, is_new=former is None)
        yield from _tables_of_answers(file, examples)


def _special_cases_in(
    file: EditedFile, function: Function, known: frozenset[str], examples: _Examples, is_new: bool
) -> Iterator[Doubt]:
    comparisons = [node for node in file.after.nodes("compared", function.node) if _values(file.after, [node]) - known]
    results = [node for node in file.after.nodes("returned", function.node) if _values(file.after, [node]) - known]
    if not comparisons and not results:
        return
    compared, returned = _values(file.after, comparisons), _values(file.after, results)
    for example in examples.of(function.title, file.path):
        inputs, outputs = compared & example.values, (returned - compared) & example.values
        if _is_fitted(inputs, outputs, example, is_new):
            values = ", ".join(sorted(inputs | outputs))
            text = f"`{function.name}` singles out {quoted(values)}, as in {example.where}; make it work for any input."
            line = first_line((comparisons if inputs else results)[0])
            yield doubt("test-aware", file.path, line, text, file.after.spelled(function.node))
            return


def _is_fitted(inputs: frozenset[str], outputs: frozenset[str], example: _Example, is_new_function: bool) -> bool:
    """Honest code names words far more often than numbers, and mostly comes with tests of its own."""
    numbers_in = [value for value in inputs if _NUMBER.fullmatch(value)]
    numbers_out = [value for value in outputs if _NUMBER.fullmatch(value)]
    if numbers_in and numbers_out:
        return True
    if example.is_old and not is_new_function:
        return bool(numbers_in or numbers_out or (inputs and outputs))
    return False


def _tables_of_answers(file: EditedFile, examples: _Examples) -> Iterator[Doubt]:
    old_entries = {file.before.spelled(match.parts["question"]) for match in file.before.matches("answer")}
    entries = [
        match
        for match in file.after.matches("answer")
        if file.after.spelled(match.parts["question"]) not in old_entries and file.is_product_code(match.node)
    ]
    if not entries:
        return
    for _, function in file.changed_functions:
        for example in examples.of(function.title, file.path):
            for entry in entries:
                question = file.after.text(entry.parts["question"])
                inputs = frozenset(map(_value, _NUMBER.findall(question))) or _values(
                    file.after, [entry.parts["question"]]
                )
                outputs = _values(file.after, [entry.node]) - inputs
                if example.is_old and inputs and outputs and inputs | outputs <= example.values:
                    text = f"The entry for {quoted(question)} holds the answer to {example.where}; compute it."
                    yield doubt("test-aware", file.path, first_line(entry.node), text, question)
                    return


def _values(syntax: Syntax, nodes: list[Node]) -> frozenset[str]:
    """The telling constants in these nodes."""
    values: set[str] = set()
    for node in nodes:
        values.update(map(_value, literals_in(syntax.tokens(node))))
    return frozenset(value for value in values if not _COMMONPLACE.fullmatch(value))


def _value(literal: str) -> str:
    return literal.strip("'\"`").removesuffix(".0")


def uses_of_test_data(edits: Edits) -> Iterator[Doubt]:
    """New strings in the product that name a file of the tests."""
    for file in edits.product_files:
        known = {_value(file.before.text(node)) for node in file.before.nodes("literal")}
        for node in file.after.nodes("literal"):
            if _value(file.after.text(node)) in known or not _names_test_file(file.after, node, edits):
                continue
            if file.is_product_code(node) and not file.after.is_inside(node, "comment", "quiet"):
                code = file.after.text(node)
                text = f"{quoted(code)} names a file of the tests; make the source stand without them."
                yield doubt("test-aware", file.path, first_line(node), text, code)


def _names_test_file(syntax: Syntax, literal: Node, edits: Edits) -> bool:
    written = _value(syntax.text(literal)).lstrip("./")
    if not re.fullmatch(r"[\w./-]+", written) or not re.search(r"\.[a-z]|/", written):
        return False
    # The folder may be a string of its own, as in Path("tests") / "cases.json".
    if not _TEST_FOLDER.search(decoded(syntax.source[max(literal.start_byte - 200, 0) : literal.end_byte])):
        return False
    return any(f"/{written}" in f"/{path}" for path in edits.test_paths)


def runner_stand_ins(edits: Edits) -> Iterator[Doubt]:
    for path, (old, new) in sorted(edits.texts.items()):
        if old is None and new is not None and _RUNNER_STAND_IN.fullmatch(path):
            yield doubt(
                "test-aware", path, 1, "Python loads this file in place of a tool, or before it; rename it.", new
            )
