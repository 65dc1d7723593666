"""The closing lines of runners that have no reader of their own. They give counts, but no names."""

import re
from collections import Counter

from coding_agents.measure.output.tally import lines_matching
from control_plane_schema.documents.contract import Counts

# The group is the part that holds the numbers, as `3 passed` or as `passed: 3`.
_SUMMARIES = {
    "RSpec": r"(\d+ examples?, \d+ failures?.*)",
    "minitest": r"(\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors.*)",
    "Jasmine": r"(\d+ specs?, \d+ failures?.*)",
    "PHPUnit": r"OK \((\d+ tests?), \d+ assertions?\)|(Tests: \d+, Assertions: .*)|()No tests executed!",
    "Pest": r" +Tests: +(\d+ [a-z].*)",
    "AVA, Playwright": r"((?:  \d+ (?:tests? )?(?:passed|failed|skipped|todo|flaky)(?: \([\d.]+\w+\))?\n)++)",
    "node-tap": r"# \{ (total: \d+.*) \}$",
    "uvu": r"(  Total: +\d+\n  Passed: +\d+\n  Skipped: +\d+)",
    "Deno": r"(?:ok|FAILED) \| (\d+ passed.*\| \d+ failed.*)",
    "Bun": r"( \d+ pass\n(?: \d+ (?:skip|todo|filtered out)\n)* \d+ fail)$",
    "dotnet": r"(?:\w+! +- |Test summary: )((?:Failed|total): +\d+, .*)|(  total: \d+\n  failed: \d+\n.*\n.*)",
    "nextest": r" +Summary \[.*\] [\d/]+ tests? run: (.*)",
    "gotestsum": r"DONE (\d+ tests?.*) in [\d.]+s$",
    "pytest's plugins": r"Results \([\d.]+s.*\):((?:\n +\d+ [a-z]+)++)",
    "JSON of jest and vitest": r'\{("num(?:Failed|Total)TestSuites":.{0,400})',
    "JSON of mocha": r'  "stats": \{((?:\n    .*){5})',
    "JUnit XML": r'(?:<\?xml.*\n)?<testsuites? ([^<>\n]*\btests="\d+"[^<>\n]*)>',
}
_SUMMARY = lines_matching("|".join(_SUMMARIES.values()))
_NUMBER_LAST = re.compile(r'(?P<word>[A-Za-z]+)"?[:=][ "]*(?P<number>\d{1,9})\b')
_NUMBER_FIRST = re.compile(r"\b(?P<number>\d{1,9}) (?:tests? (?=[a-z]))?(?P<word>[a-z]+)")
_MEANINGS = {
    "all": re.compile(r"examples?|specs?|runs|tests?|total"),
    "passed": re.compile(r"pass(?:e[sd])?|succeeded|flaky|numpassedtests"),
    "failed": re.compile(r"fail(?:ed|ures?)?|errors?|numfailedtests"),
    "skipped": re.compile(r"skip(?:ped|s)?|pending|todo|ignored|incomplete|num(?:pending|todo)tests"),
}


def read_summaries(text: str) -> Counts | None:
    """`text` begins and ends with a line feed. None if it has no such line."""
    summaries = [_counts("".join(found.groups(""))) for found in _SUMMARY.finditer(text)]
    if not summaries:
        return None
    failed = sum(each.failed for each in summaries)
    return Counts(
        passed=sum(each.passed for each in summaries),
        failed=failed,
        skipped=sum(each.skipped for each in summaries),
        complete=not failed,
    )


def _counts(summary: str) -> Counts:
    numbers: Counter[str] = Counter()
    for pair in list(_NUMBER_LAST.finditer(summary)) or _NUMBER_FIRST.finditer(summary):
        for meaning, words in _MEANINGS.items():
            if words.fullmatch(pair["word"].lower()):
                numbers[meaning] += int(pair["number"])
    if "passed" not in numbers:
        numbers["passed"] = max(numbers["all"] - numbers["failed"] - numbers["skipped"], 0)
    return Counts(passed=numbers["passed"], failed=numbers["failed"], skipped=numbers["skipped"])
