"""Finds what an earlier `check` found out about the changes as they are now."""

from collections.abc import Iterable

from coding_agents.source.paths import is_prose
from coding_agents.task.diffs import examined_changes
from coding_agents.task.doubts import Examination
from coding_agents.task.facts import EVERYTHING, Changeset
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.documents.contract import Run
from control_plane_schema.journal.journal import Journal


def standing_examination(journal: Journal[Task], now: Changeset, runs: Iterable[Run]) -> Examination | None:
    """The latest that followed these very runs, asked all that the terms do, and saw the task's files as they are."""
    task = journal.state
    ended = [run.ended for run in runs]
    for examination in reversed(task.examinations):
        if examination.runs != ended or _asked_too_little(examination, task.terms):
            continue
        differing = differs_in(journal, examination, now)
        if all(_went_to_others(task, now, path) for path in differing):
            return examination
    return None


def differs_in(journal: Journal[Task], examination: Examination, now: Changeset) -> list[str]:
    """The paths, prose aside, in which the changes are not those that were examined."""
    seen = journal.recall(examination.seen)
    if seen is None:
        return [EVERYTHING]
    changes = examined_changes(journal.state, now)
    paths = [path for path in changes | seen.files if not is_prose(path)]
    return [path for path in paths if changes.get(path) != seen.files.get(path)]


def _asked_too_little(examination: Examination, terms: Terms) -> bool:
    if terms.proof == 0:
        return False
    return examination.seconds == 0 or (terms.kind == "fix" and not examination.is_fix)


def _went_to_others(task: Task, now: Changeset, path: str) -> bool:
    """As against a path that the task has edited since, or taken back."""
    if path == EVERYTHING or path in examined_changes(task, now):
        return False
    return path in task.adopted or not now.ownership.is_tasks(path)
