"""A receipt in CI means the whole pull request."""

import pytest

from support.prices import CHECK, DISPLAY, ODD_FIX, SMALL_TASK
from support.project import Project

FIRST, SECOND = (f"--receipt .coding-agents/{id}/receipt.json" for id in ("T1", "T2"))
AGAIN = {"prices/display.py": DISPLAY["prices/display.py"] + "# Again\n"}


def work(project, files, flags=""):
    project.agents(f"{SMALL_TASK} --no-proof {flags}").ok()
    project.write(files)
    project.agents("check").ok()
    project.finalize()
    project.commit()


def by_hand(project, files):
    project.write(files)
    project.commit()


def merge(project):
    project.git("switch -q main")
    project.git("merge -q --no-ff -m merge work")


@pytest.fixture
def branch(prices):
    prices.git("switch -q -c work")
    return prices


def test_later_commits_fail_it_and_the_reports_name_them(branch):
    work(branch, DISPLAY)
    by_hand(branch, {"tests/test_even.py": None, "prices/new.py": ""})
    later = ["prices/new.py", "tests/test_even.py"]
    assert branch.agents(f"check {FIRST}").ok()["other_differences"] == later
    assert branch.agents(f"check {FIRST} --base main").refused("receipt-mismatch")["unaccounted"] == later
    merge(branch)
    assert branch.agents(f"check {FIRST}").refused("receipt-mismatch")["unaccounted"] == later
    for form in "markdown", "html":
        report = branch.agents(f"report {FIRST} --format {form}").ok()
        assert later[1] in report["text"] and "Done" not in report["text"] and report["fresh"] is False


def test_an_earlier_edit_to_a_file_of_the_task_needs_an_audit(branch):
    by_hand(branch, {"prices/display.py": "# Slipped in\n"})
    work(branch, DISPLAY)
    assert branch.agents(f"check {FIRST} --base main").refused()["unaccounted"] == ["prices/display.py"]
    branch.agents("intake --kind audit --solo --base main").ok()
    branch.finalize()
    branch.agents(f"check {FIRST} {SECOND} --base main").ok()


def test_several_receipts_hold_together_in_any_order(branch):
    work(branch, DISPLAY)
    work(branch, AGAIN | ODD_FIX, "--check true")
    merge(branch)
    branch.agents(f"check {SECOND}").refused("receipt-mismatch")
    assert list(branch.agents(f"check {SECOND} {FIRST} --require '{CHECK}'").ok()["runs"]) == ["T2 C1", "T2 C2"]
    branch.write(DISPLAY)
    assert branch.agents(f"check {SECOND} {FIRST}").refused().gap("receipt-mismatch")["subject"] == "prices/display.py"


def test_a_receipt_may_be_committed_and_the_base_may_move_on(branch):
    work(branch, DISPLAY)
    by_hand(branch, {"receipt.json": branch.read(".coding-agents/T1/receipt.json")})
    branch.git("switch -q main")
    by_hand(branch, {"README.md": "Moved on\n"})
    branch.git("switch -q work")
    branch.agents("check --receipt receipt.json --base main").ok()
    branch.agents("check --receipt receipt.json --base nowhere").refused("unknown-id")


def test_a_file_that_is_named_counts_only_as_it_was(branch):
    branch.write({"notes.txt": "Mine\n"})
    work(branch, DISPLAY)
    branch.agents(f"check {FIRST} --base main").ok()
    by_hand(branch, {"notes.txt": "Edited\n"})
    assert branch.agents(f"check {FIRST} --base main").refused()["unaccounted"] == ["notes.txt"]


def test_the_merge_that_work_began_on_is_not_its_branch(branch):
    by_hand(branch, {"README.md": "Earlier\n"})
    merge(branch)
    branch.agents(SMALL_TASK).ok()
    branch.write(DISPLAY)
    branch.agents("check").ok()
    branch.finalize()
    assert branch.agents(f"check {FIRST}").ok()["base"] is None


@pytest.mark.parametrize("later", [{}, {"README.md": "Later\n"}])
def test_a_shallow_merge_holds_only_if_nothing_else_differs(branch, tmp_path, later):
    work(branch, DISPLAY)
    if later:
        by_hand(branch, later)
    merge(branch)
    branch.git(f"clone -q --depth 1 file://{branch.root} ../clone")
    answer = Project(tmp_path, name="clone").agents(f"check --receipt {branch.root}/.coding-agents/T1/receipt.json")
    assert answer.refused("baseline-lost") if later else answer.ok()


def test_a_commit_from_before_the_task_is_seen_however_ci_checks_out(branch, tmp_path):
    by_hand(branch, {"README.md": "Earlier\n"})
    work(branch, DISPLAY)
    measure = f"check --receipt {branch.root}/.coding-agents/T1/receipt.json"
    branch.git("clone -q . ../head")
    head = Project(tmp_path, name="head")
    head.env["GITHUB_BASE_REF"] = "main"
    assert head.agents(measure).refused().gap("receipt-mismatch")["subject"] == "README.md"
    merge(branch)
    branch.git(f"clone -q --depth 1 file://{branch.root} ../shallow")
    Project(tmp_path, name="shallow").agents(measure).refused("baseline-lost")


def test_a_receipt_that_is_missing_or_edited_is_never_fresh(branch):
    work(branch, DISPLAY)
    path = ".coding-agents/T1/receipt.json"
    original = branch.read(path)
    branch.write({"../copy.json": original.replace("\n", "\r\n")})
    assert branch.agents("report --receipt ../copy.json").ok()["fresh"] is True
    edited = original.replace("Show prices", "Show more")
    for trouble, content in {"edited": edited, "missing": None}.items():
        branch.write({path: content, "../copy.json": edited})
        assert branch.agents("status").ok()["fresh"] is False
        for verb in "status", "handoff":
            assert f"Receipt ({trouble})" in branch.agents(verb).ok()["text"]
        for line in "report", f"report {FIRST}", "report --receipt ../copy.json":
            branch.agents(line).refused()
