"""New tests that cannot fail."""

import re
from collections.abc import Iterator

from coding_agents.proof.reading.edits import Edits, doubt, is_benchmark, quoted, unquoted
from coding_agents.source.cases.case import Case
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.languages import language_of
from coding_agents.source.paths import may_hold_tests
from coding_agents.source.weakening.softening import accepts_any_result
from coding_agents.task.proof import Doubt

_SWITCHED_OFF = ("skipped", "expected to fail", "shadowed or removed further down", "never reached")
_REPLACING = {"return_value", "side_effect", "setattr", "mockReturnValue", "mockImplementation", "returns", "method"}
_READING = {"open", "read_text", "readFile", "readFileSync", "ReadFile", "read_to_string", "include_str"}
_CANNOT_ASSERT = re.compile(r"print\w*|log|len|str|int|float|list|dict|range|isinstance")


def hollow_tests(edits: Edits) -> Iterator[Doubt]:
    changed_names, added_names = set(), set()
    for file in edits.product_files:
        for old, function in file.changed_functions:
            changed_names.add(function.title)
            if old is None:
                added_names.add(function.title)
    new = _new_cases(edits)
    never_judged = _never_judged(added_names, new)
    asserting_files = {case.path for case in new if case.assertions}
    for case in new:
        seen = _why_hollow(case, changed_names, stands_alone=case.path not in asserting_files)
        if not seen and _reads_the_source(case, edits):
            seen = "reads the source's text; run the code and assert its result"
        if not seen and accepts_any_result(case) and not never_judged.isdisjoint(case.calls):
            seen = "asserts only that there is a result; assert the expected one"
        if seen:
            text = f"The new test {quoted(case.title)} {seen}."
            code = [case.title, seen, case.body, *sorted(case.literals)]
            yield doubt("unfinished", case.path, case.line, text, "\n".join(code))


def _new_cases(edits: Edits) -> list[Case]:
    """Those with a title and a body that no test of a changed file had."""
    known: set[str] = set()
    present: list[Case] = []
    for path in sorted(edits.texts):
        if may_hold_tests(path) and language_of(path) and not is_benchmark(path):
            present += cases_in(path, edits.now(path) or "")
            for old in cases_in(path, edits.before(path) or ""):
                known.update([old.title, old.body or old.title])
    return [case for case in present if known.isdisjoint([case.title, case.body or case.title])]


def _never_judged(functions: set[str], cases: list[Case]) -> set[str]:
    """The functions of which no test expects more than some result. Emptying that result would be noticed."""
    judged: set[str] = set()
    for case in cases:
        if case.assertions and not accepts_any_result(case):
            judged |= case.calls
    return functions - judged


def _reads_the_source(case: Case, edits: Edits) -> bool:
    """Such a test fails on any other text, so the experiments would take it for one that notices."""
    if case.calls == {"getsource"}:
        return True
    if case.calls.isdisjoint(_READING):
        return False
    named = {unquoted(literal).lstrip("./") for literal in case.literals}
    return any(file.path in named for file in edits.product_files)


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
    names_it = any(unquoted(literal).rpartition(".")[2] == name for literal in case.literals)
    is_asserted_on = any(re.search(rf"\b{re.escape(name)} ?\(", assertion) for assertion in case.assertions)
    return names_it and is_asserted_on and bool(_REPLACING & case.names or "patch" in case.names)
