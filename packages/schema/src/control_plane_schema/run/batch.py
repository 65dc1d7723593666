"""Runs a list of checks, each once per tree however many agents ask for it."""

import contextlib
import os
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.journal import Journal, Store
from control_plane_schema.journal.files import locked
from control_plane_schema.run.process import execute
from control_plane_schema.tree import Tree

Progress = Callable[[list[Check]], contextlib.AbstractContextManager[Any]]


class Batch(ABC):
    """A plugin says what its checks depend on; this runs them and records the results."""

    def __init__(self, store: Store, journal: Journal[Any], caller: Actor, tree: Tree) -> None:
        self.store, self.journal, self.caller, self.tree = store, journal, caller, tree
        self.rewritten: dict[str, list[str]] = {}  # Command → the files that changed while it ran.
        self.ran: dict[str, Run] = {}

    @abstractmethod
    def latest(self, check: Check) -> Run | None:
        """The run that counts for `self.tree`."""

    @abstractmethod
    def may_leave_out(self, path: str, is_new: bool) -> bool:
        """Whether an untracked file that changed during a check can only be the check's own by-product."""

    def is_being_edited(self, path: str) -> bool:
        """If not, a file that two runs in a row rewrote is a by-product, whatever the first run made of it."""
        return True

    def is_settled(self, run: Run) -> bool:
        return run.outcome == "passed"

    def interpret(self, run: Run) -> Run:
        return run

    def run(self, checks: list[Check], timeout: int, fresh: bool, progress: Progress) -> None:
        asked = time.time()

        def is_due(check: Check) -> bool:
            run = self.latest(check)
            return run is None or (run.ended < asked and (fresh or not self.is_settled(run)))

        for group in _groups(checks):
            if not any(map(is_due, group)):
                continue
            with contextlib.ExitStack() as turns:
                # One lock per command, never the journal's: whoever waited finds the other's result recorded.
                names = sorted({digest_of(check.command)[:12] for check in group})
                waited = [turns.enter_context(locked(self.journal.folder / f"{name}.lock")) for name in names]
                if any(waited):
                    self.tree = self.store.snapshot(self.tree)
                self.journal.refresh()
                if due := list({check.command: check for check in group if is_due(check)}.values()):
                    with progress(due):
                        runs = self._execute(due, timeout)
                    self._record(runs)

    def _execute(self, checks: list[Check], timeout: int) -> list[Run]:
        logs = self.journal.folder / "logs"
        logs.mkdir(exist_ok=True)
        stop = threading.Event()

        def one(check: Check) -> Run:
            log = Path(logs, f"{check.id}-{os.urandom(3).hex()}.log")
            return self.interpret(execute(check.command, self.store.root, log, timeout, stop))

        with ThreadPoolExecutor(len(checks)) as pool:
            try:
                return list(pool.map(one, checks))
            finally:
                stop.set()

    def _record(self, runs: list[Run]) -> None:
        before, after = self.tree, self.store.snapshot(self.tree)
        moved, untracked = after.since(before), before.untracked | after.untracked
        with self.store.lock():
            self.journal.refresh()
            state = self.journal.state
            known = {*state.by_products.items(), *((path, before.files[path][1]) for path in before.reports)}
            known |= {(path, entry) for path, entry in state.rewrote.items() if not self.is_being_edited(path)}
            by_products = {
                path: now
                for path, (was, now) in moved.items()
                if (path, was) in known or (path in untracked and self.may_leave_out(path, not was))
            }
            if by_products:  # Other work in this tree may run the same check.
                self.store.note_reports(by_products)
            others = [path for path in moved if path not in by_products]
            rewrote = {path: moved[path][1] for path in others if path in after.untracked}
            tested = self.journal.keep(before if others else after)
            for run in runs:
                run.tree = tested
                self.journal.append("run", self.caller, run=run, by_products=by_products, rewrote=rewrote)
                self.rewritten[run.command] = others
                self.ran[run.command] = run
        self.tree = after


def _groups(checks: list[Check]) -> Iterator[list[Check]]:
    for parallel, neighbours in groupby(checks, key=lambda check: check.parallel):
        group = list(neighbours)
        yield from [group] if parallel else ([check] for check in group)
