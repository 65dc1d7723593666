"""Staleness goes by content, down the graph, and no further than it must."""

import pytest

from support.jobs import ARTICLE, REWRITTEN, VIDEO, Steered, branch


def test_a_video_made_from_an_article_that_then_changes(delivered):
    delivered.write(REWRITTEN)
    assert delivered.standings() == {"article": "stale", "video": "stale"}
    delivered.converge().refused("branch-stale")
    delivered.runner("take video", "video").refused("not-ready")
    delivered.deliver("article")
    assert delivered.standings() == {"article": "delivered", "video": "stale"}
    delivered.runner("deliver video", "video").refused("branch-stale")
    assert delivered.order("video")["again"] == "its input docs/article.md changed"
    delivered.deliver("video", {"media/video.txt": "Scene one, with cents\n"})
    delivered.converge().ok()


def test_the_same_bytes_reopen_nothing(delivered):
    delivered.branches["trailer"] = branch("media/trailer.txt", needs=["video"])
    delivered.amend()
    delivered.deliver("trailer", {"media/trailer.txt": "Soon\n"})
    delivered.deliver("article", ARTICLE)
    assert set(delivered.standings().values()) == {"delivered"}
    delivered.deliver("article", REWRITTEN)
    delivered.deliver("video", VIDEO)
    assert set(delivered.standings().values()) == {"delivered"}


def test_an_input_that_changes_under_a_running_owner(job):
    job.deliver("article", ARTICLE)
    job.runner("take video", "video").ok()
    job.write(VIDEO | REWRITTEN)
    job.runner("deliver video", "video").refused("branch-stale")
    job.deliver("article")
    job.runner("deliver video", "video").refused("branch-stale")
    job.runner("take video", "another").refused("already-taken")
    assert "take video" in job.runner("status")["next"]
    job.deliver("video")


@pytest.mark.parametrize("change", ["mode", "deleted", "added"])
def test_any_change_of_its_own_files_counts(tmp_path, change):
    job = Steered(tmp_path, {"docs": branch(scope=["docs"])})
    job.plan().ok()
    job.deliver("docs", ARTICLE)
    (job.root / "docs/article.md").touch()
    job.git("add -A")
    assert job.standings() == {"docs": "delivered"}
    if change == "mode":
        (job.root / "docs/article.md").chmod(0o755)
    job.write({"deleted": {"docs/article.md": None}, "added": {"docs/more.md": ""}}.get(change, {}))
    assert job.standings() == {"docs": "stale"}


def test_a_deleted_output_must_be_made_again(delivered):
    delivered.write({"media/video.txt": None})
    delivered.runner("take video", "another").ok()
    delivered.runner("deliver video --unchanged x", "another").refused("output-missing")


@pytest.fixture
def chain(tmp_path):
    """Two branches write one file, one after the other."""
    branches = {"draft": branch("docs/article.md"), "edit": branch("docs/article.md", needs=["draft"])}
    job = Steered(tmp_path, branches)
    job.plan().ok()
    job.deliver("draft", ARTICLE)
    return job


def test_the_later_branch_answers_for_shared_files(chain):
    chain.runner("take edit", "edit").ok()
    chain.runner("deliver edit", "edit").refused("no-change")
    chain.deliver("edit", REWRITTEN)
    assert chain.standings() == {"draft": "delivered", "edit": "delivered"}
    chain.deliver("draft")
    assert chain.standings() == {"draft": "delivered", "edit": "delivered"}
    chain.write(ARTICLE)
    assert chain.standings() == {"draft": "delivered", "edit": "stale"}


def test_the_earlier_branch_answers_until_the_later_begins(chain):
    chain.write(REWRITTEN)
    assert chain.standings() == {"draft": "stale", "edit": "waiting"}


def test_two_owners_never_hold_one_file(chain):
    chain.runner("take edit", "edit").ok()
    assert chain.order("draft")["contract"]["forbid"] == ["docs/article.md"]


def test_dropping_the_later_branch_hands_its_edits_back(chain):
    chain.deliver("edit", REWRITTEN)
    del chain.branches["edit"]
    chain.amend()
    assert chain.standings() == {"draft": "stale"}


def test_a_hotfix_reopens_those_who_read_its_files_and_no_others(delivered):
    delivered.branches["demo"] = branch("build/demo.gif")
    delivered.branches["hotfix"] = branch(scope=["docs/article.md"], needs=["article"])
    delivered.amend()
    delivered.deliver("demo", {"build/demo.gif": "GIF"})
    assert "That reopens video" in delivered.deliver("hotfix", REWRITTEN)["text"]
    assert [name for name, standing in delivered.standings().items() if standing != "delivered"] == ["video"]
    delivered.deliver("video")
    evidence = delivered.evidence()
    assert (evidence["notices"], evidence["notes"]) == ([], ["hotfix takes over docs/article.md from article"])


@pytest.mark.parametrize("is_hotfix", [False, True], ids=["planned", "hotfix"])
def test_a_branch_may_rewrite_an_approved_file_that_its_need_has_read(unplanned, is_hotfix):
    job, polish = unplanned, {"polish": branch("docs/article.md", needs=["video"])}
    job.branches["article"]["approver"] = "editor"
    job.branches |= {} if is_hotfix else polish
    job.plan().ok()
    job.deliver("article", ARTICLE)
    job.runner("approve article --as editor").ok()
    job.deliver("video", VIDEO)
    job.branches |= polish
    job.amend()
    job.deliver("polish", REWRITTEN)
    job.runner("take video", "video").refused("not-ready")
    assert "approve article" in job.runner("status")["next"]
    job.runner("approve article --as editor").ok()
    assert (job.standings()["video"] == "stale") == is_hotfix
    job.deliver("video")
    job.converge().ok()


def test_resume_reports_drift_and_what_it_reopens(delivered):
    delivered.runner("pause --why 'End of day'").ok()
    delivered.converge().refused("branch-open")
    delivered.write(REWRITTEN | {"README.md": "new\n"})
    delivered.runner("take article", "article").refused("not-ready")
    resumed = delivered.runner("resume", "next day").ok()
    assert resumed["drift"] == ["README.md", "docs/article.md"]
    assert resumed["reopened"] == ["article", "video"]
    delivered.runner("checkpoint").ok()
    again = delivered.runner("resume").ok()
    assert again["drift"] == again["reopened"] == []


def test_a_paused_branch_holds_only_itself(job):
    job.branches["demo"] = branch("build/demo.gif")
    job.amend()
    job.runner("take article", "article").ok()
    job.runner("pause article --why Later").ok()
    assert job.standings() == {"article": "paused", "video": "waiting", "demo": "ready"}
    assert job.runner("deliver article", "article").refused("not-ready")["next"].startswith("End your turn")
    job.deliver("demo", {"build/demo.gif": "GIF"})
    assert job.runner("resume article").ok()["drift"] == ["build/demo.gif"]
    assert job.standings()["article"] == "running"
