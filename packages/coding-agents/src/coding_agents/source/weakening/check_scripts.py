"""Whether a change hollowed out the scripts behind a check."""

from coding_agents.source.scripts.invocations import Invocation
from coding_agents.source.scripts.programs import is_linter
from coding_agents.source.scripts.selection import Selection, together
from coding_agents.source.weakening.findings import Inspection
from coding_agents.source.weakening.narrowing import Narrowing

_LONGEST_QUOTE = 120


def compare_invocations(old: list[Invocation], new: list[Invocation], narrowing: Narrowing) -> None:
    # A script that is gone leaves only the words that called it.
    new = [call for call in new if call.trail or call in old]
    for call in old:
        if call.trail:
            _judge(call, old, new, narrowing)


def _judge(call: Invocation, old: list[Invocation], new: list[Invocation], narrowing: Narrowing) -> None:
    script, same_tool = call.trail[-1], _of_tool(call, new)
    unchanged = [each for each in same_tool if each.words == call.words]
    heirs = unchanged or _added(old, same_tool)
    if not heirs:
        _judge_dropped(call, old, new, narrowing.found)
        return
    is_newly_masked = not call.is_masked and all(heir.is_masked for heir in heirs)
    if is_newly_masked and (call.verifies or len(old) == 1):
        narrowing.found.weaken(script, f"now passes even if {call.tool} fails")
    elif call.runner and not unchanged:
        narrowing.judge(script, call.selection, together([heir.selection for heir in heirs]))


def _judge_dropped(call: Invocation, old: list[Invocation], new: list[Invocation], found: Inspection) -> None:
    script, message = call.trail[-1], f"no longer runs `{_quoted(call)}`"
    if not new or (call.verifies and not _is_replaced(call, old, new)):
        found.weaken(script, message)
    elif not _has_a_successor(call, _added(old, new), _of_tool(call, new)):
        found.remark("step-dropped", script, message)


def _of_tool(call: Invocation, among: list[Invocation]) -> list[Invocation]:
    return [each for each in among if each.tool == call.tool]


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
    added, same_tool = _added(old, new), _of_tool(call, new)
    if not call.runner:
        return bool(added or same_tool)
    if any(each.selection == Selection() and each.folder == call.folder for each in same_tool):
        return True
    old_tools = {each.tool for each in old}
    return any(each.tool not in old_tools and not is_linter(each.words) for each in added)
