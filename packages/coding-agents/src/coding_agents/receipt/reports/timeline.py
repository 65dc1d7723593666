"""Who worked when, from a task's journal."""

from collections.abc import Iterable
from dataclasses import dataclass

from coding_agents.receipt.reports.model import Tone
from control_plane_schema.documents.contract import Run
from control_plane_schema.journal import Record

_MOMENTS: dict[str, tuple[str, Tone]] = {
    "open": ("opened the task", "idle"),
    "amend": ("amended it: {why}", "warn"),
    "decide": ("recorded {id}", "idle"),
    "assign": ("assigned {name}", "idle"),
    "waive": ("waived {code}", "warn"),
    "cancel": ("cancelled {name}", "bad"),
    "notice": ("{text}", "warn"),
}


@dataclass
class Span:
    who: str
    what: str
    start: float
    end: float
    tone: Tone = "idle"


def spans(history: Iterable[Record], now: float) -> list[Span]:
    """A span runs from a `take` to its result; work that is still held runs until `now`, or the close."""
    found: list[Span] = []
    held: dict[str, Span] = {}

    def release(name: str, at: float, result: str, tone: Tone) -> bool:
        if span := held.pop(name, None):
            span.what, span.end, span.tone = f"{name}: {result}", at, tone
        return span is not None

    for record in history:
        kind, data, at = record.kind, record.data, record.at
        name, moment = data.get("name") or data.get("slot", ""), Span(str(record.by), "", at, at)
        if kind in ("take", "claim"):
            release(name, at, "taken again", "warn")
            moment.what, moment.end = f"{name}: still at work", now
            held[name] = moment
        elif kind in ("collect", "review"):
            result, moment.tone = _result(record)
            moment.what = "" if release(name, at, result, moment.tone) else f"{name}: {result}"
        elif kind == "run":
            run = Run.model_validate(data["run"])
            moment.what, moment.start, moment.end = f"check: {run.describe()}", run.ended - run.seconds, run.ended
            moment.tone = "good" if run.outcome == "passed" else "bad"
        elif kind == "close":
            moment.what, moment.tone = f"closed it: {data['outcome']}", "good" if data["outcome"] == "done" else "bad"
            for unfinished in list(held):
                release(unfinished, at, "no result", "warn")
        elif kind in ("cancel", "spoil") and release(name, at, "cancelled" if kind == "cancel" else "void", "bad"):
            continue
        elif kind in _MOMENTS:
            moment.what, moment.tone = _MOMENTS[kind][0].format_map(data), _MOMENTS[kind][1]
        if moment.what:
            found.append(moment)
    return sorted(found, key=lambda span: span.start)


def _result(record: Record) -> tuple[str, Tone]:
    if record.kind == "review":
        return ("rejected", "bad") if record.data["rejects"] else ("passed", "good")
    return ("blocked", "bad") if record.data["blocked"] else ("collected", "good")
