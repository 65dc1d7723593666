import os
import time

import pytest

from coding_agents.measure.output.outcome import judged, names_run
from control_plane_schema.documents.contract import Run

PASS = '<testcase classname="Cart" name="adds(int)[1]"/>'
FAIL = '<testcase classname="Cart" name="rounds"><failure message="no"/></testcase>'
SKIP = '<testcase name="later"><skipped/></testcase><testcase name="off" status="disabled"/>'


def suite(*cases, attributes=""):
    return f'<?xml version="1.0"?>\n<testsuites><testsuite {attributes}>{"".join(cases)}</testsuite></testsuites>'


def run_writing(root, files, junit=("out.xml",), command="./run", output=""):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    now = time.time()
    run = Run(command=command, tree="", outcome="passed", exit=0, seconds=60, ended=now, log="", junit=list(junit))
    return judged(run, output, root)


def test_counts_and_names(tmp_path):
    run = run_writing(tmp_path, {"out.xml": suite(PASS, FAIL, FAIL, SKIP)})
    assert (run.outcome, str(run.counts)) == ("failed", "2 failed, 1 passed, 2 skipped")
    assert run.counts.failing == ["Cart.rounds", "Cart.rounds (2)"] and run.counts.complete
    assert [ran.title for ran in names_run(run, "", tmp_path)] == ["adds", "rounds", "rounds"]


@pytest.mark.parametrize(
    "saved",
    [
        suite(PASS).encode("utf-8-sig"),
        suite(PASS).encode("utf-16"),
        "\r\n" + suite(PASS, attributes='xmlns="urn:junit" failures="0"'),
        f"<testsuite><testsuite>{PASS}</testsuite></testsuite>",
    ],
)
def test_as_tools_save_it(tmp_path, saved):
    assert str(run_writing(tmp_path, {"out.xml": saved}, junit=(), command="./run -o out.xml").counts) == "1 passed"


@pytest.mark.parametrize("path", ["reports", "**/TEST-*.xml"])
def test_a_folder_or_glob_gives_only_the_reports_of_this_run(tmp_path, path):
    run_writing(tmp_path, {"reports/TEST-old.xml": suite(FAIL)})
    os.utime(tmp_path / "reports/TEST-old.xml", (0, 0))
    files = {"reports/TEST-a.xml": suite(PASS), "reports/b/TEST-b.xml": suite(PASS), "reports/cover.xml": "<coverage/>"}
    assert str(run_writing(tmp_path, files, [path]).counts) == "2 passed"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (suite(SKIP), "executed no test"),
        (suite('<testcase classname="test" name="empty.test.js"/>'), "executed no test"),
        (suite(PASS)[:-5], "cannot be read as XML"),
        ("", "cannot be read as XML"),
        ("<coverage/>", "is not JUnit XML"),
    ],
)
def test_what_shows_no_test_is_no_pass(tmp_path, content, cause):
    run = run_writing(tmp_path, {"out.xml": content})
    assert run.outcome == "no-tests" and cause in run.describe()


@pytest.mark.parametrize("content", [suite(PASS, "<error/>"), suite(PASS, attributes='errors="1"')])
def test_a_suite_that_fails_as_a_whole_cannot_be_waived(tmp_path, content):
    run = run_writing(tmp_path, {"out.xml": content})
    assert run.outcome == "failed" and not run.counts.complete


def test_a_printed_failure_is_not_overruled(tmp_path):
    assert run_writing(tmp_path, {"out.xml": suite(PASS)}, output="1 failed in 0.1s").outcome == "failed"


@pytest.mark.parametrize("command", ["run --junit=sub/out.xml", "cd sub && run -o 'out.xml'", "run junit:sub/out.xml"])
def test_a_file_that_the_command_names_needs_no_flag(tmp_path, command):
    files = {"sub/out.xml": suite(PASS), "pom.xml": "<project/>"}
    assert str(run_writing(tmp_path, files, (), f"{command} -f pom.xml").counts) == "1 passed"


def test_a_secret_in_a_name_is_masked(tmp_path):
    cases = [FAIL.replace("rounds", f"accepts ghp_{digits * 8}") for digits in ("0aB1", "2cD3")]
    run = run_writing(tmp_path, {"out.xml": suite(*cases)})
    assert run.counts.failing == ["Cart.accepts ***", "Cart.accepts *** (2)"]
    assert names_run(run, "", tmp_path) == [("Cart.accepts ***", "accepts ***")] * 2
