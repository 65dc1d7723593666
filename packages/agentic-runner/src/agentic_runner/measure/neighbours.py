"""Finds the other work in the same tree: open jobs, and the tasks and jobs that have closed since this one opened."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from agentic_runner.job.facts import Neighbours, Survey
from agentic_runner.job.state import Job
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.receipt import Evidence, Receipt
from control_plane_schema.documents.summary import HookSummary
from control_plane_schema.documents.tree import STATE_FOLDERS
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.journal.journal import Journal


def read_neighbours(call: Call, journal: Journal[Job], tree: Survey) -> Neighbours:
    neighbours = Neighbours(claims=open_claims(call, journal.id))
    differing = tree.since(journal.state.start)
    for evidence in _closed_since(call.root, journal.state.opened):
        extra = evidence.model_extra or {}
        neighbours.claims.update(dict.fromkeys(extra.get("papers", []), evidence.id))
        if evidence.outcome != "done" or evidence.order:  # A task that had an order is its job's to answer for.
            continue
        entries = {path: change.after for path, change in evidence.files.items()} | extra.get("edited_inputs", {})
        for path, entry in entries.items():
            if path in differing and differing[path].after == entry:
                neighbours.finished[path] = evidence.id
    return neighbours


def open_claims(call: Call, own_id: str) -> dict[str, str]:
    """What the other open jobs write, read or follow, each with the job's id."""
    claims: dict[str, str] = {}
    for other in call.store.open_ids():
        if other == own_id:
            continue
        try:
            summary = HookSummary.model_validate(json.loads(read_or_empty(call.store.folder / "_open" / other)))
        except ValueError:
            continue
        claims |= dict.fromkeys(summary.scope + summary.exempt, other)
    return claims


def _closed_since(root: Path, moment: float) -> Iterator[Evidence]:
    """Only a receipt whose digest stands in the journal beside it is believed."""
    for state in STATE_FOLDERS:
        for path in (root / state).glob("*/receipt.json"):
            if not path.is_file() or path.stat().st_mtime < moment - 1:
                continue
            data = path.read_bytes()
            if digest(data).encode() in read_or_empty(path.with_name("journal.jsonl")):
                with suppress(ValueError):  # One from a later release explains nothing.
                    yield Receipt.model_validate(json.loads(data)).predicate
