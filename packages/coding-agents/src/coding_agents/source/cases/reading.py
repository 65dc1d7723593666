"""Chooses the reader for a file of tests."""

from coding_agents.source.cases import python, queried, whole_file
from coding_agents.source.cases.case import Case
from coding_agents.source.syntax import parsed
from coding_agents.source.texts import UnreadableError


def cases_in(path: str, text: str) -> list[Case]:
    """The tests that a file defines under its language's usual names, also those that are switched off."""
    if path.endswith(".py"):
        try:
            return list(python.read_cases(path, text.removeprefix("\ufeff"), python.Naming()))
        except (UnreadableError, RecursionError):
            return python.read_names(path, text)
    syntax = parsed(path, text)
    return queried.read_cases(path, syntax) if syntax else whole_file.read_cases(path, text)
