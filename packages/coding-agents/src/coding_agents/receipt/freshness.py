"""Whether a closed task's receipt still speaks for the files."""

import math

from coding_agents.measure.changes import measure_changes
from coding_agents.task.facts import EVERYTHING
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.hidden import Hidden
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.journal.journal import Journal


def changed_since_closing(call: Call, journal: Journal[Task]) -> list[str]:
    """The paths that make a closed task's receipt stale."""
    final = journal.recall(journal.state.final)
    if final is None:
        return [EVERYTHING]
    try:
        now = measure_changes(call, journal)
    except Refusal:
        return [EVERYTHING]
    moved = filter(now.ownership.affects_checks, now.tree.since(final))
    stale = [path for path in moved if now.ownership.is_tasks(path) or _is_checked(journal.state, path)]
    return stale + _ignored_and_edited(journal.state, now.tree.hidden)


def _ignored_and_edited(task: Task, hidden: Hidden) -> list[str]:
    """The files that were allowed to stay out of git, and have changed since the checks ran."""
    last_run = max((run.ended for run in task.ledger.runs), default=math.inf)
    return [path for path in sorted(task.waived("ignored-file")) if hidden.stamps.get(path, 0) > last_run]


def _is_checked(task: Task, path: str) -> bool:
    return any(Scope(check.paths or ["."]).covers(path) for check in task.terms.checks)
