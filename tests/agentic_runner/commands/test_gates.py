"""Approvals, rejections, touch-ups and reviews, each of which holds back what needs the branch."""

import re

import pytest

from support.jobs import ARTICLE, REWRITTEN, VIDEO, Steered, branch
from support.release_job import spawn_calls

TYPO_MENDED = {"docs/article.md": "# Prices\n\nUse show().\n"}


def drafted(job, **keys):
    job.branches["article"] |= keys
    job.plan().ok()
    job.deliver("article", ARTICLE)
    return job


@pytest.fixture
def gated(unplanned):
    return drafted(unplanned, approver="editor")


@pytest.fixture
def judged(unplanned):
    return drafted(unplanned, criteria=["Mentions cents"], approver="editor")


def review(job, verdict, who="critic"):
    job.runner("take article --review", who).ok()
    return job.runner(verdict, who).ok()


def test_an_approval_is_asked_for_at_once_and_holds_back_only_what_needs_it(gated):
    gated.branches["demo"] = {"owner": "recorder", "outputs": ["build/demo.gif"]}
    step = gated.amend()["next"]
    assert step.startswith("Ask the user: have editor look at docs/article.md")
    assert [command for _, command in spawn_calls(step)] == ["agentic-runner take demo"]
    assert "not approved yet" in gated.runner("take video", "video").refused("not-ready").text
    gated.runner("approve article --as editor --note 'Keep the title'").ok()
    assert "Keep the title" in gated.runner("take video", "video").ok()["text"]


def test_a_rejection_reaches_the_owner_and_the_approver_sees_what_changed(gated):
    gated.runner("reject article --as editor").refused("usage", status=2)
    gated.runner("reject article --why Short").refused("not-approver")
    gated.runner("reject article --as editor --why Short", "article").refused("not-independent")
    assert spawn_calls(gated.runner("reject article --as editor --why 'Say cents'").ok()["next"])
    assert gated.order("article", "second")["rejections"] == ["editor: Say cents"]
    gated.runner("deliver article --unchanged Fine", "second").refused("no-change")
    gated.write(REWRITTEN)
    gated.runner("check article", "second").ok()
    gated.runner("deliver article", "second").ok()
    diff = gated.read(re.search(r"since the rejection: (\S+)\)", gated.runner("status")["next"])[1])
    assert diff.endswith("-Call show().\n+Call show(), with cents.\n")

    gated.runner("reject article --as editor --why Worse").ok()
    gated.write(ARTICLE)
    assert "Say cents" in gated.runner("deliver article").refused("no-change").text


def test_an_approver_may_change_their_mind_either_way(gated):
    gated.runner("approve article --as editor").ok()
    gated.deliver("video", VIDEO)
    gated.runner("reject article --as editor --why 'Second thoughts'").ok()
    assert gated.standings() == {"article": "rejected", "video": "stale"}
    gated.runner("deliver article --blocked 'It is right'", "article").ok()
    gated.runner("approve article --as editor").ok()
    assert gated.evidence()["branches"][0]["rejections"] == [{"by": "editor", "why": "Second thoughts"}]


def test_a_touch_up_needs_no_delivery_but_its_checks(gated):
    gated.write({"docs/article.md": "Nothing\n"})
    assert gated.runner("approve article --as editor").ok()["next"] == "agentic-runner check article"
    gated.runner("take video", "video").refused("not-ready")
    gated.runner("check article").refused("check-failed")
    gated.write(TYPO_MENDED)
    gated.runner("approve article --as editor").ok()
    gated.runner("check article").ok()
    gated.deliver("video", VIDEO)
    evidence = gated.evidence()
    assert (evidence["branches"][0]["touched_up"], evidence["notices"]) == (["docs/article.md"], [])


@pytest.mark.parametrize("content", [None, ""], ids=["deleted", "emptied"])
def test_a_touch_up_cannot_lose_an_output(gated, content):
    gated.write({"docs/article.md": content})
    gated.runner("approve article --as editor").refused("output-missing")


def test_a_touch_up_reopens_those_who_read_the_file(gated):
    gated.runner("approve article --as editor").ok()
    gated.deliver("video", VIDEO)
    gated.write(TYPO_MENDED)
    gated.runner("check article").ok()
    gated.runner("approve article --as editor").ok()
    assert gated.standings() == {"article": "delivered", "video": "stale"}


