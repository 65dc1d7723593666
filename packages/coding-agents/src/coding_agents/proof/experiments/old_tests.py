"""Old tests on new source: if they fail, they may have been bent to fit the code."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from coding_agents.proof.patch import Patch
from coding_agents.proof.running.narrowing import holds_only_tests
from coding_agents.proof.running.suite import Suite, is_like
from coding_agents.task.proof import Doubt
from control_plane_schema.documents.base import short_digest_of
from control_plane_schema.documents.text import clip, some

# A test's file, or in Go its package: the doubt's own path says where.
_PLACE = re.compile(r"^\S+\.\w+(?:::| > )|^\S*?\.(?=(?:Test|Example|Fuzz)[^.]*(?:/|$))")


class _Edit(NamedTuple):
    line: int
    texts: list[str]  # The old lines, then the new.


def were_touched(patch: Patch) -> bool:
    """Whether the tests changed in any other way than by gaining new test files."""
    return any(version is not None or not holds_only_tests(path) for path, version in patch.old_tests.items())


def doubt_old_tests(suite: Suite, patch: Patch, failed_before: bool) -> Doubt | None:
    # Any test may use a helper, a snapshot or a setting, and the one that failed before may be far from the change.
    is_whole = failed_before or not all(map(holds_only_tests, patch.test_paths))
    failing = _steady_failures(suite, patch, is_whole)
    if not failing or not is_like(suite.repeat({}, is_whole), suite.real):
        return None
    path = _likeliest_cause(patch, failing)
    edits = _edits(patch.old_text(path) or "", patch.new_text(path) or "")
    line = 1
    if edits:
        line = max(edits[0].line, 1)
    names = some([clip(_PLACE.sub("", name), 100) for name in failing], 2)
    text = (
        f"As they were before this change, these tests fail on the new code: {names}. "
        "Restore them and mend the code, unless that behaviour was meant to change."
    )
    parts = [*failing, *(edit.texts for edit in edits)]
    about = " ".join(short_digest_of([path, part]) for part in parts)
    return Doubt(kind="old-tests-fail", path=path, line=line, text=text, about=about)


def _steady_failures(suite: Suite, patch: Patch, is_whole: bool) -> list[str]:
    """The old tests that fail twice in a row."""
    run = suite.run_whole if is_whole else suite.run_near
    failing = suite.new_failures(run(patch.old_tests))
    if not failing:
        return []
    failing_again = suite.new_failures(suite.repeat(patch.old_tests, is_whole))
    return [name for name in failing if name in failing_again]


def _likeliest_cause(patch: Patch, failing: list[str]) -> str:
    """An edited file that held a failing test, or else a helper, a snapshot or a setting."""
    names = "\n".join(failing)
    for path in patch.old_tests:
        if any(title in names for title in patch.old_titles(path)):
            return path
    for path in patch.old_tests:
        if not holds_only_tests(path):
            return path
    return next(iter(patch.old_tests))


def _edits(old: str, new: str) -> list[_Edit]:
    """Where lines were rewritten or removed. If there is no such place, then where they were added."""
    old_lines, new_lines = old.splitlines(), new.splitlines()
    rewrites, additions = [], []
    for operation, old_start, old_end, new_start, new_end in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        edit = _Edit(min(new_start + 1, len(new_lines)), old_lines[old_start:old_end] + new_lines[new_start:new_end])
        if operation == "insert":
            additions.append(edit)
        elif operation != "equal":
            rewrites.append(edit)
    return rewrites or additions
