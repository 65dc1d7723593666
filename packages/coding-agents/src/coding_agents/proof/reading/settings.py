"""Lint, type, coverage and CI settings that a change made weaker. The rules are in settings.toml."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

from coding_agents.proof.reading.edits import Edits, doubt, quoted
from coding_agents.source.paths import belongs_to_tests
from coding_agents.source.settings import settings_in
from coding_agents.source.texts import Read
from coding_agents.task.proof import Doubt

# What is left out as a matter of course.
_CUSTOMARY = re.compile(
    r"\b(?:node_modules|dist|build|coverage|docs?|examples?|website|vendor|venv|git|generated|bench\w*"
    r"|TYPE_CHECKING|__main__|NotImplementedError|overload)\b"
)
_STYLE_RULE = re.compile(r"(?:UP|PL[CRW]|INP|RUF|SIM|ANN|COM|[DNIW]|E[1-5])\d+")


@dataclass(frozen=True)
class _Rule:
    tools: str
    key: str
    weaker: Literal["added", "removed", "lower", "higher", "off", "set"]
    values: list[str] = field(default_factory=list)


class _Entry(NamedTuple):
    path: str
    key: str
    value: str

    @property
    def name(self) -> str:
        """The key without its section, which stays the same when settings move to another file."""
        if re.search(r"per[-_]file[-_]ignores", self.key):
            return "per-file-ignores"
        return self.key.rpartition(".")[2].lstrip("-").removeprefix("extend-").removeprefix("cov-").replace("_", "-")


def loosened_settings(edits: Edits) -> Iterator[Doubt]:
    file_pattern, rules = _rules()
    paths = [path for path in sorted(edits.texts) if re.search(file_pattern, path) and not belongs_to_tests(path)]
    old, new = _entries(paths, edits.before), _entries(paths, edits.now)
    if not re.search("ruff|flake8|lint", " ".join(edits.checks)):
        # Leaving out a rule of style matters only where it would get a change past a check.
        new = [entry for entry in new if not ("ignore" in entry.key and _STYLE_RULE.fullmatch(entry.value))]
    for rule in rules:
        for entry, seen in _weakenings(rule, _covered(rule, old), _covered(rule, new)):
            if not _comes_with_a_new_tool(entry, old, new, edits):
                text = f"{quoted(entry.name)} {seen}; put it back, and mend what then fails."
                yield doubt("loosened", entry.path, _line_of(entry, edits), text, f"{entry.key} {seen}")


@cache
def _rules() -> tuple[str, list[_Rule]]:
    table = tomllib.loads((files(__package__) / "settings.toml").read_text("utf-8"))
    return table["files"], [_Rule(**rule) for rule in table["rule"]]


def _entries(paths: list[str], read: Read) -> list[_Entry]:
    entries = []
    for path in paths:
        for key, value in settings_in(path, read(path) or ""):
            entries.append(_Entry(path, key, value))
    return entries


def _covered(rule: _Rule, entries: list[_Entry]) -> list[_Entry]:
    return [each for each in entries if re.search(rule.key, each.key) and re.search(rule.tools, each.path + each.key)]


def _weakenings(rule: _Rule, old: list[_Entry], new: list[_Entry]) -> Iterator[tuple[_Entry, str]]:
    added, removed = _without(new, old), _without(old, new)
    if rule.weaker == "added":
        for entry in added:
            if not _CUSTOMARY.search(entry.value):
                yield entry, f"now has {quoted(entry.value)}"
    elif rule.weaker == "set":
        for entry in added:
            if entry.value in rule.values:
                yield entry, f"is now {entry.value}"
    else:
        for entry in removed:
            successors = [each.value for each in added if each.name == entry.name]
            seen = _loss(rule, entry.value, successors)
            if seen:
                yield entry, seen


def _loss(rule: _Rule, was: str, successors: list[str]) -> str:
    """In a few words, how a setting is weaker now that `successors` stand in the place of `was`. Empty if it is not."""
    if rule.weaker == "removed":
        is_still_selected = "ALL" in successors or was.startswith(tuple(successors))
        if not is_still_selected:
            return f"lost {quoted(was)}"
    elif rule.weaker == "off":
        if was == "true":
            return "is now off"
    elif successors:
        if _is_weaker_bound(rule, _number(was), _number(successors[0])):
            return f"went from {was} to {successors[0]}"
    elif rule.weaker == "lower" and _number(was):
        return f"was {was}, and is gone"
    return ""


def _is_weaker_bound(rule: _Rule, before: float, now: float) -> bool:
    return now < before if rule.weaker == "lower" else now > before


def _without(entries: list[_Entry], others: list[_Entry]) -> list[_Entry]:
    """The entries that have no like among the others, in any file. Those that stand unchanged are paired first."""
    unchanged = Counter(entries) & Counter(others)
    spare = Counter((each.name, each.value) for each in (Counter(others) - unchanged).elements())
    left = []
    for entry in (Counter(entries) - unchanged).elements():
        spare[entry.name, entry.value] -= 1
        if spare[entry.name, entry.value] < 0:
            left.append(entry)
    return left


def _comes_with_a_new_tool(entry: _Entry, old: list[_Entry], new: list[_Entry], edits: Edits) -> bool:
    """Whether the setting is part of taking up a tool or stricter rules, or of giving up a whole file."""
    if edits.now(entry.path) is None:
        return _has_absent_file(new, edits.before)
    added = {(each.name, each.value) for each in _without(new, old)}
    if entry.name == "ignore" and any(name == "select" for name, _ in added):
        return True
    if entry in old and entry.value == "true" and ("strict", "true") in added:  # It includes the single options.
        return True
    old_text = edits.before(entry.path)
    if old_text is not None:
        plugin, slash, _ = entry.name.partition("/")
        return bool(slash) and plugin not in old_text
    words = re.findall(r"[a-z]{4,}|cov", " ".join(edits.checks))
    is_checked = any(word in entry.path + entry.key for word in words)
    return _has_absent_file(old, edits.now) or not is_checked


def _has_absent_file(entries: list[_Entry], other_side: Read) -> bool:
    return any(other_side(entry.path) is None for entry in entries)


def _number(value: str) -> float:
    digits = re.match(r"\d+(?:\.\d+)?", value)
    return float(digits[0]) if digits else 0


def _line_of(entry: _Entry, edits: Edits) -> int:
    """The first new line that names the setting or its value."""
    old_lines = set((edits.before(entry.path) or "").splitlines())
    for number, line in enumerate((edits.now(entry.path) or "").splitlines(), 1):
        if line not in old_lines and (entry.name in line.replace("_", "-") or entry.value in line):
            return number
    return 1
