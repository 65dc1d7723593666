"""The report as one HTML file, with no script and nothing to fetch."""

import re
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from coding_agents.receipt.reports import diffs, timeline
from coding_agents.receipt.reports.model import LEGEND, Report, log_tail
from coding_agents.work import Work
from control_plane_schema.documents.text import counted, printable

SPANS_SHOWN = 300
_THREAD_ID = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{4}([0-9a-f]{8})\b")


def render(report: Report, work: Work | None) -> str:
    """A receipt alone, with no `work`, has neither a timeline nor a diff."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_inert,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "clock": _clock, "duration": _duration, "tail": log_tail, "who": _who}
    spans, changes = [], None
    if work:
        scrub = work.call.scrub
        changes = diffs.of_changes(work, report.changes, scrub)
        spans = timeline.spans(work.journal.history(), work.now)
        for span in spans[-SPANS_SHOWN:]:
            span.who, span.what = scrub(span.who), scrub(span.what)
    return templates.get_template("page.html").render(
        report=report,
        evidence=report.evidence,
        legend=LEGEND,
        diffs=changes,
        spans=spans[-SPANS_SHOWN:],
        earlier_spans=len(spans[:-SPANS_SHOWN]),
    )


def _inert(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _who(names: str) -> str:
    """A thread's id begins with the time, so its end tells it apart."""
    return _THREAD_ID.sub(r"thread …\1", names)


def _clock(moment: float, form: str = "%H:%M:%S") -> str:
    return datetime.fromtimestamp(moment, UTC).strftime(form)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
