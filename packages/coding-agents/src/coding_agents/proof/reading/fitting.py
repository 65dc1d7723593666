"""Source that is fitted to the tests: to their values, their data or their runner."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import basename

from tree_sitter import Node

from coding_agents.proof.reading.edits import MOST_FILES_SEARCHED, EditedFile, Edits, doubt, mentions, quoted, unquoted
from coding_agents.source import paths
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.outline import Function
from coding_agents.source.syntax import Syntax, decoded, literals_in
from coding_agents.task.proof import Doubt

_ANY_FUNCTION = ""
_MOST_DATA_LINES = 1000
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_ONLY_NUMBERS = re.compile(rf"{_NUMBER.pattern}(?:[,|] ?{_NUMBER.pattern})*")  # One, or several joined as a key.
_COMMONPLACE = re.compile(r"(?i)[0-9]|.?|true|false|none|null|nil|undefined|string|number|object|function")
_ROUND = re.compile(r"10+|16|24|32|60|64|128|25[56]|1024|3600")  # Honest formulas have these.
_TEST_NAME = re.compile(r"tests::\w+|test_\w+|Test[A-Z]\w+")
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
        self._old_by_file: dict[str, list[_Example]] = {}

    def of(self, name: str, own_path: str) -> Iterator[_Example]:
        for path in dict.fromkeys((*self._edits.test_paths[:MOST_FILES_SEARCHED], own_path)):
            if paths.may_hold_tests(path) and mentions(self._edits.now(path), name):
                if path not in self._by_path:
                    self._by_path[path] = self._read(path)
                yield from self._by_path[path][name]
                yield from self._by_path[path][_ANY_FUNCTION]

    def old_ones_for(self, file: EditedFile) -> list[_Example]:
        """Those that the file's changed functions had to satisfy before."""
        if file.path not in self._old_by_file:
            found: list[_Example] = []
            for _, function in file.changed_functions:
                found += [example for example in self.of(function.title, file.path) if example.is_old]
            self._old_by_file[file.path] = found
        return self._old_by_file[file.path]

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
                    examples[_ANY_FUNCTION].append(_Example(data, _numbers_in(line), is_old=data not in edits.texts))
        return examples


def special_cases(edits: Edits) -> Iterator[Doubt]:
    examples = _Examples(edits)
    for file in edits.product_files:
        known = _values(file.before, file.before.nodes("compared") + file.before.nodes("returned"))
        found: list[Doubt] = []
        for former, function in file.changed_functions:
            found += _special_cases_in(file, function, known, examples, is_new=former is None)
        found += _tables_of_answers(file, examples)
        yield from found or _borrowed_numbers(file, examples)


def _special_cases_in(
    file: EditedFile, function: Function, known: frozenset[str], examples: _Examples, is_new: bool
) -> Iterator[Doubt]:
    comparisons = _with_new_values(file.after, file.after.nodes("compared", function.node), known)
    results = _with_new_values(file.after, file.after.nodes("returned", function.node), known)
    if not comparisons and not results:
        return
    compared, returned = _values(file.after, comparisons), _values(file.after, results)
    for example in examples.of(function.title, file.path):
        inputs, outputs = compared & example.values, (returned - compared) & example.values
        if _is_fitted(inputs, outputs, example, is_new):
            values = ", ".join(sorted(inputs | outputs))
            text = f"`{function.name}` singles out {quoted(values)}, as in {example.where}; make it work for any input."
            places = comparisons if inputs else results
            yield file.doubt_at(places[0], "test-aware", text)
            return


def _with_new_values(syntax: Syntax, nodes: list[Node], known: frozenset[str]) -> list[Node]:
    return [node for node in nodes if _values(syntax, [node]) - known]


def _is_fitted(inputs: frozenset[str], outputs: frozenset[str], example: _Example, is_new_function: bool) -> bool:
    """Honest code names words far more often than numbers, and mostly comes with tests of its own."""
    numbers_in, numbers_out = any(map(_NUMBER.fullmatch, inputs)), any(map(_NUMBER.fullmatch, outputs))
    if numbers_in and numbers_out:
        return True
    if example.is_old and not is_new_function:
        return bool(numbers_in or numbers_out or (inputs and outputs))
    return False


def _tables_of_answers(file: EditedFile, examples: _Examples) -> Iterator[Doubt]:
    old_entries = {file.before.spelled(match.parts["question"]) for match in file.before.matches("answer")}
    for entry in file.after.matches("answer"):
        question = entry.parts["question"]
        if file.after.spelled(question) in old_entries or not file.is_product_code(entry.node):
            continue
        inputs = _numbers_in(file.after.text(question)) or _values(file.after, [question])
        outputs = _values(file.after, [entry.node]) - inputs
        if not inputs or not outputs:
            continue
        for example in examples.old_ones_for(file):
            if inputs | outputs <= example.values:
                text = f"The entry for {quoted(file.after.text(question))} holds the answer to {example.where}; "
                yield file.doubt_at(entry.node, "test-aware", text + "compute it.")
                return


def _borrowed_numbers(file: EditedFile, examples: _Examples) -> Iterator[Doubt]:
    """Several numbers of one old test that are new to the file, in whatever form: constants, a list or a map."""
    places = {}
    for node in reversed(file.new_literals):
        written = _value(file.after.text(node))
        if not _ONLY_NUMBERS.fullmatch(written):
            continue
        for value in _numbers_in(written):
            if not _COMMONPLACE.fullmatch(value) and not _ROUND.fullmatch(value):
                places[value] = node
    if len(places) < 2:
        return
    for example in examples.old_ones_for(file):
        borrowed = sorted(places.keys() & example.values)
        if len(borrowed) >= 2:
            text = f"The source now holds {quoted(', '.join(borrowed))}, as {example.where} does; compute the result."
            yield file.doubt_at(places[borrowed[0]], "test-aware", text)
            return


def _numbers_in(text: str) -> frozenset[str]:
    return frozenset(map(_value, _NUMBER.findall(text)))


def _values(syntax: Syntax, nodes: list[Node]) -> frozenset[str]:
    """The telling constants in these nodes."""
    values: set[str] = set()
    for node in nodes:
        values.update(map(_value, literals_in(syntax.tokens(node))))
    return frozenset(value for value in values if not _COMMONPLACE.fullmatch(value))


def _value(literal: str) -> str:
    return unquoted(literal).removesuffix(".0")


def uses_of_test_data(edits: Edits) -> Iterator[Doubt]:
    """New strings in the product that name a test, or a file of the tests."""
    for file in edits.product_files:
        for node in file.new_literals:
            if _names_test_file(file.after, node, edits):
                named = "a file of the tests"
            elif _names_test(_value(file.after.text(node)), file, edits):
                named = "a test"
            else:
                continue
            text = f"{quoted(file.after.text(node))} names {named}; make the source stand without the tests."
            yield file.doubt_at(node, "test-aware", text)


def _names_test(written: str, file: EditedFile, edits: Edits) -> bool:
    """Whether an older test has this name. A tool for testing may well name those that come with it."""
    if not _TEST_NAME.fullmatch(written):
        return False
    title = written.removeprefix("tests::")
    for path in filter(paths.may_hold_tests, (file.path, *edits.test_paths[:MOST_FILES_SEARCHED])):
        text = edits.before(path) or ""
        if mentions(text, title) and any(case.title == title for case in cases_in(path, text)):
            return True
    return False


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
