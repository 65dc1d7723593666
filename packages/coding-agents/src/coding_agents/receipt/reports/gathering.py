"""Makes a report of a task, or of a receipt alone."""

from collections.abc import Callable
from pathlib import Path

from coding_agents.call import Call
from coding_agents.measure.output.tally import plain
from coding_agents.receipt.build import TaskEvidence, gather
from coding_agents.receipt.closing import changed_since_closing, receipt_path
from coding_agents.receipt.read import differing_files, read_receipt
from coding_agents.receipt.reports.model import Report
from coding_agents.work import Work
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.receipt import scrubbed
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.tree.snapshot import snapshot


def of_task(work: Work, logs: bool) -> Report:
    """A closed task is told by its receipt, whatever has happened to the files since."""
    scrub = work.call.scrub
    if work.task.is_open:
        report = Report(_shareable(gather(work, "open"), scrub))
    else:
        report = Report(_shareable(_closing_evidence(work), scrub), stale=changed_since_closing(work))
    if logs:
        evidence = report.evidence
        for run in evidence.runs + ([evidence.proof] if evidence.proof else []):
            if log := read_or_empty(work.journal.folder / "logs" / Path(run.log).name):
                report.logs[run.log] = scrub(plain(log.decode(errors="replace")))
    return report


def of_receipt(call: Call, name: str) -> Report:
    try:
        now = snapshot(call.root)
    except Refusal:  # Outside a repository there is nothing to compare with.
        now, call.root = None, Path(call.directory).resolve()
    evidence = read_receipt(call.locate(name))
    stale = list(differing_files(call.root, now, evidence)) if now and evidence.files else None
    return Report(_shareable(evidence, call.scrub), stale=stale, from_file=True)


def _closing_evidence(work: Work) -> TaskEvidence:
    path = receipt_path(work)
    recorded = [record.data["receipt"] for record in work.journal.history() if record.kind == "close"]
    if digest(read_or_empty(path)) not in recorded:
        message = "is not the receipt that closed the task" if path.exists() else "is gone"
        fix = f"Put the original back; `{work.command('handoff')}` prints what the journal holds"
        code = "receipt-mismatch" if path.exists() else "receipt-missing"
        raise refusal(code, message, fix, work.call.shown(path))
    return read_receipt(path)


def _shareable(evidence: TaskEvidence, scrub: Callable[[str], str]) -> TaskEvidence:
    return TaskEvidence.model_validate(scrubbed(evidence.model_dump(), scrub))
