"""Tells a run that exited 0 though it executed no test, as under a filter that matches nothing.

A job counts no tests. It asks only whether a test runner said "none", and none said "some".
"""

import re
from pathlib import Path

from control_plane_schema.documents.contract import Run
from control_plane_schema.run.process import LOG_HEAD, LOG_TAIL, log_end

# Each pattern is for the start of a line.
_NONE_RAN = (
    r"(?:ok  |\?   )\t.*\[no test(?:s to run| files)\]|--- SKIP: ",  # go
    r"Ran 0 tests in |Ran (\d+) tests? in .*\n\nOK \(skipped=\1\)",  # unittest
    r"=* ?\d+ (?:skipped|deselected|xfailed)\b.* in \d",  # pytest
    r"test result: ok\. 0 passed",  # cargo
    r"[#\u2139] pass +0$",  # node
    r".*--test-(?:name-pattern|skip-pattern|only)\b(?s:.*)\n[#\u2139] pass ",  # node, whose files pass if none matches
    r"No test(?:s| files|s were) found| *Tests:? +\d+ (?:skipped|todo)",  # jest, vitest, ctest
    r" *0 passing\b",  # mocha
    r"0 (?:examples|specs|runs|tests), |No tests executed!|(?:\[INFO\] )?Tests run: 0,",  # RSpec, PHPUnit, Maven
    r".* Test +#\d+: .*\*\*\*(?:Skipped|Not Run)",  # ctest
)
_SOME_RAN = (
    r" *--- PASS: ",  # go -v
    r"Ran ([1-9]\d*) tests? in .*\n\nOK(?! \(skipped=\1\))",  # unittest
    r"(?! *Test (?:Suites|Files)).{0,200}?\b[1-9]\d* pass(?:ed|ing)\b",  # pytest, cargo, jest, vitest, mocha
    r" *(?:✔|ok \d+) (?!.*\.[cm]?[jt]sx?(?: \([\d.]+ms\))?$|.* # (?:SKIP|TODO))",  # node and tape, but no file
    r".* Test +#\d+: .* Passed ",  # ctest
    r"[1-9]\d* (?:examples?|specs?|runs|tests?), |OK \([1-9]|(?:\[INFO\] )?Tests run: [1-9]",  # RSpec, PHPUnit, Maven
)
_SOME_FAILED = r"FAILED \((?:failures|errors)=|=* ?\d+ failed\b.* in \d| *--- FAIL: "
_GO_PACKAGE_PASSED = r"ok  \t(?!.*\[no tests to run\])"


def read_output(log: Path) -> str:
    return log_end(log, LOG_HEAD + LOG_TAIL)


def with_empty_run_noted(run: Run, output: str, earlier_output: str = "") -> Run:
    if run.outcome != "passed":
        return run
    if executed_no_test(f"{run.command}\n{output}"):
        run.outcome, run.cause = "no-tests", "executed no test"
    elif _shows_tests(earlier_output) and not _shows_tests(output):
        run.outcome, run.cause = "no-tests", "printed no summary of its tests, though it did before"
    return run


def last_output(root: Path, runs: list[Run], command: str) -> str:
    """That of the check's latest run, but for those that were already found empty."""
    for run in reversed(runs):
        if run.command == command and run.outcome != "no-tests":
            return read_output(root / run.log)
    return ""


def executed_no_test(output: str) -> bool:
    """False also where the output is of no test runner that is known here."""
    if not _has_line(_NONE_RAN, output) or _has_line(_SOME_RAN, output):
        return False
    is_verbose_go = "=== RUN" in output  # It says "ok" also of a package whose tests were all skipped.
    return is_verbose_go or not _has_line((_GO_PACKAGE_PASSED,), output)


def _shows_tests(output: str) -> bool:
    return _has_line((*_SOME_RAN, _GO_PACKAGE_PASSED, _SOME_FAILED), output)


def _has_line(starts: tuple[str, ...], output: str) -> bool:
    return any(re.search(f"(?m)^(?:{start})", output) for start in starts)
