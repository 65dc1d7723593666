"""The output of `go test`. Without -v it names no passing test, so a passing package counts as one pass."""

import json
import re

from coding_agents.measure.output.tally import Tally, lines_matching

_EVENT = lines_matching(
    r" *+--- (?P<outcome>PASS|FAIL|SKIP): (?P<test>\S+) \([\d.]+s\)$"
    r"|(?P<verdict>ok  |FAIL|\?   )\t(?P<package>\S+)(?P<note>(?:\t(?:[\d.]+s|\(cached\)|\[)| \[).*)"
    r"|(?P<run>=== RUN  )"
    r"|(?P<crash>panic: |fatal error: )"
)
_JSON_OUTPUT = lines_matching(r'\{(?:"Time":"[^"\n]*",)?"Action":"output","Package":"([^"\n]+)".*?"Output":(".*")\}$')


def read(text: str) -> list[Tally]:
    return _read_plain(text) + (_read_json(text) if '"Action":"output"' in text else [])


def _read_plain(text: str) -> list[Tally]:
    if not any(mark in text for mark in ("\nok  \t", "\nFAIL\t", "\n?   \t")):
        return []
    tallies = []
    events: list[re.Match[str]] = []
    for event in _EVENT.finditer(text):
        events.append(event)
        if event["verdict"]:
            tallies.append(_package(events))
            events = []
    return tallies


def _package(events: list[re.Match[str]]) -> Tally:
    verdict = events[-1]
    results = _innermost_results(events)
    failing = sorted({f"{verdict['package']}.{name}" for name, outcome in results if outcome == "FAIL"})
    tally = Tally(events[0].start(), verdict.end())
    tally.passed = sum(outcome == "PASS" for _, outcome in results)
    tally.skipped = sum(outcome == "SKIP" for _, outcome in results)
    if verdict["verdict"] == "FAIL":
        tally.failing, tally.failed = failing, len(failing) or 1
        tally.complete = bool(failing) and not any(event["crash"] for event in events)
    elif not results and verdict["verdict"] == "ok  " and "[no tests to run]" not in verdict["note"]:
        tally.passed = 1
    return tally


def _innermost_results(events: list[re.Match[str]]) -> list[tuple[str, str]]:
    """Each test's name and outcome, but for the tests that only repeat the outcome of their subtests."""
    results = [(event["test"], event["outcome"]) for event in events if event["test"]]
    repeated = set()
    for name, outcome in results:
        parent = name.rpartition("/")[0]
        repeated.add((parent, outcome))
        repeated.add((parent, "PASS"))
    return [result for result in results if result not in repeated]


def _read_json(text: str) -> list[Tally]:
    """`-json` wraps the lines of `-v`, with the packages interleaved."""
    printed: dict[str, list[str]] = {}
    events = list(_JSON_OUTPUT.finditer(text))
    for event in events:
        try:
            printed.setdefault(event[1], ["\n"]).append(json.loads(event[2]))
        except ValueError:
            continue
    tallies = []
    for lines in printed.values():
        tallies += _read_plain("".join(lines))
    for index, tally in enumerate(tallies):
        tally.start, tally.end = events[0].start() + index, events[0].start() + index + 1
    return tallies
