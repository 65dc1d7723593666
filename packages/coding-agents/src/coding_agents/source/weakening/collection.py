"""The tests that one side of a change holds, and which of them the checks would run."""

import re
from collections import Counter
from dataclasses import replace
from fnmatch import fnmatch
from posixpath import basename, dirname

from coding_agents.source.shell_syntax import is_python
from coding_agents.source.weakening import (
    go_tests,
    javascript_tests,
    other_tests,
    paths,
    pytest_config,
    python_tests,
    rust_tests,
)
from coding_agents.source.weakening.cases import Case, UnreadableError
from coding_agents.source.weakening.commands import Command
from coding_agents.source.weakening.findings import Read
from coding_agents.source.weakening.selection import pytest_runs, target

_READERS = {
    "javascript": javascript_tests.read_tests,
    "go": go_tests.read_tests,
    "rust": rust_tests.read_tests,
    "other": other_tests.read_tests,
}
_NAMED_AS_TEST = re.compile(r"(?:^|[/._-])(?:test|spec)\.[cm]?[jt]sx?$|(?:^|/)test[_-][^/]*$")
_FOUND_BY_NODE = re.compile(r"(?:^|/)test/|(?:^|/)test-[^/]*$|(?:^|[/._-])test\.\w+$")
_PATTERN = ("-p", "--pattern")


class Collection:
    def __init__(self, read: Read, commands: list[Command]) -> None:
        self._read = read
        self._runs = [command for command in commands if command.runner]
        self._runners = {command.runner for command in self._runs}
        interpreted = [c for c in commands if not c.runner and (c.tool == "node" or is_python(c.tool))]
        self._scripts = {target(c.folder, word) for c in interpreted for word in c.words[1:2]}
        self._settings: dict[str, pytest_config.Settings] = {}

    def tests(self, path: str) -> list[Case]:
        language, text = paths.language(path), self._read(path)
        if text is None:
            return []
        cases = []
        if language:
            cases = self._python_tests(path, text) if language == "python" else _READERS[language](path, text)
        is_script = path in self._scripts or (_NAMED_AS_TEST.search(path) and re.search(r"(?m)^assert\b", text))
        if is_script and not cases:
            return (python_tests.read_script if path.endswith(".py") else other_tests.read_tests)(path, text)
        return _numbered(cases)

    def test_names(self, path: str) -> list[Case]:
        """What can still be told of a file that does not parse."""
        is_python_test = paths.language(path) == "python"
        return _numbered(python_tests.read_names(path, self._read(path) or "")) if is_python_test else []

    def selects(self, case: Case) -> bool:
        """Whether the checks would run the test, as far as that can be told."""
        language = paths.language(case.path)
        if language == "javascript" and self._runners & {"jest", "vitest"}:
            return "__tests__/" in case.path or bool(_NAMED_AS_TEST.search(case.path))
        if language == "javascript" and self._runners - {"pytest", "unittest"} == {"node"}:
            node = [run for run in self._runs if run.runner == "node"]
            return any(run.selection.targets for run in node) or bool(_FOUND_BY_NODE.search(case.path))
        if language != "python":
            return True
        if self._runners == {"unittest"}:
            return any(self._discovers(run, case.path) for run in self._runs)
        folder = self._settings_folder(case.path)
        configured = pytest_config.selection(folder, self._settings[folder])
        selections = [run.selection | configured for run in self._runs if run.runner == "pytest"]
        return any(pytest_runs(selection, case) for selection in selections or [configured])

    def _discovers(self, run: Command, path: str) -> bool:
        """unittest finds files by a pattern, and looks only into folders that are packages."""
        pattern = next((value for option, value in run.selection.filters if option in _PATTERN), "test*.py")
        starts = run.selection.targets or {run.folder}
        if any(start == path or f"{start.replace('.', '/')}.py" == path for start in starts):
            return True
        folder = dirname(path)
        while folder and folder not in starts and self._read(f"{folder}/__init__.py") is not None:
            folder = dirname(folder)
        return (folder or ".") in starts and fnmatch(basename(path), pattern)

    def _python_tests(self, path: str, text: str) -> list[Case]:
        names = pytest_config.DEFAULT_NAMES | self._settings[self._settings_folder(path)]
        functions, classes = (
            tuple(pattern.partition("*")[0] for pattern in names[key]) for key in ("python_functions", "python_classes")
        )
        naming = python_tests.Naming(functions, classes, unittest_only=self._runners == {"unittest"})
        cases = python_tests.read_tests(path, text, naming)
        patterns = [*names["python_files"], *(["test*.py"] if self._runners != {"pytest"} else [])]
        named = path in self._scripts or any(path in run.selection.targets for run in self._runs)
        if named or any(fnmatch(f"/{path}", f"*/{p}") if "/" in p else fnmatch(basename(path), p) for p in patterns):
            return cases
        # Test modules may inherit from a class of any module.
        return [
            case if python_tests.is_shared(case) else replace(case, off="in a file that is not collected")
            for case in cases
        ]

    def _settings_folder(self, path: str) -> str:
        """The nearest folder above a file that configures pytest, or the root."""
        folder = dirname(path)
        if folder not in self._settings:
            try:
                self._settings[folder] = pytest_config.settings(folder, self._read)
            except UnreadableError:
                self._settings[folder] = {}
        return folder if self._settings[folder] or folder == dirname(folder) else self._settings_folder(folder)


def _numbered(cases: list[Case]) -> list[Case]:
    """Tell namesakes apart."""
    seen: Counter[str] = Counter()
    for index, case in enumerate(cases):
        seen[case.name] += 1
        if seen[case.name] > 1:
            cases[index] = replace(case, name=f"{case.name} ({seen[case.name]})")
    return cases
