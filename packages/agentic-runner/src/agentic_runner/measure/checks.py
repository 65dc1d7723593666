"""Runs the checks of one branch, or of the whole job."""

import threading
import time
from dataclasses import replace
from pathlib import Path
from typing import cast

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Survey
from agentic_runner.job.ownership import Ownership
from agentic_runner.job.rules.by_products import is_being_edited, may_be_by_product
from agentic_runner.job.rules.checks import is_settled
from agentic_runner.job.state import Job
from agentic_runner.job.terms import world_commands
from agentic_runner.measure.empty_runs import last_output, read_output, with_empty_run_noted
from agentic_runner.measure.hidden import with_hidden
from agentic_runner.measure.runs import each_run
from agentic_runner.measure.survey import survey
from control_plane_schema.console.boundary import progress
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.batch import Batch, ByProductIf
from control_plane_schema.run.process import execute


def run_checks(call: Call, journal: Journal[Job], board: Board, checks: list[Check], branch: str, fresh: bool) -> Batch:
    batch = Batch(call.store, journal, call.caller, board.facts.tree, _JobPolicy(call, journal, board, branch))
    batch.run(checks, board.job.plan.timeout, fresh, progress)
    return batch


class _JobPolicy:
    """`before` is the board as it was before any check ran."""

    def __init__(self, call: Call, journal: Journal[Job], before: Board, branch: str) -> None:
        self._call, self._journal, self._before, self._branch = call, journal, before, branch
        self._of_the_world, self._asked = world_commands(before.job.plan), time.time()

    def snapshot(self, like: Tree, unrecorded: list[Run]) -> Survey:
        job = self._journal.state
        return with_hidden(self._call.store, job, survey(self._call, like, job.watched), unrecorded)

    def latest(self, check: Check, tree: Tree) -> Run | None:
        now = cast(Survey, tree)
        ownership = Ownership(self._journal.state, self._before.graph, replace(self._before.facts, tree=now))
        run = next(each_run(self._journal, ownership, now, [check], self._branch))
        if run and check.command in self._of_the_world and run.ended < self._asked:
            return None
        return run

    def is_settled(self, run: Run) -> bool:
        return is_settled(run)

    def execute(self, check: Check, log: Path, timeout: int, stop: threading.Event) -> Run:
        run = execute(check.command, self._call.root, log, timeout, stop)
        earlier = last_output(self._call.root, self._journal.state.ledger.runs, check.command)
        return with_empty_run_noted(run, read_output(log), earlier)

    def by_product_if(self, path: str) -> ByProductIf:
        if not may_be_by_product(self._before, path):
            return "never"
        is_known = path in self._before.facts.tree.reports
        is_edited = is_being_edited(self._journal.state, self._before.graph, path, self._call.caller)
        return "never" if is_edited and not is_known else "new"
