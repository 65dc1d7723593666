"""Finds the earlier run that still counts for a tree, so that a check runs once per tree."""

from collections.abc import Callable
from typing import Any

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.records import CheckRan
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.journal import Journal

# Older runs still count on the very same tree, but are not compared file by file, so that time stays flat.
# Fixed: Earlier trees that are compared file by file to reuse a pass. One on the very same tree always counts.
_TREES_COMPARED = 20


def run_that_counts(journal: Journal[Any], check: Check, now: Tree, matters: Callable[[str], bool]) -> Run | None:
    """The latest run on a tree that differs from `now` in no path that matters and that the check depends on."""
    depends_on = Scope(check.paths or ["."])
    runs: list[Run] = journal.state.ledger.runs
    compared: set[str] = set()
    for run in reversed(runs):
        if run.command != check.command or run.unseen != now.unseen or run.tree in compared:
            continue
        if check.junit and run.junit != check.junit:  # Its results were not read from there.
            continue
        if run.tree == now.fingerprint:
            return run
        if len(compared) >= _TREES_COMPARED:
            continue
        compared.add(run.tree)
        then = journal.recall(run.tree)
        if then and not any(matters(path) and depends_on.covers(path) for path in now.since(then)):
            return run
    return None


def record_borrowed(journal: Journal[Any], run: Run, tree: Tree, by: Actor) -> None:
    """Records a result on this tree that was obtained elsewhere, such as by another task."""
    journal.keep(tree)
    journal.append(CheckRan(run=run), by)