def test_several_branches_are_approved_together_or_not_at_all(gated):
    gated.branches["video"] |= {"needs": [], "approver": "editor"}
    gated.amend()
    gated.runner("approve article video --as editor").refused("branch-open")
    gated.deliver("video", VIDEO)
    assert len(gated.converge().refused("approval-missing")["gaps"]) == 2
    gated.runner("approve video article --as editor").ok()
    gated.converge().ok()


def test_an_owner_cannot_approve_what_it_waits_for(gated):
    gated.branches["demo"] = {"owner": "recorder", "outputs": ["build/demo.gif"]}
    gated.amend()
    gated.runner("take demo", "demo").ok()
    gated.runner("approve article --as editor", "demo").refused("not-independent")


def test_a_reviewer_comes_before_the_approver(judged):
    assert [command for _, command in spawn_calls(judged.runner("status")["next"])] == [
        "agentic-runner take article --review"
    ]
    judged.runner("approve article --as editor").refused("review-missing")
    judged.runner("approve article", "critic").refused("review-missing")
    judged.thread("critic", parent="lead")
    assert "Mentions cents" in judged.runner("take article --review", "critic").ok()["text"]
    assert judged.runner("status")["next"].startswith("wait")
    judged.runner("take article --review", "another").refused("already-taken")
    judged.runner("approve article --as editor", "critic").refused("not-independent")
    assert judged.runner("approve article", "critic").ok()["next"] == "end your turn"
    judged.write(TYPO_MENDED)
    judged.runner("approve article --as editor").ok()
    judged.runner("check article").ok()
    judged.deliver("video", VIDEO)
    assert judged.evidence()["branches"][0]["review"] == {"by": "critic", "independence": "independent", "note": ""}


def test_nobody_who_had_a_part_reviews(judged):
    judged.thread("helper", parent="article", depth=2)
    judged.thread("fork", parent="lead", forked_from="lead")
    for thread in "article", "lead", "helper", "fork":
        judged.runner("take article --review", thread).refused("not-independent")
    judged.runner("take article --review --as reader", None).ok()
    judged.runner("approve article --as reader", None).ok()


def test_a_verdict_is_for_those_files_and_those_criteria(judged):
    judged.runner("take article --review", "critic").ok()
    judged.write(REWRITTEN)
    judged.runner("approve article", "critic").refused("review-stale")
    judged.runner("approve article --as editor").refused("branch-open")
    judged.deliver("article")
    review(judged, "approve article")
    judged.branches["article"]["criteria"] = ["Mentions euros"]
    assert "dropped AC1 (Mentions cents)" in judged.amend()["text"]
    judged.converge().refused("review-missing")


def test_reviewers_that_keep_rejecting_leave_it_to_the_user(judged):
    for attempt in range(3):
        review(judged, "reject article --why 'No cents'")
        step = judged.runner("status")["next"]
        assert step.startswith("Ask the user") == (attempt == 2)
        if attempt < 2:
            judged.deliver("article", {"docs/article.md": f"show {attempt}\n"})
    judged.runner("approve article --as editor").refused("branch-open")
    judged.branches["article"]["criteria"] = []
    judged.amend()
    judged.deliver("article")


def test_a_rejection_that_was_taken_back_no_longer_bars_those_files(gated):
    gated.runner("reject article --as editor --why Short").ok()
    gated.runner("approve article --as editor").ok()
    gated.deliver("article", flags="--over")
    assert gated.standings() == {"article": "delivered", "video": "ready"}


def test_a_rejection_before_the_review_can_be_taken_back_and_the_review_is_still_due(judged):
    judged.runner("reject article --as editor --why Short").ok()
    judged.runner("approve article --as editor").ok()
    assert "not reviewed yet" in judged.runner("take video", "video").refused("not-ready").text
    review(judged, "approve article")
    judged.runner("take video", "video").ok()


def test_the_reason_for_a_rejection_reaches_the_owner_with_its_lines(tmp_path):
    job = Steered(tmp_path, {"post": branch("post.md", approver="editor")})
    job.plan().ok()
    job.deliver("post", {"post.md": "Post\n"})
    job.runner("reject post --as editor --why 'Show this:\nif x:\n  y()'").ok()
    assert "Show this:\n    if x:\n      y()" in job.runner("take post", "post", as_json=False).ok().text
