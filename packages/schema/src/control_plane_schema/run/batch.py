"""Runs a list of checks, each once per tree however many agents ask for it."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import filterfalse, groupby
from pathlib import Path
from typing import Any, Literal, Protocol

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.file_kinds import has_source_extension, is_named_like_output
from control_plane_schema.documents.hidden import Snapshot
from control_plane_schema.documents.records import CheckRan
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import ABSENT, UNSETTLED, Change, Changes, Tree
from control_plane_schema.hidden.habits import HabitLearner
from control_plane_schema.journal.files import locked
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.store import Store
from control_plane_schema.run.bytecode import remove_misleading_bytecode
from control_plane_schema.tree.written import moment_now, written_since

ShowProgress = Callable[[list[Check]], contextlib.AbstractContextManager[Any]]
# "new": that it appears during a run. "rewritten": that two runs in a row change it, which will do for "new" too.
ByProductIf = Literal["new", "rewritten", "never"]
_RUNNING = "running.lock"


class Policy(Protocol):
    """What a plugin knows about its checks and its files."""

    def snapshot(self, like: Tree, unrecorded: list[Run]) -> Snapshot:
        """The work tree now, just after those runs."""

    def latest(self, check: Check, tree: Tree) -> Run | None:
        """The run that counts for that tree."""

    def is_settled(self, run: Run) -> bool:
        """Whether the run need not be repeated: it passed, or its failure is accepted."""

    def execute(self, check: Check, log: Path, timeout: int, stop: threading.Event) -> Run:
        """Runs the check, and reads its outcome."""

    def by_product_if(self, path: str) -> ByProductIf:
        """What it takes for this untracked file, which is no source file, to be a check's by-product."""


@contextlib.contextmanager
def no_check_running(journal: Journal[Any]) -> Iterator[None]:
    """Waits for the checks that are running, and holds off new ones. Enter it before the store's lock."""
    with locked(journal.folder / _RUNNING):
        yield


def check_running(journal: Journal[Any]) -> contextlib.AbstractContextManager[bool]:
    return locked(journal.folder / _RUNNING, shared=True)


