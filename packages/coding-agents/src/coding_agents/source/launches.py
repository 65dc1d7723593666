"""What a check's command line would start."""

import re
from collections.abc import Callable

from coding_agents.source.programs import program, runner_call
from coding_agents.source.shell_syntax import parse, unwrap

# Each agent's subcommands that start no model.
_AGENTS = {
    "codex": "help login logout mcp plugin completion sandbox debug features apply execpolicy doctor app-server update",
    "claude": "mcp plugin config doctor update install auth setup-token agents",
    "gemini": "mcp extensions",
    "opencode": "auth models upgrade",
    "cursor-agent": "login logout status",
    "aider": "",
}
_OTHER_NAMES = {"codex-v1": "codex", "claude-code": "claude", "gemini-cli": "gemini", "aider-chat": "aider"}
_ONLY_PRINTS = frozenset({"--version", "-V", "--help", "-h"})
_OPTIONS_WITH_VALUE = frozenset(
    {"-c", "--config", "-C", "--cd", "-m", "--model", "-p", "--profile", "--enable", "--disable"}
)
_TASK_RUNNER = re.compile(r"\b(?:tests?|tox|nox|check)(?:\b|_)|_tests?\b")


def launched_agent(command: str) -> str | None:
    """The name of the agent that the command would start."""
    return next(filter(None, (_agent(unwrap(step.words)) for step in parse(command))), None)


def _agent(words: tuple[str, ...]) -> str | None:
    name = program(words)
    if name == "find" and "-exec" in words:
        words = unwrap(words[words.index("-exec") + 1 :])
    elif name == "codex" and "sandbox" in words and "--" in words:
        words = unwrap(words[words.index("--") + 1 :])
    elif name in ("yarn", "pnpm") or (name == "node" and "node_modules/" in "".join(words[1:2])):
        words = words[1:]
    elif located := re.fullmatch(r"\$\((?:which|command -v) (\S+)\)", words[0] if words else ""):
        words = (located[1], *words[1:])
    agent = _OTHER_NAMES.get(program(words), program(words))
    arguments = words[1:]
    if agent not in _AGENTS or _ONLY_PRINTS.intersection(arguments) or arguments == ("-v",):
        return None
    return None if _subcommand(arguments) in _AGENTS[agent].split() else agent


def _subcommand(arguments: tuple[str, ...]) -> str:
    for previous, word in zip(("", *arguments), arguments, strict=False):
        if not word.startswith("-") and previous not in _OPTIONS_WITH_VALUE:
            return word
    return ""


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
