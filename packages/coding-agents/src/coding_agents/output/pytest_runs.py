"""pytest's output. A session that starts while another is open was printed by one of its tests."""

import re
from dataclasses import dataclass, field

from coding_agents.output.tally import Tally, lines_matching, numbers, total

_OUTCOME = r"\d{1,9} (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|rerun)"
_COLLECTED = r"(?:no|\d+(?:/\d+)?) tests? collected(?: \(\d+ deselected\))?"
_SUMMARY = rf"(?:{_OUTCOME}|no tests ran|{_COLLECTED})(?:, \d+ [a-z ]{{1,30}}){{0,12}}"
_EVENT = lines_matching(
    rf"(?:=+ )?(?P<summary>{_SUMMARY}) in [\d.]+(?:s| seconds)(?: \([^\n)]{{1,30}}\))?(?: =+)?$"
    r"|(?:\S{1,200}+ )?[.FEsxX]*+=++ (?P<header>test session starts) =+$"
    r"|=+ (?P<report>FAILURES|ERRORS|PASSES|XFAILURES|warnings summary) =+$"
    r"|=+ (?P<names>short test summary info) =+$"
    r"|-+ (?P<captured>Captured) \w+ \w+ -+$"
    r"|(?P<failure>FAILED|ERROR|SUBFAIL(?:ED)?[\[(].{0,300}?[\])]) (?P<name>[^\s\[(].*)"
    r"|!+ (?P<stopped>.{1,200}) !+$"
    r"|(?P<progress>[.FEsxXRuy,-]++) ++\[(?: *\d+%|[ \d]+/\d+)\]$"
)
_NAME = re.compile(r"[^\[]*?(?:\[.*?\])?(?= - |$)")


@dataclass
class _Session:
    start: int
    phase: str = "running"
    failing: list[str] = field(default_factory=list)
    stopped: bool = False
    progress: str = ""


def read(text: str) -> list[Tally]:
    tallies: list[Tally] = []
    sessions: list[_Session] = []
    doubtful: _Session | None = None
    for event in _EVENT.finditer(text):
        kind = event.lastgroup
        if doubtful and kind in ("captured", "names", "summary"):
            # The session goes on, so what looked like its summary was a test's own print.
            sessions.append(doubtful)
            tallies.pop()
        doubtful = None
        if kind in ("name", "stopped") and not sessions:
            continue
        if not sessions or kind == "header" or (kind == "progress" and sessions[-1].phase != "running"):
            sessions.append(_Session(event.start()))
        if kind == "summary":
            session = sessions.pop()
            tallies.append(_tally(session, event))
            doubtful = session if session.phase == "captured" else None
        else:
            _note(sessions[-1], event)
    if sessions and tallies:
        tallies[-1].complete = False
    return tallies or _without_summary(sessions, len(text))


def _note(session: _Session, event: re.Match[str]) -> None:
    if event.lastgroup in ("report", "captured", "names"):
        session.phase, session.failing = event.lastgroup, []
    elif event["progress"]:
        session.progress += event["progress"]
    elif event["stopped"]:
        session.stopped = True
    elif event["name"] and session.phase == "names":
        name = _NAME.match(event["name"][:1000])
        subtest = event["failure"].removeprefix("SUBFAILED") if event["failure"].startswith("SUB") else ""
        session.failing.append(f"{name[0] if name else event['name'][:200]} {subtest}".strip())


def _tally(session: _Session, summary: re.Match[str]) -> Tally:
    counted = numbers(summary["summary"])
    failed = total(counted, "failed", "error", "errors")
    return Tally(
        session.start,
        summary.end(),
        passed=total(counted, "passed", "xpassed"),
        failed=failed,
        skipped=total(counted, "skipped", "xfailed"),
        deselected=total(counted, "deselected"),
        failing=list(dict.fromkeys(session.failing)) if failed else [],
        complete=_explains(session, failed),
    )


def _explains(session: _Session, failed: int) -> bool:
    # A name without `::` is a file that could not be collected.
    return not session.stopped and len(session.failing) == failed and all("::" in name for name in session.failing)


def _without_summary(sessions: list[_Session], end: int) -> list[Tally]:
    """`-qq` prints only a letter for each test."""
    tallies = []
    for session in sessions:
        letters = session.progress
        failed = letters.count("F") + letters.count("E")
        if letters:
            passed, skipped = letters.count(".") + letters.count("X"), letters.count("s") + letters.count("x")
            failing = list(dict.fromkeys(session.failing))
            tallies.append(Tally(session.start, end, passed, failed, skipped, 0, failing, _explains(session, failed)))
    return tallies
