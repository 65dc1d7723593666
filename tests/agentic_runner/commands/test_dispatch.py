"""What the lead is told to spawn, and how much it has to read."""

import json

import pytest

from support.jobs import ARTICLE, Steered, branch
from support.release_job import spawn_calls


def handed_out(answer):
    return [command.split()[-1] for _, command in spawn_calls(answer["next"])]


def side_by_side(tmp_path, owners, **host):
    job = Steered(tmp_path, {f"b{n}": branch(f"out/{n}", owner=owner) for n, owner in enumerate(owners)})
    job.thread("lead", **host)
    return job


@pytest.mark.parametrize(
    ("owners", "slots", "expected"),
    [
        (["writer"] * 4, 4, ["b0", "b1", "b2"]),
        (["coding-agents", "coding-agents", "writer"], 4, ["b0", "b1"]),
        (["writer", "writer", "coding-agents"], 4, ["b0", "b1"]),
        (["coding-agents", "writer"], 3, ["b0"]),
    ],
)
def test_a_thread_stays_free_while_a_coding_branch_runs(tmp_path, owners, slots, expected):
    job = side_by_side(tmp_path, owners, slots=slots)
    assert handed_out(job.plan().ok()) == expected
    for name in expected:
        job.thread(name, parent="lead")
        job.runner(f"take {name}", name).ok()
    assert job.runner("status")["next"].startswith("wait")


@pytest.mark.parametrize("host", [{"slots": 2}, {"runtime": "disabled"}])
def test_the_lead_takes_a_branch_that_no_child_could_finish(tmp_path, host):
    job = side_by_side(tmp_path, ["coding-agents"], **host)
    assert job.plan().ok()["next"] == "agentic-runner take b0"


def test_the_order_carries_the_remaining_depth(job):
    for depth in 1, 2, 3:
        job.thread(f"at-{depth}", parent="lead", depth=depth)
    job.runner("take article", "at-3").refused("too-deep")
    assert job.order("article", "at-2")["depth"] == 0
    job.write(ARTICLE)
    job.runner("check article", "at-2").ok()
    job.runner("deliver article", "at-2").ok()
    assert job.order("video", "at-1")["depth"] == 1


def test_status_and_resume_stay_small_at_any_size(tmp_path):
    long = "ü" * 50
    job = Steered(tmp_path, {f"{long}{n}": branch(f"{long}/{n}", owner=long) for n in range(60)}, goal=long * 9)
    job.plan().ok()
    for n, line in enumerate(
        ["take {}", "deliver {} --blocked " + long * 9, "cancel {} --reason user_stop", "pause {}"]
    ):
        job.runner(line.format(f"{long}{n}")).ok()
    job.write({f"{long}-stray/{n}": "" for n in range(50)})
    for line in "status", "resume":
        assert len(job.runner(line, as_json=False).ok().text.encode()) <= 1200


def test_hooks_learn_who_may_write_what(job):
    job.runner("take article", "writer").ok()
    summary = json.loads(job.read(".agentic-runner/_open/J1"))
    assert summary["workers"]["writer"] == {
        "name": "article",
        "writes": True,
        "scope": ["docs/article.md"],
        "open": True,
    }
    assert (summary["leads"], summary["exempt"]) == (["lead"], ["plan.toml"])
    job.runner("cancel --reason user_stop").ok()
    assert not (job.root / ".agentic-runner/_open/J1").exists()
