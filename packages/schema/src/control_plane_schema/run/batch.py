"""Runs a list of checks, each once per tree however many agents ask for it."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import Any, Protocol

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.records import CheckRan
from control_plane_schema.documents.tree import Changes, Tree
from control_plane_schema.journal.files import locked
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.store import Store
from control_plane_schema.run.process import execute

ShowProgress = Callable[[list[Check]], contextlib.AbstractContextManager[Any]]


class Policy(Protocol):
    """What a plugin knows about its checks and its files."""

    def snapshot(self, like: Tree) -> Tree: ...

    def latest(self, check: Check, tree: Tree) -> Run | None:
        """The run that counts for that tree."""

    def is_settled(self, run: Run) -> bool:
        """Whether the run need not be repeated: it passed, or its failure is accepted."""

    def interpret(self, run: Run) -> Run:
        """The run with what its output shows."""

    def may_leave_out(self, path: str, is_new: bool) -> bool:
        """Whether an untracked file that changed during a check can only be the check's own by-product."""

    def is_being_edited(self, path: str) -> bool:
        """If not, a file that two runs in a row rewrote is a by-product, whatever the first run made of it."""


class Batch:
    """After `run`, `tree` is the work tree as the checks left it. `ran` and `rewritten` go by command."""

    def __init__(self, store: Store, journal: Journal[Any], caller: Actor, tree: Tree, policy: Policy) -> None:
        self._store, self._journal, self._caller, self._policy = store, journal, caller, policy
        self.tree = tree
        self.ran: dict[str, Run] = {}
        self.rewritten: dict[str, list[str]] = {}  # The files that changed while it ran.

    def run(self, checks: list[Check], timeout: int, fresh: bool, progress: ShowProgress) -> None:
        asked = time.time()
        for group in _groups(checks):
            if not self._due(group, asked, fresh):
                continue
            with self._turn(group):
                due = self._due(group, asked, fresh)
                if due:
                    with progress(due):
                        runs = self._execute(due, timeout)
                    self._record(runs)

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
                self.tree = self._policy.snapshot(self.tree)
            self._journal.refresh()
            yield

    def _execute(self, checks: list[Check], timeout: int) -> list[Run]:
        logs = self._journal.folder / "logs"
        logs.mkdir(exist_ok=True)
        stop = threading.Event()

        def run_one(check: Check) -> Run:
            log = logs / f"{check.id}-{os.urandom(3).hex()}.log"
            return self._policy.interpret(execute(check.command, self._store.root, log, timeout, stop))

        with ThreadPoolExecutor(len(checks)) as pool:
            try:
                return list(pool.map(run_one, checks))
            finally:
                stop.set()

    def _record(self, runs: list[Run]) -> None:
        before, after = self.tree, self._policy.snapshot(self.tree)
        moved = after.since(before)
        with self._store.lock():
            self._journal.refresh()
            by_products = self._by_products(moved, before, after)
            if by_products:  # Other work in this tree may run the same check.
                self._store.note_reports(by_products)
            others = [path for path in moved if path not in by_products]
            rewrote = {path: moved[path].after for path in others if path in after.untracked}
            tested = self._journal.keep(before if others else after)
            for run in runs:
                run.tree = tested
                self._journal.append(CheckRan(run=run, by_products=by_products, rewrote=rewrote), self._caller)
                self.rewritten[run.command] = others
                self.ran[run.command] = run
        self.tree = after

    def _by_products(self, moved: Changes, before: Tree, after: Tree) -> dict[str, str]:
        ledger = self._journal.state.ledger
        known = set(ledger.by_products.items())
        known |= {(path, before.files[path].after) for path in before.reports}
        known |= {(path, entry) for path, entry in ledger.rewrote.items() if not self._policy.is_being_edited(path)}
        untracked = before.untracked | after.untracked
        found = {}
        for path, change in moved.items():
            is_checks_own = path in untracked and self._policy.may_leave_out(path, is_new=not change.before)
            if is_checks_own or (path, change.before) in known:
                found[path] = change.after
        return found


def _groups(checks: list[Check]) -> Iterator[list[Check]]:
    """Neighbours that may run side by side together, and every other check alone."""
    for parallel, neighbours in groupby(checks, key=lambda check: check.parallel):
        if parallel:
            yield list(neighbours)
        else:
            yield from ([check] for check in neighbours)
