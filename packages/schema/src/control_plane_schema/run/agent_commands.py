"""Spots a command line that would start an agent, which no check may do."""

import re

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
_ONLY_PRINTS = {"--version", "-V", "--help", "-h"}
_OPTIONS_WITH_VALUE = {"-c", "--config", "-C", "--cd", "-m", "--model", "-p", "--profile", "--enable", "--disable"}


def launched_agent(command: str) -> str | None:
    """The name of the agent that the command would start."""
    unquoted = re.sub(r"""["'\\]""", "", command)
    if not any(agent in unquoted for agent in _AGENTS):
        return None
    # Imported late: few commands name an agent, and the rest should not pay for the parser.
    from control_plane_schema.run import shell

    for words in shell.every_command(command):
        words = shell.unwrap(_handed_on(shell.unwrap(words)))
        name = shell.program(words)
        agent = _OTHER_NAMES.get(name, name)
        if agent in _AGENTS and _starts_model(agent, words[1:]):
            return agent
    return None


def _handed_on(words: tuple[str, ...]) -> tuple[str, ...]:
    """The command that `find -exec`, `yarn` and their like are given to run, or else the words themselves."""
    if not words:
        return words
    name, arguments = words[0].rpartition("/")[2], words[1:]
    if name == "find" and "-exec" in words:
        return words[words.index("-exec") + 1 :]
    if name == "codex" and "sandbox" in words and "--" in words:
        return words[words.index("--") + 1 :]
    if name in ("yarn", "pnpm") or (name == "node" and arguments and "node_modules/" in arguments[0]):
        return arguments
    located = re.fullmatch(r"(?:\$\(|`)(?:which|command -v) (\S+)[)`]", words[0])
    return (located[1], *arguments) if located else words


def _starts_model(agent: str, arguments: tuple[str, ...]) -> bool:
    if _ONLY_PRINTS.intersection(arguments) or arguments == ("-v",):
        return False
    previous = ""
    for word in arguments:
        if not word.startswith("-") and previous not in _OPTIONS_WITH_VALUE:
            return word not in _AGENTS[agent].split()
        previous = word
    return True
