"""Runs a task's checks, and reads their output."""

import os
from functools import partial
from pathlib import Path

from coding_agents.measure.contents import text_on_disk
from coding_agents.measure.output.counts import read_counts
from coding_agents.measure.output.tally import read_log
from coding_agents.measure.output.trouble import in_sandbox, is_missing_program, sandbox_cause
from coding_agents.source.scripts.after_tests import steps_after_tests
from coding_agents.task.judge import is_settled
from coding_agents.work import Work
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.run.batch import Batch


class TaskChecks(Batch):
    def __init__(self, work: Work) -> None:
        super().__init__(work.call.store, work.journal, work.call.caller, work.tree)
        self._first = work
        self._had_writers = any(each.writes for each in work.task.running())

    @property
    def work(self) -> Work:
        return Work(self._first.call, self.journal, self.tree)

    def latest(self, check: Check) -> Run | None:
        return self.work.run_of(check)

    def is_settled(self, run: Run) -> bool:
        task = self._first.task
        return all(is_settled(task, check, run) for check in task.terms.checks if check.command == run.command)

    def may_leave_out(self, path: str, is_new: bool) -> bool:
        task = self._first.task
        if path in self._first.changes or not self._first.is_ours(path):
            return False
        # A file in scope that was there before may be source that the check formatted.
        if not is_new and task.terms.writable().covers(path):
            return False
        return not self._had_writers and not any(each.writes for each in task.running())

    def is_being_edited(self, path: str) -> bool:
        task = self._first.task
        return any(each.writes and Scope(each.scope or task.terms.scope).covers(path) for each in task.running())

    def interpret(self, run: Run) -> Run:
        return interpret(self.store.root, run, read_log(self.store.root / run.log))


def borrow_passes(work: Work) -> None:
    """A pass that another open task has on this very tree is not run again."""
    if len(work.call.store.open_ids()) < 2:
        return
    runs = [run for other in work.call.open_tasks() for run in other.state.runs if run.tree == work.tree.fingerprint]
    latest = {run.command: run for run in sorted(runs, key=lambda run: run.ended)}
    for check in work.task.terms.checks:
        if (run := latest.get(check.command)) and run.outcome == "passed" and work.run_of(check) is None:
            work.journal.keep(work.tree)
            work.record("run", run=run, by_products={}, rewrote={})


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
