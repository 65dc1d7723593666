"""The runs of a task's or a job's checks, and the files that checks and reports left in the work tree."""

from posixpath import dirname

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.records import CheckRan, ReportWritten
from control_plane_schema.documents.scope import with_parents
from control_plane_schema.documents.tree import Tree


class Ledger(Document):
    runs: list[Run] = []
    by_products: dict[str, str] = {}  # Path → the entry that a check or a report gave it.

    def add(self, record: CheckRan | ReportWritten) -> None:
        if isinstance(record, ReportWritten):
            self.by_products[record.path] = record.entry
            return
        self.runs.append(record.run)
        self.by_products |= record.by_products

    def has_run(self, command: str) -> bool:
        return any(run.command == command for run in self.runs)

    def failures_before(self, passed: Run) -> list[Run]:
        """The runs of the same check that did not pass on the very same tree."""
        same = (run for run in self.runs if run.command == passed.command and run.tree == passed.tree)
        return [run for run in same if run.outcome != "passed"]

    def unedited_by_products(self, now: Tree) -> list[str]:
        """What checks and reports wrote, for this work or any other, where nothing else has edited it since."""
        unedited = [path for path, entry in self.by_products.items() if not now.differs(path, from_=entry)]
        if not unedited:
            return now.reports
        folders: set[str] = set()
        for path in now.files:
            folders.update(with_parents(dirname(path)))
        return now.reports + [path for path in unedited if path not in folders]
