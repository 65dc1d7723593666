import json
import os
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from agentic_runner.commands.lookup import job_meant
from agentic_runner.job.reports import would_hide
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.survey import survey_job
from agentic_runner.receipt import markdown
from agentic_runner.receipt.build import build_evidence
from agentic_runner.receipt.evidence import JobEvidence
from agentic_runner.receipt.freshness import board_if_measurable, changed_since_closing
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import closing_receipt
from control_plane_schema.console.options import Logs, Out
from control_plane_schema.documents.fields import map_texts
from control_plane_schema.documents.markup import is_sealed, sealed
from control_plane_schema.documents.records import ReportWritten
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.tree import STATE_FOLDERS
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.process import log_end
from control_plane_schema.tree.git import entry_of_text

_LOG_BYTES = 12_000

Format = Annotated[Literal["markdown"], Option("--format", help="For a pull request.")]


def report(call: Call, form: Format = "markdown", out: Out = "", logs: Logs = False) -> Reply:
    """Show the job's graph, standings and evidence. It makes nothing stale.

    It begins with the outcome and with what waits for a person. Only a waiver, a loosened term or another notice, or a
    file that changed after the job closed, puts a warning sign in the headline.
    """
    journal = job_meant(call, or_closed=True)
    job = journal.state
    data = {"job": journal.id, "state": job.outcome}
    if out in ("", "-"):
        in_tree = _redirected_into(call, job)
        text = _render(call, journal, in_tree, logs, call.root / os.path.dirname(in_tree))
        if in_tree and not call.as_json:
            _leave_out(call, journal, in_tree, text)
        return Reply(lines=[text], data=data, verbatim=True)
    target = Path(call.directory, os.path.expanduser(out)).resolve()
    in_tree = _claim(call, job, target)
    text = _render(call, journal, in_tree, logs, target.parent)
    replace(target, f"{text}\n".encode(), sync=False, draft=call.store.draft_for(target))
    if in_tree:
        _leave_out(call, journal, in_tree, text)
    lines = [f"{journal.id} {job.outcome}; wrote {call.printed(target)}"]
    return Reply(lines=lines, next="show it to the user", data=data | {"report": call.shown(target)})


def _render(call: Call, journal: Journal[Job], in_tree: str, logs: bool, folder: Path) -> str:
    """A closed job is told by its receipt, whatever has happened to the files since. Links open from `folder`."""
    if journal.state.is_open:
        fields = build_evidence(call, journal, read_board(call, journal, report=in_tree), "open").model_dump()
        changed = []
    else:
        fields = json.loads(closing_receipt(call, journal))["predicate"]
        changed = changed_since_closing(journal, board_if_measurable(call, journal, in_tree))
    evidence = JobEvidence.model_validate(map_texts(fields, call.scrub))
    text = markdown.render(evidence, changed, _logs(call, evidence) if logs else {}, os.path.relpath(call.root, folder))
    return sealed(text, call.program.name)


def _logs(call: Call, evidence: JobEvidence) -> dict[str, str]:
    ids = {check.command: check.id for check in evidence.contract.checks}
    logs = {}
    for run in evidence.runs:
        # Read with a margin, so that the cut cannot leave half a secret unmasked.
        text = log_end(call.root / run.log, 2 * _LOG_BYTES)
        if text:
            logs[ids[run.command]] = call.scrub(text)[-_LOG_BYTES:]
    return logs


def _claim(call: Call, job: Job, target: Path) -> str:
    """The target's name in the tree, or "" where it lies outside."""
    name, fix = call.shown(target), "Name another place with --out"
    is_inside = target.is_relative_to(call.root) and name.partition("/")[0] not in STATE_FOLDERS
    is_empty = target.is_file() and not target.stat().st_size
    holds_report = target.is_file() and is_sealed(target.read_bytes(), call.program.name)
    if target.exists() and not holds_report and not is_empty:
        raise refusal("path-taken", "exists, and is not an unedited report", fix, name)
    if ".git" in name.split("/") or (is_inside and would_hide(job, survey_job(call, job), name, holds_report)):
        raise refusal("path-taken", "cannot be left out of the job's changes", fix, name)
    return name if is_inside else ""


def _redirected_into(call: Call, job: Job) -> str:
    """The file of the tree that `report > FILE` is filling, if it may be left out."""
    path = call.redirected_into(partial(survey_job, call, job))
    if path and not would_hide(job, survey_job(call, job), path, holds_report=False):
        return path
    return ""


def _leave_out(call: Call, journal: Journal[Job], path: str, text: str) -> None:
    entry = entry_of_text(call.root, text)
    with call.store.lock():
        journal.refresh()
        journal.append(ReportWritten(path=path, entry=entry), call.bystander)
        call.store.note_reports({path: entry})
