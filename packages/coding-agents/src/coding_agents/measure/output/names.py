"""The names of the tests that ran, passed or failed, where a runner prints them. Skipped tests did not run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coding_agents.measure.output.tally import LABEL, lines_matching
from control_plane_schema.documents.contract import Counts


class Ran(NamedTuple):
    name: str  # As the runner printed it.
    title: str  # Without its file, class, suite or parameters.


_LABEL = lines_matching(rf"{LABEL} ?")
_PYTEST = lines_matching(
    r"(?:PASSED|FAILED|ERROR|XPASS) (?P<name>\S+?::(?:\w+::)*(?P<title>[\w.]+)(?:\[.*?\])?)(?: |$)"
)
_UNITTEST = lines_matching(r"(?P<name>(?P<title>\w+) \([\w.]+\))(?:\n.*?)?? \.\.\. (?!skipped|expected failure)")
_GO = lines_matching(r" *--- (?:PASS|FAIL): (?P<name>(?P<title>[^\s/]+)\S*) \(")
_CARGO = lines_matching(r"test (?P<name>(?:\w+::)*(?P<title>\w+))(?: - should panic)? \.\.\. (?:ok|FAILED)")
_CARGO_DOCTEST = lines_matching(r"test (?P<name>(?P<title>\S+ - .*?)) ?\(line \d+\).* \.\.\. (?:ok|FAILED)")
_TAP = lines_matching(
    r" *(?:not )?ok \d+ - (?P<name>(?P<title>(?:(?! # (?i:skip|todo)).)+))$(?!(?:\n.*){2}\n *type: 'suite')"
)
# Node's spec reporter, jest, vitest and mocha: a mark, perhaps the file and suites, the title, and perhaps a time.
_TICKED = lines_matching(
    r" *[✓✔✕✖×] (?!failing tests:)(?P<name>(?:.* > )?(?P<title>.+?))"  # noqa: RUF001
    r"(?: \([\d.]+ ?m?s\)| \d+ms)?(?P<skipped> # .*)?$"
)
_CTEST = lines_matching(
    r" *\d+/\d+ Test +#\d+: (?P<name>(?P<title>.{1,500}?)) \.*+(?:   Passed|\*\*\*(?!Skipped|Not Run))"
)
_READERS = (_CTEST, _PYTEST, _UNITTEST, _GO, _CARGO, _CARGO_DOCTEST, _TAP, _TICKED)
_NOT_LOADED = re.compile(r"^\S+\.(?:py|[cm]?[jt]sx?)(?: \[.*\])?$|Test suite failed to run$|\._FailedTest\.")


def read_names(text: str) -> list[Ran]:
    """`text` is as `read_log` gives it. Namesakes are listed once each."""
    return list(_matches(text)) or list(_matches(_LABEL.sub("\n", text)))


def _matches(text: str) -> Iterator[Ran]:
    for reader in _READERS:
        for match in reader.finditer(text):
            if not match.groupdict().get("skipped") and not _NOT_LOADED.search(match["name"]):
                yield Ran(match["name"], match["title"].replace("\\#", "#"))


def failed_tests(counts: Counts | None) -> list[str]:
    """The tests that ran and failed, without the files that only failed to load."""
    if counts is None:
        return []
    return [name for name in counts.failing if not _NOT_LOADED.search(name)]
