"""The output of Python's unittest, which Django shares."""

import re

from coding_agents.measure.output.tally import Tally, lines_matching, total

_EVENT = lines_matching(
    r"={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (?P<name>.+)"
    r"|Ran (?P<ran>\d{1,9}) tests? in [\d.]+s\n\n(?:OK|FAILED|NO TESTS RAN)(?: \((?P<details>.{1,200})\))?$"
)
_NAME = re.compile(r"(\w+) \(([\w.]+)\)(.*)")
_NOT_A_TEST = re.compile(r"_FailedTest|\.setUp(?:Class|Module)$")
# A name on the command line that leads nowhere is reported as one failed test, though none ran.
_NO_SUCH_TEST = re.compile(
    r"\n-{70}\n(?:AttributeError: (?:module|type object) |ImportError: Failed to import test module: .*\n"
    r"Traceback.*\n.*loadTestsFromName\n(?:    .*\n){1,2}ModuleNotFoundError)"
)


def read(text: str) -> list[Tally]:
    if "\nRan " not in text:
        return []
    tallies = []
    failures: list[re.Match[str]] = []
    for event in _EVENT.finditer(text):
        if event["name"]:
            failures.append(event)
            continue
        counted = {word: int(n) for word, n in re.findall(r"(\w[a-z ]*)=(\d{1,9})", event["details"] or "")}
        failed = total(counted, "failures", "errors", "unexpected successes")
        skipped = total(counted, "skipped", "expected failures")
        # Earlier failures stay for an enclosing run: this one may have been printed inside a failure's report.
        own = failures[-failed:] if failed else []
        del failures[len(failures) - len(own) :]
        tallies.append(_tally(text, event, own, failed, skipped))
    return tallies


def _tally(text: str, summary: re.Match[str], failures: list[re.Match[str]], failed: int, skipped: int) -> Tally:
    """One run, from the heading of its first failure to its summary."""
    start = failures[0].start() if failures else summary.start()
    ran = int(summary["ran"])
    if len(failures) == ran > 0 and all(_NO_SUCH_TEST.match(text, each.end()) for each in failures):
        return Tally(start, summary.end(), complete=False)
    names = [_name(failure["name"]) for failure in failures]
    failed_tests = len({name.split()[0] for name in names if name.strip()}) or failed
    return Tally(
        start,
        summary.end(),
        passed=max(ran - failed_tests - skipped, 0),
        failed=failed,
        skipped=skipped,
        failing=names,
        complete=len(names) == failed and not any(map(_NOT_A_TEST.search, names)),
    )


def _name(heading: str) -> str:
    parts = _NAME.fullmatch(heading)
    if not parts:
        return heading
    method, place, subtest = parts.groups()
    return f"{place.removesuffix(f'.{method}')}.{method}{subtest}"
