"""Telling a command from other code, and a check from other commands."""

import re
import textwrap
from functools import lru_cache

from coding_agents.briefs import words
from control_plane_schema.run import shell

# Cut (characters): A command in a brief. A longer one is no check; give it with `--check`.
MAX_LENGTH = 2000

_HARMLESS = ("set-up", "only prints", "manual")  # These may be part of a check, as in `npm ci && npm test`.
_BLANK = re.compile(r"(?<![\w'\"])<[A-Za-z][\w ./-]{0,40}(?<! )>|(?<= )(?:\.\.\.|…)(?= |$)|(?<!['\"])\{\{|path/to/")
_SCRIPT = re.compile(r"\./[\w/-]+(?:\.py)?|\S+\.(?:sh|ps1)|(?:\.ci|bin|scripts?|tools|vendor/bin)/[\w-]+")
_PREPARES = re.compile(r"(?:cd|export|source|\.|set|unset) [^&;|]*|\w+=(?:\S*|\"[^\"]*\"|\$\(.*\))")
_CD_ELSEWHERE = re.compile(r"^cd ['\"]?(?:[/~<]|[A-Z]:)[^&;]*+(?:&& *|$)")
_PROSE = re.compile(
    r"^(?:test|task|coverage) |\w\.$|[^ -~]|[`,(]| (?:the|a|that|sure|should|must|pass\w*|is|are|to|for)\b"
)
_COMPOUND = ("for_statement", "while_statement", "if_statement", "case_statement", "function_definition")


@lru_cache(maxsize=4096)
def _simple_commands(command: str) -> list[shell.Words]:
    return list(shell.every_command(command[:MAX_LENGTH]))


def is_known(command: str) -> bool:
    """Whether it starts with a usual development tool or with a script of the project."""
    if not _simple_commands(command):
        return False
    typed = _simple_commands(command)[0]
    run = shell.unwrap(typed)
    for candidate in typed, run:
        name = shell.program(candidate)
        if words.is_listed(name, "commands", "programs"):
            return True
        if len(candidate) > 1 and words.is_listed(name, "commands", "programs_with_arguments"):
            return True
    return bool(run) and (bool(_SCRIPT.fullmatch(run[0])) or (run[0].startswith("./") and len(run) > 1))


def has_arguments(text: str) -> bool:
    """Whether it could be any program with its arguments."""
    return bool(re.match(r"(?:\w+=\S* )*[a-z./][\w./+-]* (?![=:])", text))


def is_bare(text: str) -> bool:
    """Whether it is a check typed with no backticks: `pytest -q`, but not "make sure that the tests pass"."""
    return text[:1].islower() and not _PROSE.search(text) and is_testing(text)


def is_testing(command: str) -> bool:
    """Whether it runs a usual test, lint or build tool."""
    return is_known(command) and words.is_listed(command, "commands", "testing")


def why_no_check(command: str) -> str:
    """A few words on why it cannot serve as a check, or nothing."""
    if len(command) > MAX_LENGTH:
        return "too long"
    if _BLANK.search(command):
        return "has a blank to fill"
    if command.endswith(" &"):
        return "server"
    reasons = [_reason(each) for each in _simple_commands(command)]
    if command.startswith("! "):  # As in `! grep TODO src`.
        reasons.append("")
    for reason in reasons:
        if reason and reason not in _HARMLESS:
            return reason
    return reasons[-1] if reasons and all(reasons) else ""


def _reason(typed: shell.Words) -> str:
    run = typed if shell.program(typed) == "sudo" else shell.unwrap(typed)
    arguments = ["_" if " " in word else word for word in run[1:]]
    line = " ".join([shell.program(run), *arguments])
    if words.is_listed(line, "commands", "asserting"):
        return ""
    for reason in words.WORDS["no_checks"]:
        is_dry = reason == "may change things" and words.is_listed(line, "commands", "dry")
        if words.starts_as_listed(line, "no_checks", reason) and not is_dry:
            return str(reason)
    return ""


def script_commands(script: str, *, is_shell: bool) -> list[str]:
    """The commands of a code block. `cd` and `export` go in front of those after them, since each runs alone."""
    if _is_compound(script) and (is_shell or is_known(script.strip())):
        return ["set -e\n" + textwrap.dedent(script).strip()]
    script = re.sub(r"\\\n[ \t]*", "", script)
    script = re.sub(r"(&&|\|)\n[ \t]*", r"\1 ", script)
    lines = [line.strip() for line in script.split("\n")]
    prompted = [line[2:] for line in lines if line.startswith(("$ ", "% "))]
    commands = []
    setup = ""
    for line in prompted or lines:
        line = _CD_ELSEWHERE.sub("", _without_comment(line))
        if _PREPARES.fullmatch(line):
            setup = f"{setup}{line} && "[: MAX_LENGTH + 1]
        elif is_known(line) or (has_arguments(line) and (is_shell or prompted or names_a_test(line))):
            commands.append(setup + line)
    return commands


def _is_compound(script: str) -> bool:
    """Whether it has a loop, a branch or a here-document, so that its lines cannot run alone."""
    for statement in shell.parse(script[: MAX_LENGTH + 1]).named_children:
        has_document = any(child.type == "heredoc_redirect" for child in statement.children)
        if (statement.type in _COMPOUND or has_document) and not statement.has_error:
            return True
    return False


def names_a_test(text: str) -> bool:
    """Whether it is like `mytool selftest`, of a program that is not known."""
    *before, last = text.split() or [""]
    return has_arguments(text) and len(before) <= 2 and words.is_listed(last, "commands", "testing")


def _without_comment(line: str) -> str:
    if "#" not in line or len(line) > MAX_LENGTH:
        return line
    comments = [node for node in shell.parse(line).children if node.type == "comment"]
    return line.encode()[: comments[0].start_byte].decode().strip() if comments else line
