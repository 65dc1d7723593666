"""Finds a run that failed before the source changed. It proves a fix where the scratch copy cannot be used."""

from coding_agents.source import weakening
from coding_agents.source.paths import belongs_to_tests, is_source, may_hold_tests
from coding_agents.task.facts import Changeset
from coding_agents.task.rules.checks import shows_a_fault
from coding_agents.task.state import Task
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.tree import Changes, Tree
from control_plane_schema.journal.journal import Journal


def find_failing_run(journal: Journal[Task], now: Changeset) -> Run | None:
    task = journal.state
    for run in reversed(task.ledger.runs):
        if shows_a_fault(task, run):
            then = journal.recall(run.tree)
            if then and _was_fixed_since(task, then, now):
                return run
    return None


def _was_fixed_since(task: Task, then: Tree, now: Changeset) -> bool:
    def touches_tests(changes: Changes) -> bool:
        paths = now.ownership.tasks_part(changes).keys() - task.adopted.keys()
        return any(weakening.is_relevant(path, task.terms.commands) for path in paths)

    # A failure after the source changed may be a slip of the task's own.
    changed_by_then = now.ownership.tasks_part(then.since(task.start)).keys() - task.adopted.keys()
    if any(is_source(path) and not belongs_to_tests(path) and not may_hold_tests(path) for path in changed_by_then):
        return False
    since = list(filter(now.ownership.writable.covers, now.ownership.tasks_part(now.tree.since(then))))
    if touches_tests(then.since(task.start)):
        # Taking the regression test out again, or bending it, also turns a check green.
        return touches_tests(now.changes) and not all(map(belongs_to_tests, since))
    return bool(since)
