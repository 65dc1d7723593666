"""Runs a task's checks, and reads their output."""

import os
from functools import partial
from pathlib import Path

from coding_agents.measure.changes import measure_ownership
from coding_agents.measure.contents import text_on_disk
from coding_agents.measure.facts import runs_on
from coding_agents.measure.output.counts import read_counts
from coding_agents.measure.output.tally import read_log
from coding_agents.measure.output.trouble import in_sandbox, is_missing_program, sandbox_cause
from coding_agents.source.scripts.after_tests import steps_after_tests
from coding_agents.task.facts import Changeset
from coding_agents.task.rules.checks import is_settled
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.console.finding import open_journals
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.reuse import record_borrowed, run_that_counts


class TaskPolicy:
    """What the schema's `Batch` asks about a task's checks. `before` is the change as it was before they ran."""

    def __init__(self, call: Call, journal: Journal[Task], before: Changeset) -> None:
        self._call, self._journal, self._before = call, journal, before
        self._had_writers = bool(journal.state.running_writers())

    def snapshot(self, like: Tree) -> Tree:
        return self._call.store.snapshot(like)

    def latest(self, check: Check, tree: Tree) -> Run | None:
        ownership = measure_ownership(self._call, self._journal.state, tree)
        return run_that_counts(self._journal, check, tree, ownership.affects_checks)

    def is_settled(self, run: Run) -> bool:
        task = self._journal.state
        return all(is_settled(task, check, run) for check in task.terms.checks if check.command == run.command)

    def interpret(self, run: Run) -> Run:
        return interpret(self._call.root, run, read_log(self._call.root / run.log))

    def may_leave_out(self, path: str, is_new: bool) -> bool:
        ownership = self._before.ownership
        if path in self._before.changes or not ownership.is_tasks(path):
            return False
        # A file in scope that was there before may be source that the check formatted.
        if not is_new and ownership.writable.covers(path):
            return False
        return not self._had_writers and not self._journal.state.running_writers()

    def is_being_edited(self, path: str) -> bool:
        task = self._journal.state
        return any(Scope(task.scope_of(writer)).covers(path) for writer in task.running_writers())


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


def interpret(root: Path, run: Run, output: str) -> Run:
    """The outcome by what the output shows, where the exit status alone would mislead."""
    counts = run.counts = read_counts(output)
    executed = counts.passed + counts.failed if counts else None
    if counts and counts.failed and steps_after_tests(run.command, partial(text_on_disk, root)):
        counts.complete = False
    if run.outcome == "timed-out":
        return run
    if run.exit and (cause := _denied_by_sandbox(output)):
        run.outcome, run.cause = "sandbox", cause
    elif counts and counts.failed:
        run.outcome = "failed"
    elif run.exit and not executed and is_missing_program(run.exit, output):
        run.outcome = "missing"
    elif executed == 0:
        # Runners that say so by their exit status use 5 (pytest, unittest); any other is a failure of its own.
        run.outcome = "no-tests" if run.exit in (0, 5) else "failed"
    return run


def _denied_by_sandbox(output: str) -> str | None:
    if in_sandbox(os.environ):
        return sandbox_cause(output)
    # On Linux, a sandbox that allows the network sets no variable, but it still guards Codex's own folder.
    home = codex_home()
    guarded = "CODEX_THREAD_ID" in os.environ and home.exists() and not os.access(home, os.W_OK)
    return cause if guarded and (cause := sandbox_cause(output)) != "no network" else None
