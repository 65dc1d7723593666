"""Sizes, counts and times, from the constants that are marked for the manual.

A mark is a comment directly above the constant, such as `# Limit (bytes): A brief.` It begins with a kind from
`_KINDS`, and its unit is optional. Several constants on one line, or the values of a dict, have a mark each.
"""

import ast
import re
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from generators.markdown import table
from generators.source import OutOfStep, modules

_KINDS = {
    "Limit": ("Refused", "Past one of these, a command refuses at once and names the limit."),
    "Cut": ("Cut short", "Past one of these, the command goes on with less."),
    "Fixed": ("Other numbers", "These decide how long something may take, or how much is tried."),
}
_MARK = re.compile(rf"^# ({'|'.join(_KINDS)})(?: \((bytes|seconds|characters)\))?: (.+)$", re.MULTILINE)
_PLUGINS = {"coding_agents": "Coding Agents", "agentic_runner": "Agentic Runner"}
_LARGER_UNITS = {
    "bytes": {"GiB": 1 << 30, "MiB": 1 << 20, "MB": 1_000_000},
    "seconds": {"days": 24 * 3600, "hours": 3600, "minutes": 60},
}


class Marked(NamedTuple):
    kind: str
    what: str
    amount: str
    plugin: str


def page() -> Iterator[str]:
    yield "# Sizes, counts and times"
    yield (
        "The [plan file](plan-file.md) has limits of its own. The number and size of a repository's files, and the "
        "number of closed tasks and jobs, have none. [Limits](../limits.md) says what the tools cannot see."
    )
    constants = []
    for module, text in modules().items():
        if _MARK.search(text):
            constants += _marked_in(module, text)
    for kind, (heading, introduction) in _KINDS.items():
        rows = [(each.what, each.amount, each.plugin) for each in constants if each.kind == kind]
        yield f"## {heading}"
        yield introduction
        yield table(["What", "Value", "In"], rows)


def _marked_in(module: str, text: str) -> list[Marked]:
    plugin = _PLUGINS.get(module.partition(".")[0], "Both")
    lines = text.splitlines()
    constants = []
    for statement in ast.parse(text).body:
        marks = _marks_ending(lines[: statement.lineno - 1])
        if not marks or not isinstance(statement, ast.Assign):
            continue
        numbers = _numbers(module, statement)
        if len(numbers) != len(marks):
            raise OutOfStep(f"{module}, line {statement.lineno}: {len(marks)} marks for {len(numbers)} values.")
        for mark, number in zip(marks, numbers, strict=True):
            kind, unit, what = mark.groups("")
            constants.append(Marked(kind, what, _amount(number, unit), plugin))
    if len(constants) != len(_MARK.findall(text)):
        raise OutOfStep(f"In {module}, a comment such as `# Limit: ...` does not stand directly above a constant.")
    return constants


def _marks_ending(lines: list[str]) -> list[re.Match[str]]:
    marks = []
    for line in reversed(lines):
        mark = _MARK.fullmatch(line)
        if not mark:
            break
        marks.insert(0, mark)
    return marks


def _numbers(module: str, assignment: ast.Assign) -> list[float]:
    numbers = []
    for node in ast.walk(assignment.targets[0]):
        if not isinstance(node, ast.Name):
            continue
        value = getattr(import_module(module), node.id)
        if isinstance(value, dict):
            numbers += value.values()
        else:
            numbers.append(value)
    return numbers


def _amount(number: float, unit: str) -> str:
    for larger, size in _LARGER_UNITS.get(unit, {}).items():
        if number % size == 0:
            number, unit = number // size, larger
            break
    if number == 1:
        unit = unit.removesuffix("s")
    return f"{number:,} {unit}".strip()
