"""The tests that one side of a change holds, and which of them the checks would run."""

import re
from collections import Counter
from dataclasses import replace
from fnmatch import fnmatch
from posixpath import basename, dirname

from coding_agents.source import paths
from coding_agents.source.cases import python, whole_file
from coding_agents.source.cases.case import Case
from coding_agents.source.cases.python_bases import inherited_classes
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.scripts.invocations import Invocation
from coding_agents.source.scripts.selection import target
from coding_agents.source.texts import Read, UnreadableError
from coding_agents.source.weakening import pytest_config
from coding_agents.source.weakening.pytest_selection import pytest_runs
from control_plane_schema.run.shell import is_python

_JAVASCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_NAMED_AS_TEST = re.compile(r"(?:^|[/._-])(?:test|spec)\.[cm]?[jt]sx?$|(?:^|/)test[_-][^/]*$")
_FOUND_BY_NODE = re.compile(r"(?:^|/)test/|(?:^|/)test-[^/]*$|(?:^|[/._-])test\.\w+$")


class Collection:
    def __init__(self, changed: list[str], read: Read, calls: list[Invocation]) -> None:
        self._read = read
        self._runs = [call for call in calls if call.runner]
        self._runners = {call.runner for call in self._runs}
        self._scripts = set()  # Those that a check gives straight to an interpreter.
        for call in calls:
            if not call.runner and (call.tool == "node" or is_python(call.tool)) and call.words[1:]:
                self._scripts.add(target(call.folder, call.words[1]))
        self._settings: dict[str, pytest_config.PytestSettings] = {}
        python_tests = [path for path in changed if path.endswith(".py") and paths.may_hold_tests(path)]
        self.inherited = inherited_classes(python_tests, read)

    def cases(self, path: str) -> list[Case]:
        text = self._read(path)
        if text is None:
            return []
        cases = []
        if paths.may_hold_tests(path) or path in self.inherited:
            cases = self._python_cases(path, text) if path.endswith(".py") else cases_in(path, text)
        asserts_as_it_loads = _NAMED_AS_TEST.search(path) and re.search(r"(?m)^assert\b", text)
        if not cases and (path in self._scripts or asserts_as_it_loads):
            return python.read_script(path, text) if path.endswith(".py") else whole_file.read_cases(path, text)
        return _numbered(cases)

    def names_alone(self, path: str) -> list[Case]:
        """What can still be told of a file that does not parse."""
        is_python_test = path.endswith(".py") and paths.may_hold_tests(path)
        return _numbered(python.read_names(path, self._read(path) or "")) if is_python_test else []

    def selects(self, case: Case) -> bool:
        """Whether the checks would run the test, as far as that can be told."""
        if case.is_shared:
            return True
        if _JAVASCRIPT.search(case.path):
            return self._finds_javascript(case.path)
        if not case.path.endswith(".py"):
            return True
        if self._runners == {"unittest"}:
            return any(self._discovers(run, case.path) for run in self._runs)
        folder = self._settings_folder(case.path)
        configured = pytest_config.selection(folder, self._settings[folder])
        selections = [run.selection.over(configured) for run in self._runs if run.runner == "pytest"]
        return any(pytest_runs(selection, case) for selection in selections or [configured])

    def _finds_javascript(self, path: str) -> bool:
        if self._runners & {"jest", "vitest"}:
            return "__tests__/" in path or bool(_NAMED_AS_TEST.search(path))
        if self._runners - {"pytest", "unittest"} == {"node"}:
            is_given_files = any(run.selection.targets for run in self._runs if run.runner == "node")
            return is_given_files or bool(_FOUND_BY_NODE.search(path))
        return True

    def _discovers(self, run: Invocation, path: str) -> bool:
        """unittest finds files by a pattern, and looks only into folders that are packages."""
        patterns = [each.value for each in run.selection.filters if each.option in ("-p", "--pattern")]
        starts = run.selection.targets or {run.folder}
        if any(start == path or f"{start.replace('.', '/')}.py" == path for start in starts):
            return True
        folder = dirname(path)
        while folder and folder not in starts and self._read(f"{folder}/__init__.py") is not None:
            folder = dirname(folder)
        return (folder or ".") in starts and fnmatch(basename(path), patterns[0] if patterns else "test*.py")

    def _python_cases(self, path: str, text: str) -> list[Case]:
        names = pytest_config.DEFAULT_NAMES | self._settings[self._settings_folder(path)]
        naming = python.Naming(
            functions=_prefixes(names["python_functions"]),
            classes=_prefixes(names["python_classes"]),
            unittest_only=self._runners == {"unittest"},
            inherited=self.inherited.get(path, frozenset()),
        )
        cases = list(python.read_cases(path, text, naming))
        if self._collects_file(path, names["python_files"]):
            return cases
        return [case if case.is_shared else replace(case, off="in a file that is not collected") for case in cases]

    def _collects_file(self, path: str, patterns: list[str]) -> bool:
        if path in self._scripts or any(path in run.selection.targets for run in self._runs):
            return True
        if self._runners != {"pytest"}:
            patterns = [*patterns, "test*.py"]
        for pattern in patterns:
            name = f"/{path}" if "/" in pattern else f"/{basename(path)}"
            if fnmatch(name, f"*/{pattern}"):
                return True
        return False

    def _settings_folder(self, path: str) -> str:
        """The nearest folder above a file that configures pytest, or the root."""
        folder = dirname(path)
        if folder not in self._settings:
            try:
                self._settings[folder] = pytest_config.settings(folder, self._read)
            except UnreadableError:
                self._settings[folder] = {}
        return folder if self._settings[folder] or folder == dirname(folder) else self._settings_folder(folder)


def _prefixes(patterns: list[str]) -> tuple[str, ...]:
    return tuple(pattern.partition("*")[0] for pattern in patterns)


def _numbered(cases: list[Case]) -> list[Case]:
    """Tell namesakes apart."""
    seen: Counter[str] = Counter()
    numbered = []
    for case in cases:
        seen[case.name] += 1
        numbered.append(case if seen[case.name] == 1 else replace(case, name=f"{case.name} ({seen[case.name]})"))
    return numbered