class Batch:
    """A run counts only for a tree that stood still under it.

    Every file that was written meanwhile is recorded as unsettled, so the run counts for no check that depends on one.
    Such a check runs once more, and what it then writes again with the same bytes is taken to be its own doing.

    After `run`, `tree` is the work tree as the checks left it. `ran` and `rewritten` go by command.
    """

    def __init__(self, store: Store, journal: Journal[Any], caller: Actor, tree: Snapshot, policy: Policy) -> None:
        self._store, self._journal, self._caller, self._policy = store, journal, caller, policy
        self._habits = HabitLearner(store)
        self.tree = tree
        self.ran: dict[str, Run] = {}
        self.rewritten: dict[str, list[str]] = {}  # The files that were written while it last ran.
        self._appeared: list[str] = []  # New by-products that may as well be inputs which someone saved meanwhile.

    def run(self, checks: list[Check], timeout: int, fresh: bool, progress: ShowProgress) -> None:
        asked = time.time()
        with check_running(self._journal):
            for group in _groups(checks):
                if not self._due(group, asked, fresh):
                    continue
                with self._turn(group):
                    due = self._due(group, asked, fresh)
                    written = self._attempt(due, timeout, progress, written_before=set())
                    self._attempt(list(filter(self._was_disturbed, due)), timeout, progress, written)

    def _was_disturbed(self, check: Check) -> bool:
        """Whether files moved under the check's run. One that timed out is not worth waiting for again."""
        run = self.ran.get(check.command)
        if run is None or run.outcome == "timed-out":
            return False
        if run.outcome == "passed" and any(map(Scope(check.paths or ["."]).covers, self._appeared)):
            return True
        if not self.rewritten[check.command] and run.unseen == self.tree.unseen:
            return False
        counting = self._policy.latest(check, self.tree)
        return counting is None or counting.ended < run.ended

    def _due(self, group: list[Check], asked: float, fresh: bool) -> list[Check]:
        due = {}
        for check in group:
            run = self._policy.latest(check, self.tree)
            if run is None or (run.ended < asked and (fresh or not self._policy.is_settled(run))):
                due[check.command] = check
        return list(due.values())

    @contextlib.contextmanager
    def _turn(self, group: list[Check]) -> Iterator[None]:
        """One lock per command, never the journal's: whoever waited finds the other's result recorded."""
        with contextlib.ExitStack() as locks:
            names = sorted({digest_of(check.command)[:12] for check in group})
            waited = [locks.enter_context(locked(self._journal.folder / f"{name}.lock")) for name in names]
            if any(waited):
                self.tree = self._policy.snapshot(self.tree, [])
            self._journal.refresh()
            yield

    def _execute(self, checks: list[Check], timeout: int) -> list[Run]:
        logs = self._journal.folder / "logs"
        logs.mkdir(mode=0o700, exist_ok=True)
        stop = threading.Event()

        def run_one(check: Check) -> Run:
            log = logs / f"{check.id}-{os.urandom(3).hex()}.log"
            run = self._policy.execute(check, log, timeout, stop)
            if run.outcome == "passed" and self._habits.may_have_used_vanished_file(check, run, self.tree):
                run.unseen = UNSETTLED
            return run

        with ThreadPoolExecutor(len(checks)) as pool:
            try:
                return list(pool.map(run_one, checks))
            finally:
                stop.set()

    def _attempt(self, checks: list[Check], timeout: int, progress: ShowProgress, written_before: set[str]) -> set[str]:
        """Runs and records the checks, and gives the files that were written meanwhile."""
        if not checks or not self._journal.state.is_open:
            return set()
        remove_misleading_bytecode(self._store.root, self.tree.files)
        before, started = self.tree, moment_now(self._journal.folder / _RUNNING)
        with progress(checks):
            runs = self._execute(checks, timeout)
        self.tree = self._policy.snapshot(before, runs)
        for run in runs:
            if self._habits.learn_ignored_writes(run, self.tree.hidden):
                self.tree = self._policy.snapshot(before, runs)
        moved = self.tree.since(before)
        written = {*moved, *written_since(self._store.root, self.tree, started)}
        with self._store.lock():
            self._journal.refresh()
            by_products = self._by_products(before, moved, written, written_before)
            self._appeared = list(filterfalse(is_named_like_output, by_products.keys() - before.files.keys()))
            habitual = written_before - moved.keys()
            unseen = before.unseen if before.unseen == self.tree.unseen else UNSETTLED
            self._record(runs, unseen, by_products, sorted(written - by_products.keys() - habitual))
        return written

    def _record(self, runs: list[Run], unseen: str, by_products: dict[str, str], unsettled: list[str]) -> None:
        if by_products:  # Other work in this tree may run the same check.
            self._store.note_reports(by_products)
        tested: Tree = self.tree
        if unsettled:
            tested = tested.shifted(dict.fromkeys(unsettled, Change(ABSENT, UNSETTLED)))
        for run in runs:
            run.tree, run.unseen = self._journal.keep(tested), run.unseen or unseen
            self.ran[run.command], self.rewritten[run.command] = run, unsettled
            if self._journal.state.is_open:  # It may have been stopped meanwhile.
                self._journal.append(CheckRan(run=run, by_products=by_products), self._caller)

    def _by_products(self, before: Tree, moved: Changes, written: set[str], written_before: set[str]) -> dict[str, str]:
        """Each with the entry that it has now."""
        known = set(self._journal.state.ledger.unedited_by_products(before))
        untracked = before.untracked | self.tree.untracked
        found = {}
        for path in sorted(written & (untracked | known)):
            condition = "never" if has_source_extension(path) else self._policy.by_product_if(path)
            is_new = path in moved and not moved[path].before
            is_rewritten = path in moved and path in written_before
            if condition != "never" and (path in known or is_rewritten or (is_new and condition == "new")):
                found[path] = self.tree.files[path].after if path in self.tree.files else ABSENT
        return found


def _groups(checks: list[Check]) -> Iterator[list[Check]]:
    """Neighbours that may run side by side together, and every other check alone."""
    for parallel, neighbours in groupby(checks, key=lambda check: check.parallel):
        if parallel:
            yield list(neighbours)
        else:
            yield from ([check] for check in neighbours)
