"""What the configuration of JavaScript runners and of cargo tells them to run."""

import re
from posixpath import basename, dirname

from coding_agents.source.weakening.findings import Read
from coding_agents.source.weakening.narrowing import Narrowing
from coding_agents.source.weakening.selection import Selection, target
from coding_agents.source.weakening.tokens import Item, flatten, inside, is_string, places, render, tokenize, word

_EXCLUDING = re.compile(r"(?:test|module)PathIgnorePatterns|exclude|ignore|testIgnore|testNamePattern|f?grep")
_INCLUDING = frozenset({"testMatch", "include", "roots", "spec", "files"})
_NOT_ABOUT_SELECTION = frozenset({"coverage", "typecheck", "deps", "benchmark", "optimizeDeps", "build"})
_CARGO_SWITCH = re.compile(r"^(test|autotests|doctest) *= *false", re.MULTILINE)


def inspect_javascript(path: str, before: Read, now: Read, narrowing: Narrowing) -> None:
    old, new = _runner_part(path, before(path)), _runner_part(path, now(path))
    if render(old) == render(new):
        return
    narrowing.found.flag(path, "test runner settings changed")
    # A new file may only take over the settings of a deleted one.
    for other in narrowing.deleted if not old else ():
        if dirname(other) == dirname(path) and basename(other).split(".")[0] == basename(path).split(".")[0]:
            old = _runner_part(other, before(other))
    old = old or _runner_part("package.json", before(target(dirname(path), "package.json")))
    narrowing.judge(path, _selection(old, dirname(path)), _selection(new, dirname(path)))


def _runner_part(path: str, text: str | None) -> list[Item]:
    items = tokenize(text or "", "javascript")
    if basename(path) == "package.json":
        top = inside(items, 0)
        return [top[index] for index in range(len(top)) if _key(top, index) in ("jest", "mocha", "ava")]
    if basename(path).startswith("vite."):
        return [level[index] for level, index in places(items) if _key(level, index) == "test"]
    return items


def _key(items: list[Item], index: int) -> str:
    """The key whose value begins at an index."""
    return word(items, index - 2).strip('"') if word(items, index - 1) == ":" else ""


def _selection(config: list[Item], folder: str) -> Selection:
    targets, filters = set(), set()
    for items, index in places(config, lambda items, index: _key(items, index) not in _NOT_ABOUT_SELECTION):
        key = _key(items, index)
        if key in _INCLUDING or _EXCLUDING.fullmatch(key):
            for value in (token[1:-1] for token in flatten(items[index : index + 1]) if is_string(token)):
                if key in _INCLUDING and not value.startswith("!"):
                    targets.add(target(folder, value))
                else:
                    filters.add((key, value))
    return Selection(frozenset(targets), frozenset(filters))


def inspect_cargo(path: str, before: Read, now: Read, narrowing: Narrowing) -> None:
    old, new = before(path), now(path) or ""
    if old is None:
        return
    # A new binary or example often comes with `test = false`.
    same_targets = old.count("[[") == new.count("[[")
    for switch in sorted(set(_CARGO_SWITCH.findall(new)) - set(_CARGO_SWITCH.findall(old))):
        if same_targets:
            narrowing.found.weaken(f"{path}::{switch}", "was turned off")
        else:
            narrowing.found.flag(path, f"now has {switch} = false")
