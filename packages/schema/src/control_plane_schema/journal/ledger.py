"""What a journal's records add up to."""

from collections.abc import Callable
from posixpath import dirname
from typing import Any

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.receipt import Outcome
from control_plane_schema.documents.scope import Scope, with_parents
from control_plane_schema.journal.chain import Record, TooNew
from control_plane_schema.tree import Tree

# Older runs still count on the very same tree, but are not compared file by file, so that time stays flat.
_TREES_COMPARED = 20


class State(Document):
    """A record of kind `x` is folded in by the method `on_x`."""

    records: int = 0
    notices: list[str] = []

    def apply(self, record: Record) -> None:
        handler = getattr(self, f"on_{record.kind}", None)
        if handler is None:
            raise TooNew
        handler(record, **record.data)
        self.records += 1

    def summary(self) -> dict[str, Any] | None:
        """What hooks may know while the work is open; None once it is not."""
        return None

    def on_notice(self, record: Record, text: str) -> None:
        self.notices.append(text)


class Ledger(State):
    """The measurements of one piece of work on one tree."""

    outcome: Outcome = "open"
    opened: float = 0
    baseline: Tree | None = None
    runs: list[Run] = []
    by_products: dict[str, str] = {}
    rewrote: dict[str, str] = {}  # Untracked files that changed during a check, but might have been someone's work.
    reports: list[str] = []
    sessions: list[str] = []

    def apply(self, record: Record) -> None:
        super().apply(record)
        if record.by.session and record.by.session not in self.sessions:
            self.sessions.append(record.by.session)

    def on_run(self, record: Record, run: dict[str, Any], by_products: dict[str, str], rewrote: dict[str, str]) -> None:
        self.runs.append(Run.model_validate(run))
        self.by_products |= by_products
        self.rewrote |= rewrote

    def on_report(self, record: Record, path: str, entry: str | None = None) -> None:
        """With the entry that was written, the file is left out only until something else edits it."""
        if entry is None:
            self.reports.append(path)
        else:
            self.by_products[path] = entry

    def left_out(self, now: Tree) -> list[str]:
        """Reports, and the by-products of checks that nothing else has edited since."""
        unedited = [path for path, entry in self.by_products.items() if now.files.get(path, ("", entry))[1] == entry]
        folders = {folder for path in now.files for folder in with_parents(dirname(path))} if unedited else set()
        return self.reports + now.reports + [path for path in unedited if path not in folders]

    def run_on(
        self, check: Check, now: Tree, counts: Callable[[str], bool], recall: Callable[[str], Tree | None]
    ) -> Run | None:
        """The latest run on a tree that differs from `now` in nothing that the check depends on."""
        depends_on = Scope(check.paths or ["."])
        compared: set[str] = set()
        for run in reversed(self.runs):
            if run.command != check.command or run.tree in compared:
                continue
            if run.tree == now.fingerprint:
                return run
            if len(compared) < _TREES_COMPARED:
                compared.add(run.tree)
                then = recall(run.tree)
                if then and not any(counts(path) and depends_on.covers(path) for path in now.since(then)):
                    return run
        return None
