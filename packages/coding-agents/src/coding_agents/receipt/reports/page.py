"""The report as one HTML file, with no script and nothing to fetch."""

import re
import time
from datetime import UTC, datetime
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from coding_agents.receipt.reports import diffs, proof_sections, timeline, tokens
from coding_agents.receipt.reports.model import LEGEND, Report, log_tail
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import counted, printable
from control_plane_schema.journal.journal import Journal

# Cut: The latest steps of the timeline in an HTML report.
SPANS_SHOWN = 300
_THREAD_ID = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{4}([0-9a-f]{8})\b")


def render(call: Call, report: Report, journal: Journal[Task] | None) -> str:
    """A receipt alone, with no journal, has neither a timeline nor a diff."""
    templates = Environment(
        loader=FunctionLoader(_read_template),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_inert,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "clock": _clock, "duration": _duration, "tail": log_tail, "who": _who}
    templates.filters["answer"] = proof_sections.answer_to
    spans, changes = [], None
    if journal:
        changes = diffs.of_changes(call, journal, report.changes, report.evidence.doubts)
        spans = timeline.spans(journal.history(), time.time())
        for span in spans[-SPANS_SHOWN:]:
            span.who, span.what = call.scrub(span.who), call.scrub(span.what)
    return templates.get_template("page.html").render(
        report=report,
        evidence=report.evidence,
        legend=LEGEND,
        proof_findings=list(proof_sections.findings_of_proof(report.evidence)),
        token_columns=tokens.COLUMNS,
        diffs=changes,
        spans=spans[-SPANS_SHOWN:],
        earlier_spans=len(spans[:-SPANS_SHOWN]),
    )


def _read_template(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")


def _inert(value: object) -> object:
    """Spells out the control characters in any text that the template prints."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return value


def _who(names: str) -> str:
    """A thread's id begins with the time, so its end tells it apart."""
    return _THREAD_ID.sub(r"thread …\1", names)


def _clock(moment: float, form: str = "%H:%M:%S") -> str:
    return datetime.fromtimestamp(moment, UTC).strftime(form)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"
