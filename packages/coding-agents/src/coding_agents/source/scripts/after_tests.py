"""Whether a check goes on after its tests."""

import re

from coding_agents.source.scripts.invocations import invocations_of
from coding_agents.source.texts import Read, UnreadableError, no_file

_NAMED_AS_TESTS = re.compile(r"\b(?:tests?|tox|nox|check)(?:\b|_)|_tests?\b")
_NO_TESTS_DESPITE_THEIR_NAME = ("ruff", "cargo", "mypy", "test")


def steps_after_tests(command: str, read: Read) -> bool:
    """Whether a further step follows the tests, so that waiving their failure would hide its result.

    It also looks into npm scripts, Makefiles and shell scripts.
    """
    try:
        steps = [step for step in invocations_of(command, read) if not step.place.follows_up]
    except UnreadableError:
        return steps_after_tests(command, no_file)
    except RecursionError:
        return True
    for index, step in enumerate(steps):
        is_named_so = step.tool not in _NO_TESTS_DESPITE_THEIR_NAME and _NAMED_AS_TESTS.search(" ".join(step.words[:3]))
        if step.runner or is_named_so:
            return index < len(steps) - 1
    # Where no step looks like a runner, any of them may be the one that printed the counts.
    return len(steps) > 1
