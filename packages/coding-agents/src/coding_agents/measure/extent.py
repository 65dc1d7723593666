"""Counts a change's lines and tests, and finds its renames."""

import os
from collections import Counter
from collections.abc import Mapping

from coding_agents.measure.contents import Contents
from coding_agents.source.cases.case import Case
from coding_agents.source.paths import is_test
from coding_agents.task.extent import Extent
from control_plane_schema.documents.tree import Changes, content_id
from control_plane_schema.tree.git import GitFailed
from control_plane_schema.tree.texts import as_text

# Cut: Changed files for which a report counts lines and tests, and finds renames.
_MOST_FILES = 1000


def measure_extent(contents: Contents, changes: Changes) -> Extent | None:
    """None for a very large change, and where git has lost its baseline."""
    if not changes or len(changes) > _MOST_FILES:
        return None
    with_tests = {path: change for path, change in changes.items() if is_test(path) or path.endswith(".rs")}
    try:
        counts, _ = contents.compare(changes, "--numstat", "-z", "--find-renames")
        before, after = map(_cases, contents.sides(with_tests))
    except GitFailed:
        return None
    extent = Extent(tests_added=_only_in(after, before), tests_removed=_only_in(before, after))
    fields = os.fsdecode(counts).split("\0")
    for numbers, old_copy, new_copy in zip(fields[0::3], fields[1::3], fields[2::3], strict=False):
        added, removed = numbers.split()
        old, new = _path_of(old_copy), _path_of(new_copy)
        if added.isdigit():
            extent.lines[new or old] = (int(added), int(removed))
        if old and new and old != new:
            extent.renames[new] = old
    extent.renames |= _moved_unread(changes, extent)
    return extent


def _path_of(copy: str) -> str:
    """Git names each side by its copy in the folder a/ or b/."""
    return "" if copy == os.devnull else copy[2:]


def _moved_unread(changes: Changes, extent: Extent) -> dict[str, str]:
    """The renames of files that are not shown, such as images, which are known by their content id."""
    known = {*extent.lines, *extent.renames.values()}
    unread = {path: change for path, change in changes.items() if path not in known}
    deleted = {content_id(change.before): path for path, change in unread.items() if not change.after}
    renames = {}
    for path, change in unread.items():
        if not change.before and content_id(change.after) in deleted:
            renames[path] = deleted.pop(content_id(change.after))
    return renames


def _cases(files: Mapping[str, bytes]) -> list[Case]:
    if not files:
        return []
    from coding_agents.source.cases.reading import cases_in  # Slow to import.

    return [case for path, data in files.items() for case in cases_in(path, as_text(data) or "") if case.name]


def _only_in(these: list[Case], those: list[Case]) -> list[str]:
    """A test that moved to another file is in both."""
    spare = Counter(case.name for case in these) - Counter(case.name for case in those)
    kept = {case.subject for case in those}
    found = []
    for case in these:
        if spare[case.name] > 0 and case.subject not in kept:
            spare[case.name] -= 1
            found.append(case.subject)
    return found
