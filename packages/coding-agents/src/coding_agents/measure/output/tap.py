"""Node's own runner, with its TAP and spec reporters, and tape."""

import re

from coding_agents.measure.output.tally import Tally, lines_matching, total, with_surroundings

_SUMMARY = lines_matching(
    r"(?P<mark>[#\u2139]) tests \d+(?:\n(?P=mark) (?:suites|pass|fail|cancelled|skip|skipped|todo) +\d{1,9}$){1,6}"
)
_TAP_RESULT = lines_matching(
    r"(?P<indent> *+)(?:# Subtest: (?P<entered>.*)|not ok \d+ (?:- )?(?P<name>.*)"
    r"(?P<details>(?:\n(?P=indent)  .*){0,8}))"
)
_SPEC_FAILURE = lines_matching(r"(?:test at (?P<file>.+):\d+:\d+\n)?✖ (?P<name>.+) \([\d.]+ms\)(?P<todo> # .*)?$")
_SOURCE_FILE = re.compile(r"\S+\.[cm]?[jt]sx?")
_PATH_WITH_SPACES = re.compile(r"(?:/|tests?/).*\.[cm]?[jt]sx?|.*[._-](?:test|spec)\.[cm]?[jt]sx?")
# At the top level: a suite's heading, or a pass, perhaps after the plan that ends its subtests.
_TOP_LEVEL = lines_matching(
    r"▶ (?P<suite>.+)|✔ (?P<ticked>.+) \([\d.]+ms\)$|(?P<plan>    1\.\.\d+\n)?ok \d+ - (?P<numbered>.+)"
)


def read(text: str) -> list[Tally]:
    if not _has_summary(text):
        return []
    summaries = list(_SUMMARY.finditer(text))
    tallies = []
    for summary, before, after in with_surroundings(text, summaries):
        counted = {word: int(number) for word, number in re.findall(r"(\w+) +(\d{1,9})", summary[0])}
        if "pass" not in counted:
            continue
        tally = Tally(summary.start(), summary.end(), failed=total(counted, "fail", "cancelled"))
        tally.passed = max(counted["pass"] - len(_passed_files(text[before])), 0)
        tally.skipped = total(counted, "skip", "skipped", "todo")
        if tally.failed and summary["mark"] == "#":
            _name_from_tap(tally, text[before])
        elif tally.failed:
            _name_from_spec(tally, text[after])
        # A file that fails to load is reported as one test, named by its path.
        if total(counted, "cancelled") or any(map(_SOURCE_FILE.fullmatch, tally.failing)):
            tally.complete = False
        tallies.append(tally)
    return tallies


def is_file_name(title: str) -> bool:
    return bool(_SOURCE_FILE.fullmatch(title) or _PATH_WITH_SPACES.fullmatch(title))


def titles_like_files(text: str) -> list[str]:
    """Those of the passes that `read` takes for files without tests."""
    return _passed_files(text) if _has_summary(text) else []


def _has_summary(text: str) -> bool:
    return "\n# tests " in text or "\n\u2139 tests " in text


def _passed_files(text: str) -> list[str]:
    """Node reports a file as one test that passed if it holds none, or in later versions if none matches the filter."""
    files, suite = [], ""
    for line in _TOP_LEVEL.finditer(text):
        title = line["ticked"] or line["numbered"]
        if title and title != suite and not line["plan"] and is_file_name(title):
            files.append(title)
        suite = line["suite"] or ""
    return files


def _name_from_tap(tally: Tally, text: str) -> None:
    entered: list[str] = []
    parents = 0
    for result in _TAP_RESULT.finditer(text):
        depth = len(result["indent"]) // 4
        if result["entered"] is not None:
            entered[depth:] = [result["entered"]]
        elif "failureType: 'subtestsFailed'" in result["details"]:
            parents += 1
        elif not re.search(r"(?i) # (?:todo|skip)", result["name"]):
            tally.failing.append(" > ".join([*entered[:depth], result["name"]]))
    tally.complete = bool(tally.failing) and len(tally.failing) + parents >= tally.failed


def _name_from_spec(tally: Tally, text: str) -> None:
    """The list leaves out tests that failed only through their subtests, though the count has them."""
    for failure in _SPEC_FAILURE.finditer(text.partition("\n✖ failing tests:")[2]):
        if not failure["todo"]:
            in_file = failure["file"] and not _SOURCE_FILE.fullmatch(failure["name"])
            tally.failing.append(f"{failure['file']} > {failure['name']}" if in_file else failure["name"])
    tally.complete = bool(tally.failing)
