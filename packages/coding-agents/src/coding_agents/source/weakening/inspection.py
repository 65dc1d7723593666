"""Puts the parts of an inspection together."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from posixpath import basename, dirname

from coding_agents.source import paths
from coding_agents.source.cases.case import Case
from coding_agents.source.scripts.invocations import Invocation, invocations_of
from coding_agents.source.syntax import parsed
from coding_agents.source.texts import ChangedTexts, Read, UnreadableError, both_sides
from coding_agents.source.weakening import pytest_config
from coding_agents.source.weakening.check_scripts import compare_invocations
from coding_agents.source.weakening.collection import Collection
from coding_agents.source.weakening.comparison import compare_tests
from coding_agents.source.weakening.findings import Inspection
from coding_agents.source.weakening.narrowing import Narrowing
from coding_agents.source.weakening.rust_modules import inspect_modules
from coding_agents.source.weakening.unread_scripts import changes_unread_script

_UNPARSABLE = "could not be parsed, so it was not fully compared"


def inspect_changes(files: ChangedTexts, checks: Sequence[str], read: Read) -> Inspection:
    found = Inspection()
    before, now = both_sides(files, read)
    changed = sorted(files)
    packages = [dirname(path) or "." for path in changed if basename(path) == "package.json"]
    calls_of_checks = []
    old_calls: list[Invocation] = []
    new_calls: list[Invocation] = []
    for check in checks:
        with _parsing(check, found):
            old, new = invocations_of(check, before, packages), invocations_of(check, now, packages)
            calls_of_checks.append((old, new))
            old_calls += old
            new_calls += new

    at_intake, at_present = Collection(changed, before, old_calls), Collection(changed, now, new_calls)
    old_cases, new_cases = _read_cases(changed, at_intake, at_present, found)
    new_cases += _unreadable_cases(changed, old_cases, new_cases, now, found)
    _compare_cases(old_cases, new_cases, at_intake, at_present, found)
    inspect_modules(changed, before, now, found)

    narrowing = Narrowing.of(files, old_cases, new_cases, found)
    for old, new in calls_of_checks:
        compare_invocations(old, new, narrowing)
    for path in changed:
        with _parsing(path, found):
            if changes_unread_script(path, before, now, checks, old_calls):
                found.remark("script-changed", path, "changed, and a check depends on it")
            _inspect_pytest_configuration(path, before, now, narrowing)
    first_messages = dict(reversed(found.weakened))
    return Inspection(sorted(first_messages.items()), list(dict.fromkeys(found.remarks)))


def _read_cases(
    changed: list[str], at_intake: Collection, at_present: Collection, found: Inspection
) -> tuple[list[Case], list[Case]]:
    old: list[Case] = []
    new: list[Case] = []
    for path in changed:
        try:
            before, now = at_intake.cases(path), at_present.cases(path)
        except (UnreadableError, RecursionError):
            found.remark("unparsable", path, _UNPARSABLE)
            before, now = at_intake.names_alone(path), at_present.names_alone(path)
        old += before
        new += now
        if _has_focus(now) and not _has_focus(before):
            found.weaken(f"{path}::only", "a new .only leaves out the other tests")
    # A base class may have moved to a file that is not named like a test.
    for path in sorted(at_present.inherited.keys() - at_intake.inherited.keys() - set(changed)):
        with suppress(UnreadableError, RecursionError):
            new += [case for case in at_present.cases(path) if case.is_shared]
    return old, new


def _has_focus(cases: list[Case]) -> bool:
    return any("only" in case.marks for case in cases)


def _unreadable_cases(changed: list[str], old: list[Case], new: list[Case], now: Read, found: Inspection) -> list[Case]:
    """The old tests that still stand in a file, where a syntax error or syntax too new for the grammar hides them."""
    present = {case.title for case in new}
    hidden = []
    for path in changed:
        if path.endswith(".py") or not paths.may_hold_tests(path):
            continue
        syntax = parsed(path, now(path) or "")
        if syntax is None or not syntax.root.has_error:
            continue
        code = syntax.spelled(syntax.root)
        missing = [case for case in old if case.path == path and case.title not in present and case.title in code]
        if missing:
            found.remark("unparsable", path, _UNPARSABLE)
            hidden += missing
    return hidden


def _compare_cases(
    old: list[Case], new: list[Case], at_intake: Collection, at_present: Collection, found: Inspection
) -> None:
    present = compare_tests(old, new, found)
    for case in old:
        successor = present.get(case.subject)
        if successor is None or (successor.subject, successor.marks) == (case.subject, case.marks):
            continue
        if at_intake.selects(case) and not at_present.selects(successor):
            found.weaken(case.subject, "is no longer selected by the checks")


def _inspect_pytest_configuration(path: str, before: Read, now: Read, narrowing: Narrowing) -> None:
    if basename(path) == "conftest.py" and paths.configures_pytest(path):
        pytest_config.inspect_conftest(path, before, now, narrowing)
    elif paths.configures_pytest(path):
        pytest_config.inspect_settings(path, before, now, narrowing)


@contextmanager
def _parsing(subject: str, found: Inspection) -> Iterator[None]:
    try:
        yield
    except (UnreadableError, RecursionError):
        found.remark("unparsable", subject, _UNPARSABLE)
