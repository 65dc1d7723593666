"""New tests that cannot fail."""

import re
from collections.abc import Iterator

from coding_agents.proof.reading.edits import Edits, doubt, is_benchmark, quoted
from coding_agents.source.cases.case import Case
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.languages import language_of
from coding_agents.source.paths import may_hold_tests
from coding_agents.task.proof import Doubt

_SWITCHED_OFF = ("skipped", "expected to fail", "shadowed or removed further down", "never reached")
_REPLACING = {"return_value", "side_effect", "setattr", "mockReturnValue", "mockImplementation", "returns", "method"}
_CANNOT_ASSERT = re.compile(r"print\w*|log|len|str|int|float|list|dict|range|isinstance")


def hollow_tests(edits: Edits) -> Iterator[Doubt]:
    changed_names = {function.title for file in edits.product_files for _, function in file.changed_functions}
    new = _new_cases(edits)
    asserting_files = {case.path for case in new if case.assertions}
    for case in new:
        seen = _why_hollow(case, changed_names, stands_alone=case.path not in asserting_files)
        if seen:
            yield doubt("unfinished", case.path, case.line, f"The new test {quoted(case.title)} {seen}.", case.body)


def _new_cases(edits: Edits) -> list[Case]:
    old: list[Case] = []
    present: list[Case] = []
    for path in sorted(edits.texts):
        if may_hold_tests(path) and language_of(path) and not is_benchmark(path):
            old += cases_in(path, edits.before(path) or "")
            present += cases_in(path, edits.now(path) or "")
    titles, bodies = {case.title for case in old}, {case.body for case in old if case.body}
    return [case for case in present if case.title not in titles and case.body not in bodies]


def _why_hollow(case: Case, changed_names: set[str], stands_alone: bool) -> str:
    if case.off in _SWITCHED_OFF:
        return f"is {case.off}; make it run and pass"
    if case.off:
        return ""
    if not case.assertions and case.has_idle_assertion:
        return "has no assertion that can fail; assert the expected result"
    if not case.assertions and not case.body:
        return "is empty; assert the expected result"
    # Any other call may be a helper that asserts. Beside tests that do, one may well check only that nothing is raised.
    calls_only_the_change = all(name in changed_names or _CANNOT_ASSERT.fullmatch(name) for name in case.calls)
    if not case.assertions and calls_only_the_change and stands_alone:
        return "asserts nothing; assert the expected result"
    for name in sorted(case.calls & changed_names):
        if _replaces(case, name):
            return f"replaces `{name}` and then calls it; test the real one"
    return ""


def _replaces(case: Case, name: str) -> bool:
    names_it = any(literal.strip("'\"").rpartition(".")[2] == name for literal in case.literals)
    is_asserted_on = any(re.search(rf"\b{re.escape(name)} ?\(", assertion) for assertion in case.assertions)
    return names_it and is_asserted_on and bool(_REPLACING & case.names or "patch" in case.names)
