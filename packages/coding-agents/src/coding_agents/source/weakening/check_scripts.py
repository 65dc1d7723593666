"""Whether a change hollowed out the scripts behind a check."""

import re
import tomllib
from collections.abc import Sequence
from posixpath import basename

from coding_agents.source import paths
from coding_agents.source.scripts.invocations import Invocation
from coding_agents.source.scripts.programs import is_linter
from coding_agents.source.scripts.selection import Selection, target, together
from coding_agents.source.texts import UnreadableError
from coding_agents.source.weakening.narrowing import Narrowing

_LONGEST_QUOTE = 120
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


def compare_invocations(old: list[Invocation], new: list[Invocation], narrowing: Narrowing) -> None:
    # A script that is gone leaves only the words that called it.
    new = [call for call in new if call.trail or call in old]
    for call in old:
        if call.trail:
            _judge(call, old, new, narrowing)


def _judge(call: Invocation, old: list[Invocation], new: list[Invocation], narrowing: Narrowing) -> None:
    found, script = narrowing.found, call.trail[-1]
    old_words = {each.words for each in old}
    same_tool = [each for each in new if each.tool == call.tool]
    unchanged = [each for each in same_tool if each.words == call.words]
    heirs = unchanged or [each for each in same_tool if each.words not in old_words]
    if not heirs:
        message = f"no longer runs `{_quoted(call)}`"
        if not new or (call.verifies and not _is_replaced(call, old, new)):
            found.weaken(script, message)
        elif not _has_a_successor(call, _added(old, new), same_tool):
            found.remark("step-dropped", script, message)
        return
    is_newly_masked = not call.is_masked and all(heir.is_masked for heir in heirs)
    if is_newly_masked and (call.verifies or len(old) == 1):
        found.weaken(script, f"now passes even if {call.tool} fails")
    elif call.runner and not unchanged:
        narrowing.judge(script, call.selection, together([heir.selection for heir in heirs]))


def _quoted(call: Invocation) -> str:
    return " ".join(call.words)[:_LONGEST_QUOTE]


def _added(old: list[Invocation], new: list[Invocation]) -> list[Invocation]:
    old_words = {each.words for each in old}
    return [each for each in new if each.words not in old_words]


def _has_a_successor(call: Invocation, added: list[Invocation], same_tool: list[Invocation]) -> bool:
    """Whether another step may do the work of one that is gone. Only a known tool does that of a known tool."""
    if call.verifies:
        return bool(same_tool) or any(each.verifies for each in added)
    return bool(added)


def _is_replaced(call: Invocation, old: list[Invocation], new: list[Invocation]) -> bool:
    added = _added(old, new)
    same_tool = [each for each in new if each.tool == call.tool]
    if not call.runner:
        return bool(added or same_tool)
    if any(each.selection == Selection() and each.folder == call.folder for each in same_tool):
        return True
    old_tools = {each.tool for each in old}
    return any(each.tool not in old_tools and not is_linter(each.words) for each in added)


def is_unread_script(path: str, calls: list[Invocation]) -> bool:
    """Whether a check's tool takes its orders from this file, in a form that is not interpreted."""
    for call in calls:
        if re.fullmatch(_FILES_OF_TOOL.get(call.tool, ""), basename(path)):
            return True
        is_named = any(target(call.folder, word) == path for word in call.words[:2])
        if is_named and not call.verifies and not paths.may_hold_tests(path):
            return True
    return False


def changes_tasks_in_pyproject(checks: Sequence[str], old: str, new: str) -> bool:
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
