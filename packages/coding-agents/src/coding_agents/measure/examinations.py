"""Finds what an earlier `check` found out about the changes as they are now."""

from collections.abc import Iterable

from coding_agents.source.paths import is_prose
from coding_agents.task.diffs import examined_changes
from coding_agents.task.doubts import Examination
from coding_agents.task.facts import Changeset
from coding_agents.task.state import Task
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.tree import Changes, Tree
from control_plane_schema.journal.journal import Journal


def standing_examination(journal: Journal[Task], now: Changeset, runs: Iterable[Run]) -> Examination | None:
    """The latest that followed these very runs, and saw every changed file but prose as it is now."""
    task = journal.state
    changes = examined_changes(task, now)
    ended = [run.ended for run in runs]
    for examination in reversed(task.examinations):
        if examination.runs == ended and _saw_all(journal.recall(examination.seen), changes):
            return examination
    return None


def _saw_all(seen: Tree | None, changes: Changes) -> bool:
    return seen is not None and all(
        seen.files.get(path) == change or is_prose(path) for path, change in changes.items()
    )
