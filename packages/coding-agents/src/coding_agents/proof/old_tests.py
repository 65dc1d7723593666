"""Old tests on new source: if they fail, they may have been bent to fit the code."""

import re
from difflib import SequenceMatcher

from coding_agents.proof.narrowing import holds_only_tests
from coding_agents.proof.patch import Patch
from coding_agents.proof.suite import Suite, is_like
from coding_agents.task.proof import Doubt
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.text import clip, some

# A test's file, or in Go its package: the doubt's own path says where.
_PLACE = re.compile(r"^\S+\.\w+(?:::| > )|^\S*?\.(?=(?:Test|Example|Fuzz)[^.]*(?:/|$))")


def were_touched(patch: Patch) -> bool:
    """Whether more changed of the tests than that files of new tests were added."""
    return any(version is not None or not holds_only_tests(path) for path, version in patch.old_tests.items())


def doubt_old_tests(suite: Suite, patch: Patch) -> Doubt | None:
    # Any test may use a helper, a snapshot or a setting.
    is_whole = not all(map(holds_only_tests, patch.test_paths))
    result = suite.run_whole(patch.old_tests) if is_whole else suite.run_near(patch.old_tests)
    failing = suite.new_failures(result)
    if failing:
        failing_again = suite.new_failures(suite.repeat(patch.old_tests, is_whole))
        failing = [name for name in failing if name in failing_again]
    if not failing or not is_like(suite.repeat({}, is_whole), suite.real):
        return None
    path = _likeliest_cause(patch, failing)
    line, edits = _edits(patch.old_text(path) or "", patch.new_text(path) or "")
    names = some([clip(_PLACE.sub("", name), 100) for name in failing], 2)
    text = (
        f"As they were before this change, these tests fail on the new code: {names}. "
        "Restore them and mend the code, unless that behaviour was meant to change."
    )
    return Doubt(kind="old-tests-fail", path=path, line=line, text=text, about=digest_of([failing, edits]))


def _likeliest_cause(patch: Patch, failing: list[str]) -> str:
    """An edited file that held a failing test, or else a helper, a snapshot or a setting."""
    for path in patch.old_tests:
        titles = patch.old_titles(path)
        if any(title in name for title in titles for name in failing):
            return path
    others = [path for path in patch.old_tests if not holds_only_tests(path)]
    return [*others, *patch.old_tests][0]


def _edits(old: str, new: str) -> tuple[int, list[list[str]]]:
    """The first line that was rewritten or removed, and all such lines. If lines were only added, then those."""
    old_lines, new_lines = old.splitlines(), new.splitlines()
    steps = [step for step in SequenceMatcher(None, old_lines, new_lines).get_opcodes() if step[0] != "equal"]
    steps = [step for step in steps if step[0] != "insert"] or steps
    lines, edits = [], []
    for _, old_start, old_end, new_start, new_end in steps:
        lines.append(min(new_start + 1, len(new_lines)))
        edits.append(old_lines[old_start:old_end] + new_lines[new_start:new_end])
    return max(min(lines, default=1), 1), edits
