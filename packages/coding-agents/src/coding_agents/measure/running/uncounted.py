"""Tells a check that should have counted tests, and did not, from one that has none to count."""

import re
from collections.abc import Iterable
from pathlib import Path

from coding_agents.measure.runners import invocations_in, runners_in
from coding_agents.source.scripts.invocations import Invocation
from control_plane_schema.documents.contract import Run
from control_plane_schema.run.shell import is_python
from control_plane_schema.tree.texts import text_on_disk

_TEST_DEFINITION = re.compile(r"^[ \t]*(?:async )?def test", re.MULTILINE)
_RUNS_SOMETHING = re.compile(r"^(?:if|for|try|with|assert|raise)\b|^(?!sys\.path\.)[\w.]+\(", re.MULTILINE)
_SESSION_BEGAN = re.compile(r"\n=+ test session starts =+\n|\nrunning \d+ tests?\n")


def why_counts_were_due(root: Path, command: str, output: str, earlier: Iterable[Run]) -> str:
    """Empty for a check that is not known to run tests, such as a linter."""
    if any(run.command == command and run.counts for run in earlier):
        return "printed no summary of its tests, though it did before"
    if _SESSION_BEGAN.search(output) and "[100%]" not in output:  # As when the code under test exits with status 0.
        return "ended before the summary of its tests"
    runners = runners_in(root, command)
    if runners:
        return f"starts {runners[0].runner}, but shows no test that ran"
    for call in invocations_in(root, command):
        if "--if-present" in call.words and "test" in call.words:
            return "shows no test that ran, and passes where there is no such script"
        if _only_defines_tests(root, call):
            return f"only defines the tests of {call.words[1]}, and starts no runner"
    return ""


def _only_defines_tests(root: Path, call: Invocation) -> bool:
    """As `python test_cart.py` does, where the file is written for pytest or lacks `unittest.main()`."""
    if not is_python(call.tool) or len(call.words) != 2 or call.place.is_conditional:
        return False
    text = text_on_disk(root / call.folder, call.words[1]) or ""
    return bool(_TEST_DEFINITION.search(text)) and not _RUNS_SOMETHING.search(text)
