"""Put the parts of an inspection together."""

from collections.abc import Sequence

from coding_agents.weakening import paths, python_tests
from coding_agents.weakening.cases import Case, UnreadableError
from coding_agents.weakening.comparison import compare_tests
from coding_agents.weakening.findings import Changes, Inspection, Read


def inspect_changes(files: Changes, checks: Sequence[str], read: Read) -> Inspection:
    found = Inspection()
    old: list[Case] = []
    new: list[Case] = []
    for path, texts in files.items():
        if paths.language(path) == "python":
            try:
                before, now = (python_tests.read_tests(path, text or "", python_tests.Naming()) for text in texts)
            except UnreadableError:
                found.flag(path, "could not be parsed")
                continue
            old += before
            new += now
    compare_tests(old, new, found)
    return found
