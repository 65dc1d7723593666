"""The output of jest, vitest and mocha."""

import re

from coding_agents.measure.output.tally import Tally, lines_matching, numbers, total, with_surroundings

_JEST = lines_matching(
    r" ?(?:FAIL|PASS)  ?(?P<file>.+?)(?: \([\d.]+ m?s(?:, .{1,30})?\))?$"
    r"|  ● (?P<name>.+)"
    r"|(?P<repeat>Summary of all failing tests)$"
    r"|Test Suites: (?P<files>.{0,100}total)\nTests: +(?P<tests>.{0,100}total)$"
    r"|(?P<none>No tests found, exiting with code \d)"
)
_VITEST = lines_matching(
    r" FAIL  (?P<name>.+)"
    r"| Test Files  (?P<files>.{1,100})\n +Tests  (?P<tests>.{1,100})(?:\nType Errors .*)?(?P<errors>\n +Errors  )?"
    r"|(?P<none>No test files found, exiting with code \d)"
)
_MOCHA = lines_matching(r"  (\d{1,9}) passing \(\d+\w+\)(?:\n  (\d{1,9}) pending)?(?:\n  (\d{1,9}) failing)?$")
_MOCHA_FAILURE = lines_matching(r"\n  \d+\) ((?:.+\n {7,}){0,12}?.+):$")


def read_jest(text: str) -> list[Tally]:
    if "\nTest Suites: " not in text and "\nNo tests found, " not in text:
        return []
    tallies: list[Tally] = []
    file = ""
    names: list[str] = []
    for event in _JEST.finditer(text):
        if event["file"]:
            file = event["file"]
        elif event["repeat"]:
            names = []
        elif event["name"]:
            names += [f"{file} > {event['name']}"] if event["name"] != "Console" else []
        elif file or not tallies or tallies[-1].complete:  # After bailing, jest may print its summary twice.
            tally = _tally(event, names)
            suites = numbers(event["files"] or "")
            bailed = tally.failed and total(suites, "failed", "passed", "skipped") < total(suites, "total")
            if bailed or any(name.endswith("> Test suite failed to run") for name in names):
                tally.complete = False
            tallies.append(tally)
            file, names = "", []
    return tallies


def read_vitest(text: str) -> list[Tally]:
    if "\n Test Files  " not in text and "\nNo test files found, " not in text:
        return []
    tallies = []
    names: list[str] = []
    for event in _VITEST.finditer(text):
        if event["name"]:
            names.append(event["name"].strip())
            continue
        tally = _tally(event, names)
        unloaded = any(" > " not in name for name in names)
        if unloaded or event["errors"] or _has_unfinished(event["files"]) or _has_unfinished(event["tests"]):
            tally.complete = False
        tallies.append(tally)
        names = []
    return tallies


def _has_unfinished(summary: str | None) -> bool:
    planned = re.search(r"\((\d{1,9})\)", summary or "")
    return planned is not None and sum(numbers(summary or "").values()) < int(planned[1])


def _tally(summary: re.Match[str], names: list[str]) -> Tally:
    counted = numbers(summary["tests"] or "")
    tally = Tally(summary.start(), summary.end(), total(counted, "passed"))
    tally.skipped = total(counted, "skipped", "todo", "expected fail")
    # A file that cannot be loaded fails with no failing test.
    tally.failed = max(total(counted, "failed"), total(numbers(summary["files"] or ""), "failed"))
    if tally.failed:
        # A test with several errors is named once for each.
        tally.failing = names if len(names) == tally.failed else list(dict.fromkeys(names))
    tally.complete = len(tally.failing) == tally.failed
    return tally


def read_mocha(text: str) -> list[Tally]:
    summaries = list(_MOCHA.finditer(text)) if " passing (" in text else []
    tallies = []
    for summary, _, after in with_surroundings(text, summaries):
        passed, skipped, failed = (int(number or 0) for number in summary.groups())
        names = [" ".join(title.split()) for title in _MOCHA_FAILURE.findall(text, after.start, after.stop)][:failed]
        # A failing hook keeps the rest of its suite from running.
        complete = len(names) == failed and not any('" hook' in name or "Uncaught error" in name for name in names)
        tallies.append(Tally(summary.start(), summary.end(), passed, failed, skipped, 0, names, complete))
    return tallies
