"""Who worked when, from a task's journal."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from coding_agents.receipt.reports.model import Tone
from coding_agents.task import records
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.records import CheckRan, Noticed, Record, Stamp
from control_plane_schema.journal.chain import Line


@dataclass
class Span:
    who: str
    what: str
    start: float
    end: float
    tone: Tone = "idle"


def spans(history: Iterable[Line], now: float) -> list[Span]:
    """A span runs from a `take` to its result; work that is still held runs until `now`, or the close."""
    timeline = _Timeline(now)
    for record, stamp in history:
        timeline.add(record, stamp)
    return sorted(timeline.spans, key=attrgetter("start"))


class _Timeline:
    def __init__(self, now: float) -> None:
        self.spans: list[Span] = []
        self._held: dict[str, Span] = {}
        self._now = now

    def add(self, record: Record, stamp: Stamp) -> None:
        if isinstance(record, records.WorkerRecord | records.ReviewRecord):
            self._work(record, stamp)
        elif isinstance(record, CheckRan):
            self._check(record.run, stamp)
        elif isinstance(record, records.Closed):
            self._close(record, stamp)
        else:
            self._steer(record, stamp)

    def _work(self, record: Record, stamp: Stamp) -> None:
        match record:
            case records.Assigned():
                self._moment(stamp, f"assigned {record.name}")
            case records.Taken(name=name) | records.ReviewClaimed(slot=name):
                self._take(name, stamp)
            case records.Collected(blocked=True):
                self._end(record.name, stamp, "blocked", "bad")
            case records.Collected():
                self._end(record.name, stamp, "collected", "good")
            case records.Reviewed(rejects=True):
                self._end(record.slot, stamp, "rejected", "bad")
            case records.Reviewed():
                self._end(record.slot, stamp, "passed", "good")
            case records.Cancelled():
                self._end(record.name, stamp, "cancelled", "bad")
            case records.ReviewSpoiled():
                self._end(record.slot, stamp, "void", "bad")

    def _check(self, run: Run, stamp: Stamp) -> None:
        tone: Tone = "good" if run.outcome == "passed" else "bad"
        self.spans.append(Span(str(stamp.by), f"check: {run.describe()}", run.ended - run.seconds, run.ended, tone))

    def _close(self, record: records.Closed, stamp: Stamp) -> None:
        self._moment(stamp, f"closed it: {record.outcome}", "good" if record.outcome == "done" else "bad")
        for name in list(self._held):
            self._end(name, stamp, "no result", "warn")

    def _steer(self, record: Record, stamp: Stamp) -> None:
        match record:
            case records.Opened():
                self._moment(stamp, "opened the task")
            case records.Reopened():
                self._moment(stamp, "reopened the task")
            case records.Amended():
                self._moment(stamp, f"amended it: {record.why}", "warn")
            case records.Decided():
                self._moment(stamp, f"recorded {record.id}")
            case records.Waived():
                self._moment(stamp, f"waived {record.code}", "warn")
            case Noticed():
                self._moment(stamp, record.text, "warn")

    def _take(self, name: str, stamp: Stamp) -> None:
        if name in self._held:
            self._end(name, stamp, "taken again", "warn")
        self._held[name] = Span(str(stamp.by), f"{name}: still at work", stamp.at, self._now)
        self.spans.append(self._held[name])

    def _end(self, name: str, stamp: Stamp, result: str, tone: Tone) -> None:
        """Work that nobody had taken is a moment."""
        span = self._held.pop(name, None)
        if span is None:
            self._moment(stamp, f"{name}: {result}", tone)
        else:
            span.what, span.end, span.tone = f"{name}: {result}", stamp.at, tone

    def _moment(self, stamp: Stamp, what: str, tone: Tone = "idle") -> None:
        self.spans.append(Span(str(stamp.by), what, stamp.at, stamp.at, tone))
