"""Counts and names from the JUnit XML files that a run wrote."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from coding_agents.measure.output.counts import distinct
from coding_agents.measure.output.names import Ran
from coding_agents.measure.output.tap import is_file_name
from coding_agents.measure.run_files import is_from, xml_files_at
from coding_agents.measure.runners import runners_in
from control_plane_schema.documents.contract import Counts, Run

# Limit (bytes): A JUnit XML file.
SIZE_LIMIT = 64 << 20
_ROOTS = ("testsuites", "testsuite")
_NOT_RUN = ("notrun", "disabled", "skipped")
_NAMED_FILE = re.compile(r"""["']([^"'=\n]+\.xml)["']|([^\s"'=:,;<>|&()]+\.xml)\b""")
_MAVEN = ["**/target/surefire-reports/*.xml"]
_GRADLE = ["**/build/test-results/**/*.xml"]
_USUAL_PLACES = {"mvn": _MAVEN, "mvnw": _MAVEN, "gradle": _GRADLE, "gradlew": _GRADLE}


class Results(NamedTuple):
    counts: Counts
    names: list[Ran]


class UnknownResultsError(Exception):
    """Why a run's results are not known."""


def read_results(root: Path, run: Run) -> Results | None:
    """From the paths in `run.junit`. With none, from the reports that `_found_reports` gives."""
    cases: list[_Case] = []
    if run.junit:
        for path in run.junit:
            cases += _declared_cases(root, path, run)
        return _summed(cases)
    reports = _found_reports(root, run)
    if not reports:
        return None
    for file in reports:
        cases += _cases(file)
    return _summed(cases)


def _found_reports(root: Path, run: Run) -> list[Path]:
    """Those that the run wrote where its command or its runner's options say, or where that runner usually does."""
    files: set[Path] = set()
    for folder in ["", *re.findall(r"\bcd ([\w./-]+)", run.command)]:
        for name in _names_in(run.command):
            files.update(_written(root / folder, name, run))
    for call in runners_in(root, run.command):
        named = _names_in(" ".join((*call.words, *call.place.outputs)))
        for path in [*named, *_USUAL_PLACES.get(call.runner, ["junit.xml"])]:
            if call.runner.startswith("gradle") and run.exit == 0:  # It keeps the reports that are up to date.
                files.update(xml_files_at(root / call.folder, path))
            else:
                files.update(_written(root / call.folder, path, run))
    return [file for file in sorted(files) if _looks_like_a_report(file)]


def _names_in(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in _NAMED_FILE.findall(text)]


class _Case(NamedTuple):
    ran: Ran
    result: str  # passed, failed or skipped; or `unexplained`, a failure that is no test's.


def _declared_cases(root: Path, path: str, run: Run) -> Iterator[_Case]:
    is_one_file = not (root / path).is_dir() and "*" not in path
    files = [file for file in _written(root, path, run) if is_one_file or _looks_like_a_report(file)]
    if not files:
        raise UnknownResultsError(f"wrote no JUnit XML to {path}")
    for file in files:
        yield from _cases(file)


def _written(root: Path, path: str, run: Run) -> list[Path]:
    return [file for file in xml_files_at(root, path) if is_from(run, file)]


def _looks_like_a_report(file: Path) -> bool:
    """A run may write other XML too, such as its coverage."""
    try:
        with file.open("rb") as stream:
            start = io.BytesIO(stream.read(1 << 16).lstrip())
        _, first = next(ElementTree.iterparse(start, ["start"]))
    except (OSError, ValueError, LookupError, ElementTree.ParseError):
        return False
    return _tag(first) in _ROOTS


def _cases(file: Path) -> list[_Case]:
    try:
        if file.stat().st_size > SIZE_LIMIT:
            raise UnknownResultsError(f"{file.name} is over {SIZE_LIMIT >> 20} MB")
        # What a script prints before the declaration is often an empty line, which XML forbids.
        top = ElementTree.fromstring(file.read_bytes().lstrip())
    except (OSError, ValueError, LookupError, ElementTree.ParseError) as error:
        raise UnknownResultsError(f"{file.name} cannot be read as XML: {error}") from None
    if _tag(top) not in _ROOTS:
        raise UnknownResultsError(f"{file.name} is not JUnit XML: it starts with <{_tag(top)}>")
    cases = [_case(element) for element in top.iter() if _tag(element) == "testcase"]
    if _has_failure_beyond_cases(top, any(case.result == "failed" for case in cases)):
        cases.append(_Case(Ran("", ""), "unexplained"))
    return [case for case in cases if not _is_file_without_tests(case)]


def _case(element: ElementTree.Element) -> _Case:
    title, place = (" ".join(element.get(key, "").split()) for key in ("name", "classname"))
    name = title if place in ("", title) else f"{place}.{title}"
    ran = Ran(name, re.sub(r"(?<=\w)[(\[].*", "", title))
    marks = {_tag(child) for child in element}
    if marks & {"failure", "error"} or element.get("status") in ("fail", "failed"):
        return _Case(ran, "failed" if title else "unexplained")
    return _Case(ran, "skipped" if "skipped" in marks or element.get("status") in _NOT_RUN else "passed")


def _has_failure_beyond_cases(top: ElementTree.Element, has_failed_case: bool) -> bool:
    """A suite may fail as a whole, with an element of its own or only in its totals."""
    for suite in top.iter():
        if _tag(suite) not in _ROOTS:
            continue
        if any(_tag(child) in ("failure", "error") for child in suite):
            return True
        if not has_failed_case and any(suite.get(key, "").strip("0 ") for key in ("failures", "errors")):
            return True
    return False


def _is_file_without_tests(case: _Case) -> bool:
    """Node reports one as a test that passed."""
    return case.result == "passed" and case.ran.name.startswith("test.") and is_file_name(case.ran.title)


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _summed(cases: list[_Case]) -> Results:
    results = [case.result for case in cases]
    counts = Counts(
        passed=results.count("passed"),
        failed=results.count("failed") + results.count("unexplained"),
        skipped=results.count("skipped"),
        failing=distinct([case.ran.name for case in cases if case.result == "failed"]),
        complete="unexplained" not in results,
    )
    return Results(counts, [case.ran for case in cases if case.result in ("passed", "failed")])
