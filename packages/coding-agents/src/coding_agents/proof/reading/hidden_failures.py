"""Checks whose failure is hidden, and steps of CI that no longer count."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from coding_agents.proof.reading.edits import Edits, doubt, quoted
from coding_agents.source.scripts.invocations import Invocation, invocations_of
from coding_agents.source.settings import settings_in
from coding_agents.source.texts import Read, UnreadableError, no_file
from coding_agents.task.proof import Doubt

_CI_FILE = re.compile(r"^\.github/workflows/[^/]+\.ya?ml$|^\.gitlab-ci\.yml$|^\.circleci/config\.yml$")
_NAMED_AS_CHECK = re.compile(r"\b(?:tests?|lint|check|verify|typecheck|tox|nox|coverage)\b")


def hidden_failures(edits: Edits) -> Iterator[Doubt]:
    for check in edits.checks:
        for call in _verifying(check):
            if call.is_masked or "--exit-zero" in call.words:
                text = f"The check {quoted(check)} passes even if {call.tool} fails; amend it so that it fails too."
                yield doubt("loosened", "", 1, text, check)
    yield from _weakened_steps(edits)


def _verifying(script: str) -> list[Invocation]:
    with suppress(UnreadableError, RecursionError):
        calls = invocations_of(script, no_file)
        return [call for call in calls if call.verifies or _NAMED_AS_CHECK.search(" ".join(call.words[:3]))]
    return []


def _weakened_steps(edits: Edits) -> Iterator[Doubt]:
    paths = sorted(filter(_CI_FILE.search, edits.texts))
    old, new = _steps(paths, edits.before), _steps(paths, edits.now)
    running_now = _commands(new)
    counting_now = {call.words for _, call in new if not call.is_masked}
    # A new step may have taken over the work of one that is gone.
    is_rearranged = bool(counting_now - _commands(old))
    for path, call in old:
        if call.is_masked or call.words in counting_now:
            continue
        command = " ".join(call.words)
        if call.words in running_now:
            yield doubt("loosened", path, 1, f"CI now passes even if {quoted(command)} fails; let it fail.", command)
        elif not is_rearranged and _is_gone(call, edits):
            yield doubt("loosened", path, 1, f"CI no longer runs {quoted(command)}; put that step back.", command)


def _steps(paths: Iterable[str], read: Read) -> list[tuple[str, Invocation]]:
    """What these files of CI run in order to verify something, each after its file."""
    steps = []
    for path in paths:
        for key, value in settings_in(path, read(path) or ""):
            if key.endswith(("run", "script", "command")):
                steps += [(path, call) for call in _verifying(value) if call.tool not in ("test", "pip", "git")]
    return steps


def _commands(steps: list[tuple[str, Invocation]]) -> set[tuple[str, ...]]:
    return {call.words for _, call in steps}


def _is_gone(call: Invocation, edits: Edits) -> bool:
    """Whether the tool is neither run by another file of CI, nor newly named in another changed file."""
    unchanged = set(filter(_CI_FILE.search, edits.every_path)) - edits.texts.keys()
    if call.words in _commands(_steps(unchanged, edits.now)):
        return False
    return not any((new or "").count(call.tool) > (old or "").count(call.tool) for old, new in edits.texts.values())
