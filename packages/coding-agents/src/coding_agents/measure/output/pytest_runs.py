"""pytest's output. A session that starts while another is open was printed by one of its tests."""

import re
from collections import Counter
from dataclasses import dataclass, field

from coding_agents.measure.output.tally import Tally, lines_matching, numbers, total

_OUTCOME = r"\d{1,9} (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|rerun)"
_COLLECTED = r"(?:no|\d+(?:/\d+)?) tests? collected(?: \(\d+ deselected\))?"
_SUMMARY = rf"(?:{_OUTCOME}|no tests ran|{_COLLECTED})(?:, \d+ [a-z ]{{1,30}}){{0,12}}"
_EVENT = lines_matching(
    rf"(?P<ruled>=+ )?(?P<summary>{_SUMMARY}) in [\d.]+(?:s| seconds)(?: \([^\n)]{{1,30}}\))?(?: =+)?$"
    r"|(?:\S{1,200}+ )?[.FEsxX]*+=++ (?P<header>test session starts) =+$"
    r"|=+ (?P<report>FAILURES|ERRORS|PASSES|XFAILURES|warnings summary) =+$"
    r"|=+ (?P<names>short test summary info) =+$"
    r"|-+ (?P<captured>Captured) \w+ \w+ -+$"
    r"|(?P<failure>FAILED|ERROR|SUBFAIL(?:ED)?[\[(].{0,300}?[\])]) (?P<name>[^\s\[(].*)"
    r"|!+ (?P<stopped>.{1,200}) !+$"
    r"|(?P<progress>[.FEsxXRuy,-]++) ++\[(?: *\d+%|[ \d]+/\d+)\]$"
)
_NAME = re.compile(r"[^\[]*?(?:\[.*?\])?(?= - |$)")


_ONLY_LISTED = re.compile(r"(?:\n\S+\.py: \d+)++\s*")


@dataclass
class _Session:
    start: int
    end: int
    ruled: bool  # It has a header, so its summary stands between rulers. With -q it has neither.
    phase: str = "running"
    failing: list[str] = field(default_factory=list)
    stopped: bool = False
    letters: list[str] = field(default_factory=list)


def read(text: str) -> list[Tally]:
    if _ONLY_LISTED.fullmatch(text):
        return [Tally(0, len(text))]
    log = _Log()
    for event in _EVENT.finditer(text):
        log.take(event)
    if log.tallies and any(session.ruled for session in log.open):
        log.tallies[-1].complete = False
    return log.tallies + [_from_letters(session) for session in log.open if session.letters and not session.ruled]


@dataclass
class _Log:
    tallies: list[Tally] = field(default_factory=list)
    open: list[_Session] = field(default_factory=list)
    doubtful: _Session | None = None
    first_ruled: int | None = None

    def take(self, event: re.Match[str]) -> None:
        kind = event.lastgroup
        if self.doubtful and kind not in ("header", "progress"):
            # The session goes on, so what looked like its summary was a test's own print.
            self.open.append(self.doubtful)
            self.tallies.pop()
        self.doubtful = None
        if kind in ("name", "stopped") and not self.open:
            return
        if not self.open or kind == "header" or (kind == "progress" and self.open[-1].phase != "running"):
            self.open.append(_Session(event.start(), event.end(), ruled=kind == "header" or bool(event["ruled"])))
        if kind != "summary":
            _note(self.open[-1], event)
        elif self.open[-1].ruled == bool(event["ruled"]) or not (self.open[-1].ruled or self.open[-1].letters):
            self._close(self.open.pop(), event)

    def _close(self, session: _Session, summary: re.Match[str]) -> None:
        tally = _from_summary(session, summary)
        if session.ruled and self.first_ruled is None:
            self.first_ruled = session.start
        elif not (session.ruled or session.letters) and (tally.passed or tally.failed) and self.first_ruled is not None:
            # With -q -s nothing marks the start, and the sessions that tests ran come first.
            tally.start = self.first_ruled
        self.tallies.append(tally)
        if not self.open and session.phase == "captured":
            self.doubtful = session


def _note(session: _Session, event: re.Match[str]) -> None:
    session.end = event.end()
    if event.lastgroup in ("report", "captured", "names"):
        session.phase, session.failing = event.lastgroup, []
    elif event["progress"]:
        session.letters.append(event["progress"])
    elif event["stopped"]:
        session.stopped = True
    elif event["name"] and session.phase == "names":
        name = _NAME.match(event["name"][:1000])
        subtest = event["failure"].removeprefix("SUBFAILED") if event["failure"].startswith("SUB") else ""
        session.failing.append(f"{name[0] if name else event['name'][:200]} {subtest}".strip())


def _from_summary(session: _Session, summary: re.Match[str]) -> Tally:
    counted = numbers(summary["summary"])
    tally = Tally(session.start, summary.end(), total(counted, "passed", "xpassed"))
    tally.skipped, tally.deselected = total(counted, "skipped", "xfailed"), total(counted, "deselected")
    return _with_failures(tally, session, total(counted, "failed", "error", "errors"))


def _from_letters(session: _Session) -> Tally:
    """`-qq` prints no summary, only a letter for each test."""
    letters = Counter("".join(session.letters))
    tally = Tally(session.start, session.end, total(letters, ".", "X"), skipped=total(letters, "s", "x"))
    return _with_failures(tally, session, total(letters, "F", "E"))


def _with_failures(tally: Tally, session: _Session, failed: int) -> Tally:
    names = session.failing if failed else []
    tally.failed, tally.failing = failed, list(dict.fromkeys(names))
    # A name without `::` is a file that could not be collected.
    tally.complete = not session.stopped and len(names) == failed and all("::" in name for name in names)
    return tally
