"""The scripts behind a check whose form is not interpreted. Any change to one is worth a look."""

import re
import tomllib
from collections.abc import Sequence
from posixpath import basename

from coding_agents.source import paths
from coding_agents.source.scripts.invocations import Invocation
from coding_agents.source.scripts.selection import target
from coding_agents.source.texts import Read, UnreadableError

_FILES_OF_TOOL = {
    "just": r"\.?[Jj]ustfile",
    "tox": r"tox\.(?:ini|toml)",
    "nox": r"noxfile\.py",
    "rake": r"Rakefile",
    "task": r"Taskfile\.ya?ml",
    "rspec": r"\.rspec",
    "phpunit": r"phpunit\.xml.*",
    "pest": r"phpunit\.xml.*",
}
_TABLES_IN_PYPROJECT = {
    "hatch": "tool.hatch.envs",
    "pdm": "tool.pdm.scripts",
    "pixi": "tool.pixi.tasks",
    "poe": "tool.poe",
    "rye": "tool.rye.scripts",
    "task": "tool.taskipy",
    "tox": "tool.tox",
}


def changes_unread_script(path: str, before: Read, now: Read, checks: Sequence[str], calls: list[Invocation]) -> bool:
    if basename(path) == "pyproject.toml":
        return _changes_tasks_in_pyproject(checks, before(path) or "", now(path) or "")
    return _is_unread_script(path, calls) and before(path) != now(path)


def _is_unread_script(path: str, calls: list[Invocation]) -> bool:
    """Whether a check's tool takes its orders from this file, in a form that is not interpreted."""
    for call in calls:
        if re.fullmatch(_FILES_OF_TOOL.get(call.tool, ""), basename(path)):
            return True
        is_named = any(target(call.folder, word) == path for word in call.words[:2])
        if is_named and not call.verifies and not paths.may_hold_tests(path):
            return True
    return False


def _changes_tasks_in_pyproject(checks: Sequence[str], old: str, new: str) -> bool:
    """Whether the table changed in which a task runner that a check uses finds its commands."""
    words = set(re.findall(r"\w+", " ".join(checks)))
    for program, keys in _TABLES_IN_PYPROJECT.items():
        if program in words and _table(old, keys) != _table(new, keys):
            return True
    return False


def _table(text: str, keys: str) -> object:
    try:
        table = tomllib.loads(text)
        for key in keys.split("."):
            table = table.get(key, {})
    except (ValueError, AttributeError) as error:
        raise UnreadableError from error
    return table
