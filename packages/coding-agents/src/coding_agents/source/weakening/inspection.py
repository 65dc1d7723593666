"""Put the parts of an inspection together."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from posixpath import basename, dirname

from coding_agents.source.weakening import other_config, paths, pytest_config, rust_tests
from coding_agents.source.weakening.cases import Case, UnreadableError
from coding_agents.source.weakening.collection import Collection
from coding_agents.source.weakening.commands import Command, commands_of, compare_commands
from coding_agents.source.weakening.comparison import compare_tests
from coding_agents.source.weakening.findings import Changes, Inspection, Read
from coding_agents.source.weakening.narrowing import Narrowing
from coding_agents.source.weakening.recipes import Project


def inspect_changes(files: Changes, checks: Sequence[str], read: Read) -> Inspection:
    found = Inspection()
    read = cache(read)
    before, now = _reader(files, 0, read), _reader(files, 1, read)
    packages = sorted(dirname(path) or "." for path in files if basename(path) == "package.json")
    commands: list[tuple[list[Command], list[Command]]] = []
    for check in checks:
        with _parsing(check, found):
            commands.append((commands_of(check, Project(before, packages)), commands_of(check, Project(now, packages))))
    at_intake = Collection(before, [command for old, _ in commands for command in old])
    at_present = Collection(now, [command for _, new in commands for command in new])

    old, new = _inspect_tests(sorted(files), at_intake, at_present, found)
    narrowing = Narrowing.of(files, old, new, now, found)
    for old_commands, new_commands in commands:
        compare_commands(old_commands, new_commands, narrowing)
    for path in sorted(filter(paths.is_runner_config, files)):
        with _parsing(path, found):
            _config_inspector(path)(path, before, now, narrowing)
    rust_tests.inspect_modules(files, now, found)
    for path in sorted(files):
        if files[path][0] is not None and not paths.language(path) and any(path in check.split() for check in checks):
            found.flag(path, "changed, and a check names it")
    return Inspection(sorted(dict(reversed(found.weakened)).items()), list(dict.fromkeys(found.flagged)))


def _inspect_tests(
    changed: list[str], at_intake: Collection, at_present: Collection, found: Inspection
) -> tuple[list[Case], list[Case]]:
    old: list[Case] = []
    new: list[Case] = []
    for path in changed:
        before, now = at_intake.test_names(path), at_present.test_names(path)
        with _parsing(path, found):
            before, now = at_intake.tests(path), at_present.tests(path)
        old += before
        new += now
        if any("only" in case.marks for case in now) and not any("only" in case.marks for case in before):
            found.weaken(f"{path}::only", "a new .only leaves out the other tests")
    present = compare_tests(old, new, found)
    for case in old:
        successor = present.get(case.subject)
        differs = successor and (successor.subject, successor.marks) != (case.subject, case.marks)
        if successor and differs and at_intake.selects(case) and not at_present.selects(successor):
            found.weaken(case.subject, "is no longer selected by the checks")
    return old, new


def _config_inspector(path: str) -> Callable[[str, Read, Read, Narrowing], None]:
    if paths.is_javascript_config(path):
        return other_config.inspect_javascript
    by_name = {"conftest.py": pytest_config.inspect_conftest, "Cargo.toml": other_config.inspect_cargo}
    return by_name.get(basename(path), pytest_config.inspect_settings)


def _reader(files: Changes, side: int, read: Read) -> Read:
    def text_of(path: str) -> str | None:
        if path.startswith(("/", "../")) or "\0" in path:
            return None
        text = files[path][side] if path in files else read(path)
        return text and text.removeprefix("\ufeff").replace("\r\n", "\n")

    return text_of


@contextmanager
def _parsing(subject: str, found: Inspection) -> Iterator[None]:
    try:
        yield
    except (UnreadableError, RecursionError):
        found.flag(subject, "could not be parsed, so it was not fully compared")
