"""A job's receipt, measured again in a clone."""

import json

import pytest

from support.jobs import ARTICLE, REWRITTEN, VIDEO, branch
from support.project import Project

MEASURE = "check --receipt ../receipt.json --base origin/main"


@pytest.fixture
def clone(unplanned, tmp_path):
    """Of a pull request that also holds the plan, an edited input, and an edit from before the job."""
    job = unplanned
    job.git("checkout -q -b work")
    job.write({"README.md": "Earlier\n", "media/video.txt": "An old draft\n"})
    job.branches["article"] |= {"inputs": ["brief.md"], "approver": "editor"}
    job.branches["demo"] = branch("build/demo.gif", checks=["test -s build/demo.gif"])
    job.plan().ok()
    job.write({"brief.md": "Edited\n"})
    job.deliver("article", ARTICLE)
    job.runner("approve article --as editor").ok()
    job.deliver("video", VIDEO)
    job.deliver("demo", {"build/demo.gif": "GIF"})
    job.write({"../receipt.json": job.read(job.converge().ok()["receipt"])})
    job.commit()
    job.git("clone -q . ../clone")
    return Project(tmp_path, name="clone")


def test_it_holds_in_a_clone_and_says_what_it_could_not_run(clone):
    measured = clone.runner(MEASURE, None).ok()
    assert list(measured["runs"]) == ["C1"] and "not run, since git ignores build/demo.gif" in measured["text"]
    assert not (clone.root / ".agentic-runner").exists()
    clone.runner(f"{MEASURE} --require 'test -s build/demo.gif'", None).refused("check-failed")
    clone.runner(f"{MEASURE} --require 'make links'", None).refused("check-missing")


def test_it_means_the_whole_pull_request(clone):
    for files in REWRITTEN, {"extra.txt": "x"}, {"README.md": "Later\n"}:
        clone.write(files)
        clone.commit()
        assert [gap["subject"] for gap in clone.runner(MEASURE, None).refused("receipt-mismatch")["gaps"]] == [*files]
        clone.git("reset -q --hard HEAD~")


def test_one_that_contradicts_itself_is_invalid(clone):
    original = clone.read("../receipt.json")
    for part, key, value in ("approvals", "given", False), ("branches", "standing", "stale"), ("runs", "command", "x"):
        receipt = json.loads(original)
        receipt["predicate"][part][0][key] = value
        clone.write({"../receipt.json": json.dumps(receipt)})
        clone.runner(MEASURE, None).refused("receipt-invalid")


def test_a_job_that_is_not_done_does_not_hold(job):
    receipt = job.runner("converge --blocked Stuck").ok()["receipt"]
    job.runner(f"check --receipt {receipt}").refused("receipt-mismatch")
    job.runner(f"check article --receipt {receipt}").refused("usage", status=2)
