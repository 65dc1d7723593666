"""Finds the failing run that shows that a fix mended something."""

from coding_agents.source import weakening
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

    # Taking the regression test out again also turns a check green.
    if touches_tests(then.since(task.start)) and not touches_tests(now.changes):
        return False
    return any(map(now.ownership.writable.covers, now.ownership.tasks_part(now.tree.since(then))))
