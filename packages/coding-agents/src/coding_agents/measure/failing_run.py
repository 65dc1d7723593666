"""Finds the failing run that shows that a fix mended something."""

import re
from typing import TYPE_CHECKING

from coding_agents.source import weakening
from control_plane_schema.documents.contract import Counts, Run
from control_plane_schema.documents.tree import Changes, Tree

if TYPE_CHECKING:
    from coding_agents.work import Work

_SOURCE_FILE = re.compile(r"\.(py|[cm]?[jt]sx?)$")


def find_proof(work: "Work") -> Run | None:
    commands, waived = [check.command for check in work.task.terms.checks], work.task.waived("check-failed")
    for run in reversed(work.task.runs):
        if run.outcome == "failed" and run.command in commands and not _shows_nothing(run.counts, waived):
            then = work.recall(run.tree)
            if then and _was_fixed_since(work, then, commands):
                return run
    return None


def _shows_nothing(counts: Counts | None, waived: set[str]) -> bool:
    """It executed no test, or failed only in tests that fail with the fix too."""
    if counts is None:
        return False
    nothing_loaded = not counts.passed and not counts.complete and all(map(_SOURCE_FILE.search, counts.failing))
    if not counts.passed + counts.failed:
        return True
    return bool(counts.failing) and (nothing_loaded or waived.issuperset(counts.failing))


def _was_fixed_since(work: "Work", then: Tree, commands: list[str]) -> bool:
    def touches_tests(changes: Changes) -> bool:
        ours = (path for path in changes if work.is_ours(path) and path not in work.task.adopted)
        return any(weakening.is_relevant(path, commands) for path in ours)

    # Taking the regression test out again also turns a check green.
    if touches_tests(then.since(work.baseline)) and not touches_tests(work.changes):
        return False
    return any(map(work.task.terms.writable().covers, filter(work.is_ours, work.tree.since(then))))
