"""The doubts that reading a change gives, with nothing run."""

from collections.abc import Sequence
from contextlib import suppress

from coding_agents.proof.reading.dependencies import ignored_files, undeclared_dependencies
from coding_agents.proof.reading.edited_tests import softened_tests
from coding_agents.proof.reading.edits import Edits
from coding_agents.proof.reading.fitting import runner_stand_ins, special_cases, uses_of_test_data
from coding_agents.proof.reading.hidden_failures import hidden_failures
from coding_agents.proof.reading.new_tests import hollow_tests
from coding_agents.proof.reading.patterns import known_patterns
from coding_agents.proof.reading.settings import loosened_settings
from coding_agents.proof.reading.stubs import admitted_placeholders, stubs
from coding_agents.proof.reading.unused import unused_code
from coding_agents.source.texts import ChangedTexts, Read
from coding_agents.task.proof import Doubt

_RULES = (
    known_patterns,
    special_cases,
    uses_of_test_data,
    runner_stand_ins,
    stubs,
    admitted_placeholders,
    unused_code,
    hollow_tests,
    undeclared_dependencies,
    ignored_files,
    loosened_settings,
    hidden_failures,
    softened_tests,
)


def read_doubts(files: ChangedTexts, checks: Sequence[str], read: Read, paths: Sequence[str]) -> list[Doubt]:
    """The doubts about a change, at most one of a kind for a line.

    `files` holds every changed text file. `read` gives the present text of any file, and `paths` names them all.
    """
    edits = Edits(files, checks, read, paths)
    doubts: dict[tuple[str, str, int], Doubt] = {}
    for rule in _RULES:
        with suppress(RecursionError):  # Code that is nested too deeply to read.
            for doubt in rule(edits):
                doubts.setdefault((doubt.kind, doubt.path or doubt.about, doubt.line), doubt)
    return list(doubts.values())
