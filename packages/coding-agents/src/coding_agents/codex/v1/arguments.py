"""Reading Codex's command line, and adding to it."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class OptionUse:
    value: str
    end: int  # The index of the argument after it.


def uses(arguments: list[str], long: str, short: str = "") -> Iterator[OptionUse]:
    """Each use of an option, in any of its spellings."""
    for index, word in enumerate(arguments):
        if word == "--":
            return
        if word and word in (long, short) and index + 1 < len(arguments):
            yield OptionUse(arguments[index + 1], index + 2)
        elif word.startswith(f"{long}="):
            yield OptionUse(word.partition("=")[2], index + 1)
        elif short and word.startswith(short) and word != short:
            yield OptionUse(word.removeprefix(short).removeprefix("="), index + 1)


def last_value(arguments: list[str], long: str, short: str = "") -> str | None:
    values = [use.value for use in uses(arguments, long, short)]
    return values[-1] if values else None


def with_option(arguments: list[str], value: str, long: str, short: str = "") -> list[str]:
    """Add an option right after the user's last use of it.

    Codex keeps only the uses that follow the innermost subcommand that has any. Anywhere else, ours or theirs is lost.
    """
    position = max((use.end for use in uses(arguments, long, short)), default=0)
    return [*arguments[:position], long, value, *arguments[position:]]
