"""Telling a command from other code, and a check from other commands."""

import re
import textwrap

from coding_agents.briefs import words
from control_plane_schema.run import shell

# Cut (characters): A command in a brief. A longer one is no check; give it with `--check`.
MAX_LENGTH = 2000

_HARMLESS = ("set-up", "only prints", "manual")  # These may be part of a check, as in `npm ci && npm test`.
_BLANK = re.compile(r"(?<![\w'\"])<[A-Za-z][\w ./-]{0,80}(?<! )>|(?<= )(?:\.\.\.|…)(?= |$)|(?<!['\"])\{\{|path/to/")
_SCRIPT = re.compile(r"\./[\w/-]+(?:\.py)?|\S+\.(?:sh|ps1)|(?:\.ci|bin|scripts?|tools|vendor/bin)/[\w-]+")
_WITH_ARGUMENTS = re.compile(r"(?:\w+=\S* )*[a-z./][\w./+-]* (?![=:])")
_PREPARES = re.compile(r"(?:cd|export|source|\.|set|unset) [^&;|]*|\w+=(?:\S*|\"[^\"]*\"|\$\(.*\))")
_CD_ELSEWHERE = re.compile(r"^cd ['\"]?(?:[/~<]|[A-Z]:)[^&;]*+(?:&& *|$)")
_COMMENT = re.compile(r"""(?:^| ++)#(?:[^'"]|\w'\w|'[^']*'|"[^"]*")*+$""")
# The end of a loop or branch, a here-document, or the start of `python -c "…`: such lines cannot run alone.
_COMPOUND = re.compile(
    r"""(?m)(?:^|;)[ \t]*+(?:done|fi|esac|\})[ \t]*$|(?<!<)<<-? ?['"]?[A-Za-z_]| -[ce] (?:"[^"\n]*+|'[^'\n]*+)$"""
)


def is_known(command: str) -> bool:
    """Whether it starts with a usual development tool or with a script of the project."""
    if re.match(r"[\w-]+[<>]=|[A-Z][a-z]+ ", command):  # A shell would take `pytest>=7` or "Test passed" for one.
        return False
    typed = next(iter(shell.every_command(command[:MAX_LENGTH])), ())
    run = shell.unwrap(typed)
    is_script = bool(run and _SCRIPT.fullmatch(run[0]))
    return is_script or any(words.is_listed(_line(each), "commands.programs") for each in (typed, run))


def _line(command: shell.Words) -> str:
    """The program's bare name, with its arguments. Quoted words are kept from reading as options."""
    return " ".join([shell.program(command), *(word.replace(" ", "_") for word in command[1:])])


def may_be_command(text: str) -> bool:
    """Whether it could be any program with its arguments."""
    return bool(_WITH_ARGUMENTS.match(text)) or is_known(text)


def is_testing(command: str) -> bool:
    """Whether it runs a usual test, lint or build tool."""
    return words.is_listed(command, "commands.testing") and is_known(command)


def why_no_check(command: str) -> str:
    """A few words on why it cannot serve as a check, or nothing."""
    if len(command) > MAX_LENGTH:
        return "too long"
    if _BLANK.search(command):
        return "has a blank to fill"
    if command.endswith("\\"):
        return "cut off"
    if command.endswith(" &"):
        return "server"
    reasons = list(map(_reason, shell.every_command(command)))
    for reason in reasons:
        if reason and reason not in _HARMLESS:
            return reason
    if reasons and all(reasons) and not command.startswith("! "):  # `! grep TODO src` is a check.
        return reasons[-1]
    return ""


def _reason(typed: shell.Words) -> str:
    line = _line(typed if shell.program(typed) == "sudo" else shell.unwrap(typed))
    reason = words.key_of(line, "no_checks")
    is_dry = reason.startswith("may ") and words.is_listed(line, "commands.dry")
    return "" if is_dry or words.is_listed(line, "commands.asserting") else reason


def script_commands(script: str, language: str) -> dict[str, str]:
    """The commands of a code block, each with the comment above or beside it.

    `cd` and `export` go in front of those after them, since each runs alone.
    """
    is_shell = words.is_listed(language, "checks.shells")
    if not is_shell and not words.is_listed(language, "checks.maybe_shells"):
        return {}
    if _COMPOUND.search(script) and (is_shell or is_known(script.strip())):
        return {"set -e\n" + textwrap.dedent(script).strip(): ""}
    script = re.sub(r"\\\n[ \t]*", "", script)
    script = re.sub(r"(&&|\|)\n[ \t]*", r"\1 ", script)
    prompted = re.findall(r"^[ \t]*+[$%] (.*)", script, re.MULTILINE)
    commands = {}
    setup = above = ""
    for typed in map(str.strip, prompted or script.split("\n")):
        line = _CD_ELSEWHERE.sub("", _COMMENT.sub("", typed))
        if not typed or typed.startswith("#"):
            above = typed
        elif _PREPARES.fullmatch(line):
            setup = f"{setup}{line} && "[: MAX_LENGTH + 1]
        elif is_known(line) or ((is_shell or prompted) and may_be_command(line)):
            commands[setup + line] = ". ".join([above, *_COMMENT.findall(typed)])
    return commands
