import os
import subprocess

import pytest

from support.jobs import ARTICLE, VIDEO, Steered, branch
from support.project import finished

COUNTED = "echo >> ../runs"


def runs(job):
    return len(job.read("../runs"))


def two_branches(tmp_path, check, **keys):
    branches = {
        "article": branch("docs/article.md", checks=[check]),
        "video": branch("media/video.txt", checks=[check]),
    }
    job = Steered(tmp_path, branches, **keys)
    job.plan().ok()
    return job


def test_a_command_runs_once_for_each_tree(tmp_path):
    job = two_branches(tmp_path, COUNTED, checks=[COUNTED])
    job.deliver("article", ARTICLE)
    job.deliver("video", VIDEO)
    job.converge().ok()
    assert runs(job) == 2


def test_a_siblings_edit_spoils_no_delivery_but_the_final_tree_is_checked(tmp_path):
    job = two_branches(tmp_path, "test ! -e media/video.txt")
    job.branches["video"]["checks"] = []
    job.amend()
    job.runner("take article", "article").ok()
    job.write(ARTICLE)
    job.runner("check article", "article").ok()
    job.deliver("video", VIDEO)
    job.runner("deliver article", "article").ok()
    job.runner("converge").refused("check-stale")
    job.converge().refused("check-failed")


def test_a_check_with_paths_outlives_other_changes(tmp_path):
    job = two_branches(tmp_path, {"command": COUNTED, "paths": ["docs"]})
    job.deliver("article", ARTICLE)
    job.deliver("video", VIDEO)
    job.converge().ok()
    assert runs(job) == 1


def test_parallel_checks_run_side_by_side(job):
    meet = "touch ../{}; until test -e ../{}; do sleep 0.02; done"
    job.keys |= {"timeout": 60, "checks": [{"command": meet.format(*ends), "parallel": True} for ends in ("ab", "ba")]}
    job.branches["article"]["checks"] = []
    job.amend()
    assert job.runner("check").ok()["text"] == "2/2 checks passed"


@pytest.mark.parametrize("command", ["echo PASS; exit 1", "false | cat", "no-such-program"])
def test_a_failure_stops_the_job(delivered, command):
    delivered.keys["checks"] = [command]
    delivered.amend()
    assert "C2 log:" in delivered.runner("check").refused("check-failed")["text"]
    delivered.runner("converge").refused("check-failed")


def test_a_by_product_is_named_and_is_no_change(delivered):
    delivered.keys["checks"] = ["date +%N > junit.xml"]
    delivered.amend()
    evidence = delivered.evidence()
    assert (evidence["by_products"], list(evidence["files"])) == (["junit.xml"], ["docs/article.md", "media/video.txt"])


def test_a_check_that_rewrites_an_output_makes_it_stale(delivered):
    delivered.keys["checks"] = ["echo more >> media/video.txt"]
    delivered.amend()
    assert "changed while it ran" in delivered.runner("check").refused("check-stale").text
    delivered.runner("converge").refused("branch-stale")


def test_converge_waits_for_a_check_that_is_running(delivered):
    delivered.keys["checks"] = ["test ! -e ../hold || { cat ../hold; false; }"]
    delivered.amend()
    delivered.runner("check").ok()
    os.mkfifo(hold := delivered.root.parent / "hold")
    checking = delivered.start("agentic-runner", "check --fresh")
    with hold.open("w"):
        converging = delivered.start("agentic-runner", "converge")
        with pytest.raises(subprocess.TimeoutExpired):
            converging.wait(2)
    finished(checking).refused("check-failed")
    finished(converging).refused("check-failed")


def test_a_flaky_pass_is_on_the_record(delivered):
    delivered.keys["checks"] = ["test -e ../ran || ! touch ../ran"]
    delivered.amend()
    delivered.runner("check").refused("check-failed")
    assert "also had a failed run" in delivered.evidence()["notices"][0]


def test_a_check_that_cannot_fail_is_not_counted_as_a_pass(delivered):
    delivered.keys["checks"] = ["true"]
    delivered.amend()
    assert delivered.runner("check --fresh").ok()["text"] == "1/1 checks passed, 1 more cannot fail"
    assert delivered.runner("check --fresh --only true").ok()["text"] == "no check that can fail"
    assert "2/2 checks" not in delivered.evidence()["summary"]
    assert "⚪ ran, but cannot fail" in delivered.runner("report").ok()["text"]
