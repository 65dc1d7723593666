"""Sum the test counts of every run in a check's output."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from coding_agents.measure.output import cargo, ctest, go, javascript, pytest_runs, tap, unittest_runs
from coding_agents.measure.output.tally import LABEL, Tally, lines_matching, plain
from control_plane_schema.documents.contract import Counts

_READERS = (
    pytest_runs.read,
    unittest_runs.read,
    tap.read,
    javascript.read_jest,
    javascript.read_vitest,
    javascript.read_mocha,
    go.read,
    cargo.read,
    ctest.read,
)
_LABELLED = lines_matching(rf"({LABEL}) ?(.*)")
_BEYOND_TESTS = lines_matching(
    rf"(?:{LABEL} )?(?:"
    r"FAIL Required test coverage|ERROR: Coverage (?:failure|for )|Coverage failure:"
    r"|Jest: .{0,200}threshold|(?:ℹ|#) Error: [\d.]+% \w+ coverage"  # noqa: RUF001
    r"|error: could not compile|Fatal Python error"
    r"|\[INFO\] .{1,200} SKIPPED$|\[ERROR\] COMPILATION ERROR"  # Maven leaves out the modules after a failed one.
    r"|\[output cut here\])"  # What was cut may have held more failures.
)
# Without .PHONY, a folder named like the target makes make run nothing. So does a target with no recipe.
_MAKE_RAN_NOTHING = re.compile(
    r"\n+g?make(?:\[\d+\])?: (?:[`']tests?' is up to date|Nothing to be done for [`']tests?')\.\n+"
)


def read_counts(output: str) -> Counts | None:
    """The counts, or None where no runner's summary can be read."""
    text = plain(output)
    if text[:1] + text[-1:] != "\n\n":  # A large log comes so, and is not copied.
        text = f"\n{text}\n"
    tallies = _outermost(text)
    if not tallies:
        for part in _by_label(text):
            tallies += _outermost(part)
    if tallies:
        return _summed(tallies, text)
    return Counts(passed=0, failed=0) if _MAKE_RAN_NOTHING.fullmatch(text) else None


def _summed(tallies: list[Tally], text: str) -> Counts:
    failing = []
    for tally in tallies:
        failing += tally.failing
    return Counts(
        passed=sum(tally.passed for tally in tallies),
        failed=sum(tally.failed for tally in tallies),
        skipped=sum(tally.skipped for tally in tallies),
        deselected=sum(tally.deselected for tally in tallies),
        failing=distinct(failing),
        complete=all(tally.complete for tally in tallies) and not fails_beyond_tests(text),
    )


def fails_beyond_tests(text: str) -> bool:
    return _BEYOND_TESTS.search(text) is not None


def _outermost(text: str) -> list[Tally]:
    """A run inside another is something that a test printed."""
    found: list[Tally] = []
    for read in _READERS:
        found += read(text)
    kept: list[Tally] = []
    for tally in sorted(found, key=_outer_first):
        if not kept or tally.end > kept[-1].end:
            kept.append(tally)
    return kept


def _outer_first(tally: Tally) -> tuple[int, int]:
    return tally.start, -tally.end


def _by_label(text: str) -> Iterator[str]:
    parts: dict[str, bytearray] = defaultdict(bytearray)  # As strings, the lines of a large log would not fit.
    if "test" in text or "\n[0]" in text:
        for line in _LABELLED.finditer(text):
            parts[line[1]] += f"\n{line[2]}".encode(errors="replace")
    return ((parts.pop(label) + b"\n").decode() for label in sorted(parts))


def distinct(names: list[str]) -> list[str]:
    """Number namesakes, so that waiving one failure does not waive a later one of the same name."""
    numbered = []
    for name, times in sorted(Counter(names).items()):
        numbered.append(name)
        for index in range(2, times + 1):
            numbered.append(f"{name} ({index})")
    return numbered
