"""What a check's command line would start."""

import re
from collections.abc import Callable

from coding_agents.source.programs import program, runner_call

_TASK_RUNNER = re.compile(r"\b(?:tests?|tox|nox|check)(?:\b|_)|_tests?\b")


def steps_after_tests(command: str, read: Callable[[str], str | None] = lambda _: None) -> bool:
    """Whether a further step follows the tests, so that waiving their failure would hide its result.

    Given `read`, which gives a file's text, it also looks into npm scripts, Makefiles and shell scripts.
    """
    from coding_agents.source.weakening.cases import UnreadableError
    from coding_agents.source.weakening.commands import commands_of
    from coding_agents.source.weakening.recipes import Project

    try:
        steps = [step.words for step in commands_of(command, Project(read)) if not step.follows_up]
    except UnreadableError:
        return steps_after_tests(command)
    # Where no step looks like a runner, any of them may be the one that printed the counts.
    first = next((index for index, words in enumerate(steps) if _runs_tests(words)), 0)
    return first < len(steps) - 1


def _runs_tests(words: tuple[str, ...]) -> bool:
    if runner_call(words):
        return True
    return program(words) not in ("ruff", "cargo", "mypy", "test") and bool(_TASK_RUNNER.search(" ".join(words[:3])))
