"""Runs a task's checks, and reads their output."""

import threading
from pathlib import Path

from coding_agents.measure.changes import measure_ownership, take_snapshot
from coding_agents.measure.facts import runs_on
from coding_agents.measure.output.tally import read_log
from coding_agents.measure.running.counting import execute_counted
from coding_agents.measure.running.results import interpret
from coding_agents.source import weakening
from coding_agents.source.paths import belongs_to_tests
from coding_agents.task.facts import Changeset, Facts
from coding_agents.task.rules.checks import ChangedDuringCheck, CheckGap, checks_passed, is_settled
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import open_journals
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.hidden import Snapshot
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.batch import Batch, ByProductIf
from control_plane_schema.run.reuse import record_borrowed, run_that_counts


class TaskPolicy:
    """What the schema's `Batch` asks about a task's checks. `before` is the change as it was before they ran."""

    def __init__(self, call: Call, journal: Journal[Task], before: Changeset) -> None:
        self._call, self._journal, self._before = call, journal, before

    def snapshot(self, like: Tree, unrecorded: list[Run]) -> Snapshot:
        return take_snapshot(self._call, self._journal, unrecorded)

    def latest(self, check: Check, tree: Tree) -> Run | None:
        ownership = measure_ownership(self._call, self._journal, tree)
        return run_that_counts(self._journal, check, tree, ownership.affects_checks)

    def is_settled(self, run: Run) -> bool:
        task = self._journal.state
        return all(is_settled(task, check, run) for check in task.terms.checks if check.command == run.command)

    def execute(self, check: Check, log: Path, timeout: int, stop: threading.Event) -> Run:
        root = self._call.root
        run = execute_counted(check.command, root, log, timeout, stop)
        return interpret(root, check, run, read_log(log), self._journal.state.ledger.runs)

    def by_product_if(self, path: str) -> ByProductIf:
        task, ownership = self._journal.state, self._before.ownership
        owner = ownership.whose(path)
        if owner == "by-product":
            return "new"
        # Only the caller is known not to be writing meanwhile.
        writers = task.other_writers(self._call.caller)
        is_being_edited = any(Scope(task.scope_of(writer)).covers(path) for writer in writers)
        if is_being_edited or ownership.forbidden.covers(path) or owner in ("brief", "user", "sibling"):
            return "never"
        could_sway_tests = belongs_to_tests(path) or weakening.is_relevant(path, [])
        return "rewritten" if could_sway_tests or owner == "neighbour" else "new"


def check_gaps(task: Task, facts: Facts, batch: Batch, checks: list[Check]) -> list[CheckGap]:
    """The gaps of the checks that the batch was given."""
    by_id = {gap.id: gap for gap in checks_passed(task, facts)}
    for each in checks:
        moved = batch.rewritten.get(each.command)
        if moved and each.id not in facts.runs:
            by_id[each.id] = ChangedDuringCheck(each.id, batch.ran[each.command], moved)
    return [by_id[each.id] for each in checks if each.id in by_id]


def borrow_passes(call: Call, journal: Journal[Task], now: Changeset) -> None:
    """Records each pass that another open task has on this very tree, so that it is not run again."""
    if len(call.store.open_ids()) < 2:
        return
    on_this_tree = []
    for other in open_journals(call, Task):
        on_this_tree += [run for run in other.state.ledger.runs if run.tree == now.tree.fingerprint]
    latest = {run.command: run for run in sorted(on_this_tree, key=lambda run: run.ended)}
    own = runs_on(journal, now.tree, now.ownership)
    for check in journal.state.terms.checks:
        run = latest.get(check.command)
        if run and run.outcome == "passed" and check.id not in own:
            record_borrowed(journal, run, now.tree, call.caller)
