"""Steps that make no file, such as a tag, and the people who do them."""

import pytest

from support.jobs import ARTICLE, REWRITTEN, VIDEO, branch

TAG = {"owner": "maintainer", "person": True, "commits": True, "needs": ["video"], "checks": ["git rev-parse v1"]}


@pytest.fixture
def release(unplanned):
    job = unplanned
    job.branches["tag"] = dict(TAG)
    job.plan().ok()
    job.deliver("article", ARTICLE)
    job.deliver("video", VIDEO)
    return job


@pytest.fixture
def tagged(release):
    release.runner("check").ok()
    release.runner("take tag").ok()
    release.commit()
    release.git("tag v1")
    release.runner("check tag").ok()
    release.runner("deliver tag --summary https://example.invalid/v1").ok()
    return release


def test_it_waits_for_checks_on_the_present_tree_and_its_person_is_asked(release):
    assert release.standings()["tag"] == "waiting"
    assert release.runner("take tag").refused("not-ready")["next"] == "agentic-runner check"
    assert release.runner("status")["next"] == "agentic-runner check"
    step = release.runner("check").ok()["next"]
    assert step.startswith("Ask the user: tag is for maintainer") and "spawn" not in step
    release.write({"README.md": "new\n"})
    release.runner("take tag").refused("not-ready")
    release.git("checkout README.md")
    assert release.runner("take tag").ok()["next"].startswith("Ask the user: once maintainer has done tag")
    release.runner("check tag").refused("check-failed")
    release.runner("deliver tag").refused("check-failed")


def test_the_jobs_own_checks_come_first_unless_files_are_still_to_come(release):
    release.keys["checks"] = ["test -e post.md"]
    release.amend()
    release.runner("check").refused("check-failed")
    assert "Before tag" in release.runner("take tag").refused("not-ready")["next"]
    release.branches["post"] = branch("post.md", needs=["tag"])
    assert release.amend()["branches"]["tag"] == "ready"


def test_it_waits_for_a_hotfix_and_for_the_approval_of_that(release):
    release.branches["article"]["approver"] = "editor"
    release.branches["hotfix"] = branch("docs/article.md", needs=["article"])
    release.amend()
    release.runner("approve article --as editor").ok()
    release.runner("check").ok()
    assert "hotfix" in release.runner("take tag").refused("not-ready").text
    release.deliver("hotfix", REWRITTEN)
    release.runner("take video", "video").refused("not-ready")
    release.runner("approve article --as editor").ok()
    release.deliver("video")
    release.runner("check").ok()
    release.runner("take tag").ok()


def test_its_checks_always_run_again(tagged):
    assert tagged.runner("status")["next"] == "agentic-runner check && agentic-runner converge"
    assert tagged.runner("check").ok()["next"] == "agentic-runner converge"
    tagged.git("tag -d v1")
    assert tagged.runner("check").refused("check-failed")["next"].startswith("Ask the user")
    tagged.git("tag v1")
    evidence = tagged.evidence()
    assert (evidence["branches"][2]["summary"], evidence["notices"]) == ("https://example.invalid/v1", [])


def test_it_is_not_done_again_without_the_user(tagged):
    tagged.deliver("article", REWRITTEN)
    tagged.deliver("video")
    assert tagged.standings() == {"article": "delivered", "video": "delivered", "tag": "stale"}
    assert tagged.runner("check").ok()["next"].startswith("Ask the user: tag was done")
    tagged.runner("take tag").refused("already-taken")
    tagged.runner("deliver tag").refused("branch-stale")
    assert "may have been done" in tagged.runner("take tag --over").ok()["text"]


def test_it_may_commit_only_while_it_is_taken(tagged):
    tagged.git("commit -q --allow-empty -m later")
    tagged.converge().refused("committed")
    tagged.runner("take tag --over").refused("committed")


def test_with_no_check_it_needs_a_summary(release):
    release.branches["tag"]["checks"] = []
    release.branches["post"] = branch("post.md", needs=["tag"])
    release.amend()
    release.runner(release.runner("status")["next"].removeprefix("agentic-runner ")).ok()
    release.runner("take tag").ok()
    release.runner("deliver tag").refused("no-change")
    release.runner("deliver tag --summary 'Sent to the list'").ok()
    assert "From tag: Sent to the list" in release.runner("take post", "post").ok()["text"]


def test_the_jobs_own_checks_come_first_where_no_branch_makes_files(unplanned):
    job, check = unplanned, "test -e ../green"
    job.branches, job.keys["checks"] = {"tag": TAG | {"needs": []}}, [check]
    assert job.plan().ok()["next"] == "agentic-runner check"
    job.runner("check").refused("check-failed")
    assert "move it to tag's checks" in job.runner("take tag").refused("not-ready")["next"]
    job.write({"../green": ""})
    job.runner("check").ok()
    job.runner("take tag").ok()


def test_its_owner_is_told_what_head_lacks(release):
    release.runner("check").ok()
    order = release.runner("take tag").ok().text
    assert "Not committed, so HEAD lacks: docs/article.md" in order and "Commits are allowed" in order
    release.git("add docs")
    release.git("commit -q -m article")
    release.git("tag v1")
    release.runner("check tag").ok()
    delivered = release.runner("deliver tag").ok().text
    assert "HEAD that lacks" in delivered and "docs/article.md" not in delivered
    release.runner("check").ok()
    assert "tag: was done on a HEAD that lacks" in release.runner("converge").ok().text


def test_a_done_job_is_not_amended_into_a_second_one(tagged):
    tagged.runner("check").ok()
    assert "HEAD" not in tagged.runner("converge").ok().text
    tagged.branches["hotfix"] = branch("docs/article.md", needs=["article"])
    assert "only the new work" in tagged.plan("--why Hotfix").refused("no-job").text
