"""Makes a report of a task, or of a receipt alone."""

from collections.abc import Callable
from pathlib import Path

from coding_agents.measure.facts import gather_facts
from coding_agents.measure.output.tally import plain
from coding_agents.receipt.build import build_evidence
from coding_agents.receipt.closing import changed_since_closing
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.receipt.read import differing_files, read_receipt
from coding_agents.receipt.reports.model import Report
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import closing_receipt
from control_plane_schema.documents.receipt import scrubbed
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.journal.journal import Journal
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
    if logs:
        for run in filter(None, [*report.evidence.runs, report.evidence.proof]):
            log = read_or_empty(journal.folder / "logs" / Path(run.log).name)
            if log:
                report.logs[run.log] = call.scrub(plain(log.decode(errors="replace")))
    return report


def of_receipt(call: Call, name: str) -> Report:
    try:
        now = snapshot(call.root)
    except Refusal:  # Outside a repository there is nothing to compare with.
        now, call.root = None, Path(call.directory).resolve()
    evidence = read_receipt(call.locate(name))
    stale = list(differing_files(call.root, now, evidence)) if now and evidence.files else None
    return Report(_shareable(evidence, call.scrub), stale=stale, from_file=True)


def _shareable(evidence: TaskEvidence, scrub: Callable[[str], str]) -> TaskEvidence:
    return TaskEvidence.model_validate(scrubbed(evidence.model_dump(), scrub))
