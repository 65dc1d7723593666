"""Runs that exit 0 and still have not passed, and failures that a waiver must not cover."""

import os
import shlex
import shutil

import pytest

from coding_agents.source.scripts.bailing import stops_at_a_failure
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
    prices.write({"run.sh": CHECK})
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


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_nodes_dots_do_not_show_that_a_filter_matched(prices):
    script = 'node --test --test-reporter=dot "$@" a.test.js\n'
    prices.write({"a.test.js": 'require("node:test")("adds", () => {});\n', "run.sh": script})
    open_with(prices, "sh run.sh --test-name-pattern=nothing", "--no-proof --check 'sh run.sh'")
    gaps = prices.agents("check --only C1").refused("no-tests")
    assert "dot reporter" in gaps.text
    prices.agents("check --only C2").ok()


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
