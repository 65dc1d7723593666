"""The output of jest, vitest and mocha."""

import re

from coding_agents.output.tally import Tally, lines_matching, numbers, total

_JEST = lines_matching(
    r"(?:FAIL|PASS) (?P<file>.+?)(?: \([\d.]+ m?s(?:, .{1,30})?\))?$"
    r"|  ● (?P<name>.+)"
    r"|(?P<repeat>Summary of all failing tests)$"
    r"|Test Suites: (?P<suites>.{0,100}total)\nTests: +(?P<tests>.{0,100}total)$"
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
    tallies = []
    file = ""
    names: list[str] = []
    for event in _JEST.finditer(text):
        if event["file"]:
            file = event["file"]
        elif event["repeat"]:
            names = []
        elif event["name"]:
            if event["name"] != "Console":
                names.append(f"{file} > {event['name']}")
        else:
            tally = _tally(event, list(dict.fromkeys(names)))
            # `1 of 3 total` means that jest bailed, or that whole files were skipped.
            suites = numbers(event["suites"] or "")
            bailed = bool(tally.failed) and total(suites, "failed", "passed", "skipped") < total(suites, "total")
            unloaded = any(name.endswith("> Test suite failed to run") for name in names)
            if unloaded or bailed:
                tally.complete = False
            tally.failed = max(tally.failed, total(suites, "failed"))
            tallies.append(tally)
            names = []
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
        tally = _tally(event, list(dict.fromkeys(names)))
        unloaded = any(" > " not in name for name in names)
        if unloaded or event["errors"] or _has_unfinished(event["files"]) or _has_unfinished(event["tests"]):
            tally.complete = False
        tally.failed = max(tally.failed, total(numbers(event["files"] or ""), "failed"))
        tallies.append(tally)
        names = []
    return tallies


def _has_unfinished(summary: str | None) -> bool:
    planned = re.search(r"\((\d{1,9})\)", summary or "")
    return planned is not None and sum(numbers(summary or "").values()) < int(planned[1])


def _tally(summary: re.Match[str], names: list[str]) -> Tally:
    counted = numbers(summary["tests"] or "")
    failed = total(counted, "failed")
    skipped = total(counted, "skipped", "todo", "expected fail")
    failing = names if failed else []
    return Tally(
        summary.start(), summary.end(), total(counted, "passed"), failed, skipped, 0, failing, len(failing) == failed
    )


def read_mocha(text: str) -> list[Tally]:
    summaries = list(_MOCHA.finditer(text)) if " passing (" in text else []
    tallies = []
    for summary, end in zip(summaries, [*(later.start() for later in summaries[1:]), len(text)], strict=False):
        passed, skipped, failed = (int(number or 0) for number in summary.groups())
        names = [" ".join(title.split()) for title in _MOCHA_FAILURE.findall(text, summary.end(), end)][:failed]
        # A failing hook keeps the rest of its suite from running.
        complete = len(names) == failed and not any('" hook' in name or "Uncaught error" in name for name in names)
        tallies.append(Tally(summary.start(), summary.end(), passed, failed, skipped, 0, names, complete))
    return tallies
