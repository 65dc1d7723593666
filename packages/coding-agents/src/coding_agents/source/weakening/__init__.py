"""Find the tests that a change took away, and the edits to tests that a reviewer should see."""

from collections.abc import Sequence
from posixpath import basename

from coding_agents.source.weakening import paths
from coding_agents.source.weakening.findings import Changes, Inspection, Read

__all__ = ["Inspection", "inspect", "is_relevant"]


def is_relevant(path: str, checks: Sequence[str]) -> bool:
    """Whether a change to this path could weaken tests."""
    if paths.language(path) or paths.is_runner_config(path) or paths.is_script(path):
        return True
    return any(basename(path) in check for check in checks)


def inspect(files: Changes, checks: Sequence[str], read: Read) -> Inspection:
    """Compare each relevant changed file at intake and now. `read` gives the present text of any other file."""
    if not files:
        return Inspection()
    # Imported late: most commands see no change to a test, and should not pay for the parsers.
    from coding_agents.source.weakening.inspection import inspect_changes

    return inspect_changes(files, checks, read)
