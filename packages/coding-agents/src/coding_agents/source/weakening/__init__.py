"""Finds the tests that a change took away, and the edits to tests that are worth a look."""

from collections.abc import Sequence
from posixpath import basename

from coding_agents.source import paths
from coding_agents.source.texts import ChangedTexts, Read
from coding_agents.source.weakening.findings import Inspection

__all__ = ["Inspection", "inspect", "is_relevant"]


def is_relevant(path: str, checks: Sequence[str]) -> bool:
    """Whether a change to this path could weaken tests."""
    if paths.may_hold_tests(path) or paths.configures_tests(path) or paths.is_script(path):
        return True
    return any(basename(path) in check for check in checks)


def inspect(files: ChangedTexts, checks: Sequence[str], read: Read) -> Inspection:
    """Compare each relevant changed file at intake and now. `read` gives the present text of any other file."""
    if not files:
        return Inspection()
    # Imported late: most commands see no change to a test, and should not pay for the parsers.
    from coding_agents.source.weakening.inspection import inspect_changes

    return inspect_changes(files, checks, read)
