"""Runs that exit 0 and still have not passed, and failures that a waiver must not cover."""

import os
import shlex
import shutil
import subprocess

import pytest

from coding_agents.measure.output.summaries import read_summaries
from coding_agents.measure.output.tally import read_log
from coding_agents.measure.running.counting import execute_counted
from coding_agents.measure.running.results import interpret
from coding_agents.source.scripts.bailing import stops_at_a_failure
from control_plane_schema.documents.contract import Check
from support.prices import CHECK, DISPLAY, ODD_TEST

REPORT = '<testsuite><testcase name="adds"/><testcase name="rounds">{}</testcase></testsuite>'
EXITS = {"prices/__init__.py": "import os\nos._exit(0)\n"}


def open_with(project, check, flags=""):
    project.agents(f"intake --solo --goal Work --scope . --check {shlex.quote(check)} {flags}").ok()
    project.write(DISPLAY)


def test_a_runner_that_was_counted_must_print_its_summary(prices):
    open_with(prices, "sh run.sh")
    prices.write({"run.sh": CHECK})
    prices.agents("check").ok()
    prices.write(EXITS)
    assert "no summary" in prices.agents("check").refused("no-tests").text
    prices.agents("waive no-tests --why 'It is quiet now'").ok()
    prices.agents("check").ok()


def test_so_must_one_that_was_counted_at_the_baseline(prices):
    prices.write({"run.sh": f"main() {{ {CHECK}; }}; main"})
    prices.commit()
    open_with(prices, "sh run.sh")
    prices.write(EXITS)
    assert "at the baseline" in prices.agents("check").refused("no-tests").text
    prices.agents("waive no-tests --why 'It is quiet now'").ok()
    assert "no-tests" not in prices.agents("audit").codes


@pytest.mark.parametrize("check", [CHECK, "python -m pytest -q -p no:cacheprovider"])
def test_a_runner_that_ends_before_its_summary_has_not_passed(prices, check):
    open_with(prices, check)
    prices.write(EXITS)
    prices.agents("check").refused("no-tests")


def test_junit_gives_counts_and_names_that_hold_in_ci(prices):
    prices.write({".gitignore": "out/\n", "run.sh": f"mkdir -p out; echo '{REPORT.format('<failure/>')}' > out/a.xml"})
    prices.commit()
    open_with(prices, "sh run.sh")
    prices.agents("check").ok()
    prices.agents("amend --why Counts --junit C9=out").refused("unknown-id")
    prices.agents("amend --why Counts --junit C1=out").ok()
    assert "Mend rounds" in prices.agents("check").refused("check-failed").text
    prices.agents("waive check-failed --why Known").ok()
    prices.finalize()
    measure = "check --receipt .coding-agents/T1/receipt.json"
    assert "1 failed, 1 passed" in prices.agents(measure).ok()["text"]
    prices.write({"run.sh": "true"})
    prices.agents(measure).refused("no-tests")


@pytest.mark.parametrize("dated", [None, (2**32, 2**32)])
def test_a_junit_file_older_than_the_run_is_not_believed(prices, dated):
    prices.write({"out.xml": REPORT.format("")})
    os.utime(prices.root / "out.xml", dated)
    open_with(prices, "true", "--junit C1=out.xml")
    assert "wrote no JUnit XML" in prices.agents("check").refused("no-tests").text


@pytest.mark.skipif(not shutil.which("go"), reason="needs go")
def test_a_go_package_whose_tests_are_all_skipped(prices):
    skipped = 'package a\nimport "testing"\nfunc TestA(t *testing.T) { t.Skip() }\n'
    prices.write({"go.mod": "module a\n", "a_test.go": skipped})
    open_with(prices, "go test ./...")
    assert "1 skipped" in prices.agents("check").refused("no-tests").text


def outcome_of(root, command, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    log = root / "run.log"
    run = execute_counted(command, root, log, 120)
    return interpret(root, Check(id="C1", command=command), run, read_log(log), []).outcome


@pytest.mark.skipif(not shutil.which("go"), reason="needs go")
@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("go test -list .", "no-tests"),
        ("go test -list=None", "no-tests"),
        ("go test -list .; if true; then go test; fi", "passed"),
    ],
)
def test_listing_tests_is_not_running_them(tmp_path, command, outcome):
    test = 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n'
    assert outcome_of(tmp_path, command, {"go.mod": "module a\n", "a_test.go": test}) == outcome


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize(
    ("test", "outcome"),
    [
        ('const test = require("node:test"); test("cart.js", () => {})', "passed"),
        ('require("node:test").skip("adds")', "no-tests"),
    ],
)
def test_nodes_dots_are_counted_by_a_second_reporter(tmp_path, test, outcome):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    files = {"a.test.js": test, "run.sh": "node --test --test-reporter=dot"}
    assert outcome_of(tmp_path, "sh run.sh", files) == outcome


