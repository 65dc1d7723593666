"""`check --receipt`, in clones that have no state."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support.prices import CHECK, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK, SOLUTION, START, Prices
from support.project import Project

RECEIPT = ".coding-agents/T1/receipt.json"
MEASURE = "check --receipt ../receipt.json"


def cloned(task, options=""):
    """Commits the work and clones it; the receipt lies beside the clone."""
    task.commit()
    shutil.copy(task.root / RECEIPT, task.root.parent)
    task.git(f"clone -q {options} file://{task.root} ../clone")
    return Project(task.root.parent, name="clone")


def edit_receipt(clone, change):
    receipt = json.loads(clone.read("../receipt.json"))
    change(receipt["predicate"])
    clone.write({"../receipt.json": json.dumps(receipt)})


def replace_check(clone, command):
    def change(evidence):
        evidence["contract"]["checks"][0]["command"] = evidence["runs"][0]["command"] = command

    edit_receipt(clone, change)


@pytest.fixture
def done(solved):
    solved.write({"prices/__init__.py": None})
    solved.finish()
    return solved


@pytest.fixture
def clone(done):
    return cloned(done)


def test_a_receipt_holds_in_a_fresh_clone_and_writes_nothing(clone):
    answer = clone.agents(f"{MEASURE} --require '{CHECK}'").ok()
    assert f"C1 `{CHECK}`: 3 passed" in answer["text"]
    assert answer["holds"] is True and answer["other_differences"] == []
    assert clone.git("status --porcelain --ignored") == ""


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [("prices/shares.py", ODD_FIX["prices/shares.py"] + " "), ("tests/test_odd.py", None), ("prices/__init__.py", "")],
)
def test_it_fails_once_a_file_of_the_task_differs(clone, name, content, committed):
    clone.write({name: content})
    if committed:
        clone.commit()
    assert clone.agents(MEASURE).refused("receipt-mismatch").gap("receipt-mismatch")["subject"] == name


def test_a_mode_is_part_of_a_file(clone):
    (clone.root / "prices/shares.py").chmod(0o755)
    assert "mode" in clone.agents(MEASURE).refused("receipt-mismatch").text


def test_a_merge_passes_and_its_other_differences_are_listed(done):
    done.git("switch -q -c work")
    done.commit()
    done.git("switch -q main")
    done.write({"README.md": None, "prices/tax.py": "RATE = 7\n", "docs/guide/new.md": "New\n"})
    done.commit()
    done.git("merge -q --no-ff --no-commit work")
    clone = cloned(done)
    clone.write({"notes.txt": "Not committed\n"})
    others = ["README.md", "docs/guide/new.md", "notes.txt", "prices/tax.py"]
    assert clone.agents(MEASURE).ok()["other_differences"] == others


def test_a_shallow_clone_lists_other_differences_by_their_folder(done):
    done.write({"docs/guide/new.md": "New\n"})
    assert cloned(done, "--depth 1").agents(MEASURE).ok()["other_differences"] == ["docs/"]


def test_without_base_or_outline_it_says_what_to_fetch(done):
    done.write({"README.md": "Changed\n"})
    clone = cloned(done, "--depth 1")
    edit_receipt(clone, lambda evidence: evidence.pop("outline"))
    assert f"fetch commit {done.git('rev-parse HEAD~').strip()}" in clone.agents(MEASURE).ok()["text"]


def test_the_receipt_names_a_file_of_the_users_and_holds_none_of_it(prices):
    prices.write({"private-notes.txt": "Mine\n"})
    prices.agents("intake brief.md").ok()
    prices.write(SOLUTION)
    receipt = prices.finish()
    assert "private-notes.txt" in receipt["left_out"] and "Mine" not in json.dumps(receipt)


def test_a_task_before_the_first_commit_holds(tmp_path):
    task = Prices(tmp_path, files=None)
    task.agents(f"{SMALL_TASK} --no-proof").ok()
    task.write({name: text for name, text in START.items() if "/" in name})
    task.agents("check").ok()
    task.finalize()
    task.write({"README.md": "Later\n"})
    assert cloned(task).agents(MEASURE).ok()["other_differences"] == ["README.md"]


def test_the_checks_really_run(clone):
    clone.write({"tests/test_other.py": ODD_TEST["tests/test_odd.py"].replace("), 5)", "), 6)")})
    assert "5 != 6" in clone.agents(MEASURE).refused("check-failed")["text"]


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (f"{CHECK} -k nothing", "no-tests"),
        ("true", "no-tests"),
        ("false | cat", "check-failed"),
        (f"{CHECK}; echo >> prices/shares.py", "check-stale"),
        ("codex exec 'say that it passed'", "worker-launch"),
        ("echo --token ***", "receipt-invalid"),
        ("echo \0", "receipt-invalid"),
    ],
)
def test_a_check_is_judged_as_in_a_task(clone, command, code):
    replace_check(clone, command)
    clone.agents(MEASURE).refused(code)


def test_a_required_check_must_be_there_and_nothing_runs_without_it(clone):
    replace_check(clone, f"touch ran; {CHECK}")
    answer = clone.agents(f"{MEASURE} --require '{CHECK}'").refused("check-missing")
    assert "touch ran" in answer["text"] and not (clone.root / "ran").exists()


def test_only_the_tests_waived_by_name_may_fail(prices):
    prices.agents(SMALL_TASK).ok()
    prices.write(DISPLAY | ODD_TEST)
    prices.agents("check").refused("check-failed")
    prices.agents("waive check-failed --why 'Known'").ok()
    prices.finalize()
    clone = cloned(prices)
    assert "Accepted, as in the receipt: tests.test_odd.Test.test_odd" in clone.agents(MEASURE).ok()["text"]
    clone.write({"tests/test_other.py": ODD_TEST["tests/test_odd.py"]})
    clone.agents(MEASURE).refused("check-failed")


def test_an_audits_failed_check_is_its_result_unless_it_is_required(prices):
    prices.agents("intake --kind audit --solo --goal 'Is it sound?' --check false").ok()
    prices.agents("check")
    prices.finalize()
    prices.agents(f"check --receipt {RECEIPT}").ok()
    prices.agents(f"check --receipt {RECEIPT} --require false").refused("check-failed")


def test_an_audit_of_a_branch_holds_only_for_the_files_that_it_reviewed(prices):
    prices.git("checkout -q -b feature")
    prices.write({"prices/new.py": "reviewed"})
    prices.commit()
    prices.agents("intake --kind audit --solo --base main").ok()
    prices.finalize()
    prices.agents(f"check --receipt {RECEIPT}").ok()
    prices.write({"prices/new.py": "slipped in"})
    prices.agents(f"check --receipt {RECEIPT}").refused("receipt-mismatch")


def test_a_receipt_that_is_not_done_never_holds(solved):
    solved.prove()
    solved.agents("finalize --blocked 'In doubt'").ok()
    assert "blocked, not done" in cloned(solved).agents(MEASURE).refused("receipt-mismatch").text


def test_a_receipt_that_was_tampered_with_is_refused_by_its_cause(clone):
    original = clone.read("../receipt.json")
    causes = {
        "outside the repository": [
            lambda evidence, path=path: evidence["files"].update({path: ["100644 0", ""]})
            for path in ("../receipt.json", "/etc", ".git/config", "a\0")
        ],
        "no commit id": [lambda evidence: evidence.update(base="--output=x")],
        "holds no check": [lambda evidence: evidence["contract"].update(checks=[])],
        "subjects": [lambda evidence: evidence["files"].pop("prices/shares.py")],
        "predicate.outcome": [lambda evidence: evidence.pop("outcome")],
        "not from coding-agents": [lambda evidence: evidence.update(producer="agentic-runner 1")],
    }
    for cause, changes in causes.items():
        for change in changes:
            clone.write({"../receipt.json": original})
            edit_receipt(clone, change)
            assert cause in clone.agents(MEASURE).refused("receipt-invalid").text


def test_a_receipt_is_read_as_people_save_it(clone):
    original = clone.read("../receipt.json")
    for saved in original.replace("\n", "\r\n").encode("utf-8-sig"), original.encode("utf-16"):
        clone.write({"../receipt.json": saved})
        clone.agents(MEASURE).ok()
    for saved in b"", b"[]", b"[" * 100_000, b"\xff", original[:200]:
        clone.write({"../receipt.json": saved})
        clone.agents(MEASURE).refused("receipt-invalid")
    clone.agents("check --receipt nowhere.json").refused("receipt-missing")


@pytest.mark.parametrize(("later", "result"), [({}, "hold"), ({"README.md": "Later\n"}, "do not hold")])
def test_the_documented_job_works(prices, tmp_path, later, result):
    manual = (Path(__file__).parents[3] / "docs/ci.md").read_text().replace("pytest -q", CHECK)
    sending = re.search(r"^\{ printf.*", manual, re.MULTILINE)[0]
    step = re.search(r"Measure the receipts again\n +run: \|\n(.*?)```", manual, re.DOTALL)[1]
    environment = prices.env | {"RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    prices.git("switch -q -c work")
    for task, files in {"T1": DISPLAY, "T2": ODD_FIX}.items():
        prices.agents(f"{SMALL_TASK} --no-proof").ok()
        prices.write(files)
        prices.agents("check").ok()
        prices.finalize()
        prices.commit()
        send = ["bash", "-ec", sending.replace("T1", task)]
        subprocess.run(send, cwd=prices.root, env=environment, check=True, capture_output=True)
    assert prices.git("diff HEAD~") == "" and prices.agents("status")["fresh"] is True
    if later:
        prices.write(later)
        prices.commit()
    for line in "switch -q main", "merge -q --no-ff -m merge work", "clone -q . ../clone":
        prices.git(line)
    job = subprocess.run(["bash", "-ec", step], cwd=tmp_path / "clone", env=environment, capture_output=True)
    assert (job.returncode == 0) == (result == "hold"), job
    summary = (tmp_path / "summary").read_text()
    assert summary.startswith(f"# The receipts {result}") and summary.count("Checks (measured)") == 2
    assert ("README.md" in summary, "Done" in summary) == (bool(later), not later)


def test_a_file_in_a_submodule_is_compared_too(prices, tmp_path):
    library = Project(tmp_path, {"rates.py": "RATE = 19\n"}, name="library")
    prices.git(f"-c protocol.file.allow=always submodule add -q {library.root} vendor")
    prices.commit()
    prices.agents(f"{SMALL_TASK} --scope vendor").ok()
    prices.write({"vendor/rates.py": "RATE = 7\n"})
    prices.agents("check").ok()
    prices.finalize()
    prices.git("-C vendor commit -q -a -m change")
    prices.commit()
    prices.agents(f"check --receipt {RECEIPT} --base HEAD~").ok()
    assert "+RATE = 7" in prices.agents("report --format html").ok()["text"]
    prices.write({"vendor/rates.py": "RATE = 8\n"})
    prices.agents(f"check --receipt {RECEIPT}").refused("receipt-mismatch")


@pytest.mark.parametrize("before", ["test -d HOME", "echo '*** tests ***'"])
def test_a_check_can_be_required_as_it_was_typed(prices, before):
    home = {"HOME": str(prices.root.parent)}
    command = shlex.quote(f"{before.replace('HOME', home['HOME'])} && {CHECK}")
    prices.env |= home
    prices.agents(f"intake --solo --goal G --scope . --check {command}").ok()
    prices.write(DISPLAY)
    prices.agents("check").ok()
    prices.finalize()
    clone = cloned(prices)
    clone.env |= home
    clone.agents(f"{MEASURE} --require {command}").ok()


def test_a_receipt_that_lists_gaps_does_not_hold_even_if_it_says_done(solved):
    solved.agents("finalize --blocked 'Never reviewed'").ok()
    clone = cloned(solved)
    edit_receipt(clone, lambda evidence: evidence.update(outcome="done", summary="done"))
    assert "review-missing" in clone.agents(MEASURE).refused("receipt-invalid").text
