"""Makes a report of a task, or of a receipt alone."""

import json
from collections.abc import Callable
from pathlib import Path

from coding_agents.measure.facts import gather_facts
from coding_agents.measure.output.tally import plain
from coding_agents.receipt.build import build_evidence
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.receipt.freshness import changed_since_closing
from coding_agents.receipt.read import differences, read_receipt, read_receipts
from coding_agents.receipt.reports import tokens
from coding_agents.receipt.reports.model import Report
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import closing_receipt
from control_plane_schema.documents.base import digest, encode
from control_plane_schema.documents.fields import map_texts
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.store import VALID_ID
from control_plane_schema.tree.snapshot import snapshot


def of_task(call: Call, journal: Journal[Task], logs: bool) -> Report:
    """A closed task is told by its receipt, whatever has happened to the files since."""
    if journal.state.is_open:
        evidence = build_evidence(call, journal, gather_facts(call, journal), "open")
        report = Report(_shareable(evidence, call.scrub))
    else:
        closing_receipt(call, journal)
        evidence = read_receipt(journal.receipt_path)
        report = Report(_shareable(evidence, call.scrub), stale=changed_since_closing(call, journal))
    report.tokens = tokens.by_role(journal.state, list(journal.history()))
    if logs:
        _add_logs(call, journal, report)
    return report


def of_receipts(call: Call, names: list[str], base: str) -> Report:
    """The report of the latest, which holds those of the others."""
    try:
        now = snapshot(call.root)
    except Refusal:  # Outside a repository there is nothing to compare with.
        if base:
            raise
        now, call.root = None, Path(call.directory).resolve()
    paths = [call.locate(name) for name in names]
    receipts = read_receipts(paths)
    reports = [Report(_shareable(evidence, call.scrub), from_file=True) for evidence in receipts]
    latest = reports[-1]
    latest.earlier = reports[:-1]
    if now is None:
        return latest
    for path in paths:
        _refuse_if_edited(call, path)
    found = differences(call.root, now, receipts, base, paths)
    for report in reports:
        pinned = report.evidence.pinned
        if pinned:
            report.stale = [path for path in found.files.differing if path in pinned]
        report.unaccounted = found.files.unaccounted
    latest.other_differences = found.others or []
    return latest


def _add_logs(call: Call, journal: Journal[Task], report: Report) -> None:
    for run in filter(None, [*report.evidence.runs, report.evidence.failing_run]):
        log = read_or_empty(journal.folder / "logs" / Path(run.log).name)
        if log:
            report.logs[run.log] = call.scrub(plain(log.decode(errors="replace")))


def _refuse_if_edited(call: Call, path: Path) -> None:
    """Only the clone in which the task was closed can tell. It compares fields, since the file may be saved anew."""
    fields = json.loads(path.read_bytes())
    id, tree = fields["predicate"]["id"], fields["predicate"]["tree"]
    if not VALID_ID.fullmatch(id) or not call.store.has(id):
        return
    try:
        task = call.store.journal(id, Task).state
    except Refusal:
        return
    if task.is_open:
        return
    is_its_receipt = task.final == tree or path.resolve().parent == call.store.folder / id
    if is_its_receipt and digest(encode(fields, indent=1) + b"\n") != task.receipt:
        raise refusal("receipt-mismatch", "is not the receipt that closed the task", "Use the original", path.name)


def _shareable(evidence: TaskEvidence, scrub: Callable[[str], str]) -> TaskEvidence:
    return TaskEvidence.model_validate(map_texts(evidence.model_dump(), scrub))