@pytest.mark.parametrize(
    "command", ["./pytest >/dev/null 2>&1", "./pytest > out.txt", "./pytest | grep -q .", "sh run.sh", "sh quiet.sh"]
)
@pytest.mark.parametrize(("summary", "outcome"), [("1 passed", "passed"), ("1 skipped", "no-tests")])
def test_a_runner_is_counted_wherever_its_output_goes(tmp_path, command, summary, outcome):
    (tmp_path / "pytest").touch(0o700)
    scripts = {"run.sh": "./pytest > 'o.txt'", "quiet.sh": "./pytest --junitxml=r.xml >/dev/null"}
    report = REPORT.format("") if outcome == "passed" else "<testsuite/>"
    runner = f"#!/usr/bin/env python3\nprint('{summary} in 0.01s')\nopen('r.xml', 'w').write('{report}')"
    assert outcome_of(tmp_path, command, scripts | {"pytest": runner}) == outcome


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("./rspec", "no-tests"),
        ("./rspec >> old.txt", "no-tests"),
        ("sh ci.sh lint", "passed"),
        ("./rspec --help", "passed"),
        ("python3 test_a.py", "no-tests"),
        ("python3 test_b.py", "passed"),
        ("cp rspec lint && ./lint", "passed"),
    ],
)
def test_a_known_runner_that_shows_no_test_has_not_passed(tmp_path, command, outcome):
    (tmp_path / "rspec").touch(0o700)
    files = {"rspec": "#!/bin/cat", "ci.sh": "case $1 in test) rspec;; esac", "old.txt": "1 example, 0 failures\n"}
    files |= {"test_a.py": "def test_a():\n    assert 0\n", "test_b.py": "def test_b():\n    assert 1\ntest_b()\n"}
    assert outcome_of(tmp_path, command, files) == outcome


@pytest.mark.parametrize(
    ("printed", "counts"),
    [
        ("3 examples, 1 failure, 1 pending", "1 failed, 1 passed, 1 skipped"),
        ("2 runs, 4 assertions, 0 failures, 0 errors, 2 skips", "2 skipped"),
        ("OK (3 tests, 4 assertions)", "3 passed"),
        ("Tests: 3, Assertions: 1, Errors: 1, Skipped: 1.", "1 failed, 1 passed, 1 skipped"),
        ("No tests executed!", "0 tests"),
        ("  2 tests passed\n  1 test skipped", "2 passed, 1 skipped"),
        (
            "Passed!  - Failed:     0, Passed:     3, Skipped:     1, Total:     4, Duration: 9 ms",
            "3 passed, 1 skipped",
        ),
        ("All checks passed!\nFound 3 errors in 2 files", "None"),
    ],
)
def test_the_closing_line_of_another_runner(printed, counts):
    assert str(read_summaries(f"\n{printed}\n")) == counts


def test_a_failure_that_stopped_the_run_cannot_be_waived(prices):
    open_with(prices, f"{CHECK} -f")
    prices.write(ODD_TEST)
    prices.agents("check").refused("check-failed")
    prices.agents("waive check-failed --why Known").refused("not-waivable")


@pytest.mark.parametrize(
    ("command", "files", "stops"),
    [
        ("go test -failfast ./...", {}, True),
        ("GOFLAGS=-failfast go test", {}, True),
        ("npx mocha -b", {}, True),
        ("npm test", {"package.json": '{"scripts": {"test": "vitest run --bail 1"}}'}, True),
        ("cd web && npx mocha", {"web/.mocharc.yml": "bail: true\n"}, True),
        ("vitest -c ci.ts", {"ci.ts": "export default { test: { bail: 1 } }"}, True),
        ("vitest", {"vitest.config.ts": "// bail: 1\nexport default { test: { bail: 0 } }"}, False),
        ("mocha --no-bail", {".mocharc.json": '{"bail": false}'}, False),
        ("cargo test --no-fail-fast", {}, False),
        ("python -m unittest -b", {}, False),
    ],
)
def test_a_runner_that_is_told_to_stop(command, files, stops):
    assert stops_at_a_failure(command, files.get) is stops
