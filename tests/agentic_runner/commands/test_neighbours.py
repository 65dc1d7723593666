"""Several jobs in one tree, and what else changes beside a branch."""

import pytest

from support.jobs import ARTICLE, VIDEO, branch
from support.release_job import spawn_calls

LOGO = 'goal = "Logo"\n[branch.article]\nowner = "artist"\noutputs = ["logo.svg"]\n'


@pytest.fixture
def two(delivered):
    delivered.write({"logo.toml": LOGO})
    step = delivered.runner("plan logo.toml", "other").ok()["next"]
    assert [command for _, command in spawn_calls(step)] == ["agentic-runner take article --job J2"]
    assert "--job J2" in delivered.runner("take article --job J2", "artist").ok()["next"]
    delivered.write({"logo.svg": "<svg/>\n"})
    return delivered


def test_the_caller_or_the_branch_chooses_the_job(two):
    assert [two.runner("status", who)["job"] for who in ("lead", "other", "artist")] == ["J1", "J2", "J2"]
    assert two.runner("status", "newcomer").ok()["jobs"] == ["J1", "J2"]
    assert two.runner("--job J1 status", "newcomer").ok()["job"] == "J1"
    two.runner("cancel --reason user_stop", "newcomer").refused("which-job")
    assert two.runner("check video", "newcomer").ok()["job"] == "J1"


def test_an_open_neighbours_files_are_left_out_by_name(two):
    assert two.left_out("neighbour") == {"logo.svg", "logo.toml"}
    assert two.runner("status")["job"] == "J1"
    two.runner("cancel --reason user_stop").refused("no-job")
    two.runner("deliver article", "artist").ok()
    two.runner("converge", "other").ok()


def test_a_finished_neighbour_answers_for_its_bytes_alone(two):
    two.runner("deliver article", "artist").ok()
    two.runner("converge", "other").ok()
    assert two.runner("status")["gaps"] == []
    two.write({"logo.svg": "<svg></svg>\n"})
    assert two.converge().refused("out-of-scope").gap("out-of-scope")["subject"] == "logo.svg"


def test_a_cancelled_neighbour_hides_nothing(two):
    two.runner("cancel --reason user_stop", "other").ok()
    assert two.converge().refused("out-of-scope").gap("out-of-scope")["subject"] == "logo.svg"


def test_opening_a_job_over_a_stray_change_does_not_explain_it(delivered):
    delivered.write({"logo.svg": "<svg/>\n", "logo.toml": LOGO})
    delivered.runner("plan logo.toml", "other").ok()
    assert [gap["subject"] for gap in delivered.converge().refused()["gaps"]] == ["logo.svg"]


def test_open_jobs_share_no_file(two):
    two.write({"third.toml": LOGO})
    two.runner("plan third.toml", "third").refused("scope-overlap")
    two.branches["video"]["scope"] = ["*.svg"]
    two.plan("--why Wider").refused("scope-overlap")


def test_a_second_plan_never_replaces_the_first(job):
    job.write({"logo.toml": LOGO})
    job.runner("plan logo.toml --why Mine").refused("no-job")
    job.runner("plan logo.toml --why Mine --job J1").refused("no-job")
    job.write({"plan.toml": LOGO})
    for flags in "", "--why Mine":
        assert job.runner(f"plan plan.toml {flags}").refused("job-open")["next"].startswith("Move this plan")
    assert set(job.standings()) == {"article", "video"}


def test_a_plan_that_was_moved_still_amends_its_job(job):
    (job.root / "plan.toml").rename(job.root / "release.toml")
    assert job.runner("plan release.toml --why Moved --job J1").ok()["job"] == "J1"


def test_a_failure_in_another_running_branchs_file_says_so(job):
    job.branches["video"] = branch("media/video.txt", checks=["! grep -rH TODO docs media"])
    job.amend()
    for name in "article", "video":
        job.runner(f"take {name}", name).ok()
    job.write(VIDEO | {"docs/article.md": "TODO\n"})
    refused = job.runner("check video", "video").refused("check-failed")
    assert refused["next"].startswith("It names docs/article.md, which article is still changing")
    job.write(ARTICLE | {"media/video.txt": "TODO\n"})
    assert job.runner("check video", "video").refused("check-failed")["next"].startswith("Mend it")
