"""Amending a running plan, other people's edits, and approvals."""

import pytest

from agentic_runner.plan import matching
from support.jobs import ARTICLE, REWRITTEN, VIDEO, Steered, branch
from support.prices import BRIEF

FRESH = {"article": "delivered", "video": "delivered"}


def test_a_bad_or_unexplained_plan_leaves_the_job_alone(delivered):
    journal = delivered.read(".agentic-runner/J1/journal.jsonl")
    delivered.plan().ok()
    delivered.branches["video"]["goal"] = "Another"
    delivered.plan().refused("job-open")
    delivered.branches["video"]["needs"] = ["artcle"]
    delivered.plan("--why x").refused("plan-invalid")
    assert delivered.read(".agentic-runner/J1/journal.jsonl") == journal
    assert "plan.toml was edited" in delivered.runner("status")["text"]


@pytest.mark.parametrize(
    ("keys", "standing"),
    [
        ({"due": "1h", "why": "Knows it", "scope": ["media"], "checks": ["true"], "approver": "boss"}, "delivered"),
        ({"needs": []}, "delivered"),
        ({"goal": "A longer one"}, "stale"),
        ({"owner": "studio"}, "stale"),
        ({"outputs": ["media/video.txt", "README.md"]}, "stale"),
    ],
)
def test_an_amendment_reopens_only_what_asks_for_more(delivered, keys, standing):
    delivered.branches["video"] |= keys
    delivered.amend()
    assert delivered.standings() == {"article": "delivered", "video": standing}


def test_a_new_constraint_reaches_every_owner(job):
    job.deliver("article", ARTICLE)
    job.runner("take video", "video").ok()
    job.keys["constraints"] = ["Plain words", "No jokes"]
    job.amend()
    job.write(VIDEO)
    job.runner("deliver video", "video").refused("superseded")
    assert "No jokes" in job.order("article")["contract"]["constraints"]


def test_widening_keeps_an_owner_at_work_and_narrowing_tells_it(job):
    job.runner("take article", "article").ok()
    job.branches["article"]["scope"] = ["docs"]
    job.amend()
    assert job.standings()["article"] == "running"
    job.runner("take article", "article").ok()
    job.branches["article"]["scope"] = []
    job.amend()
    job.runner("deliver article", "article").refused("superseded")


def test_the_receipt_lists_all_that_was_given_up(job):
    job.branches["article"]["approver"] = "editor"
    job.amend()
    job.deliver("article", ARTICLE)
    job.runner("cancel video --reason stale_timeout").ok()
    job.branches = {"article": branch("docs/article.md", scope=["README.md"])}
    job.keys |= {"constraints": [], "commits": True}
    job.amend()
    (notice,) = job.evidence()["notices"]
    given_up = "Plain words", "allowed commits", "grep -q", "README.md", "approver", "video (cancelled: stale_timeout)"
    assert [part for part in given_up if part not in notice] == []


def test_a_cancelled_branch_stops_the_job_until_it_is_planned_again(job):
    job.deliver("article", ARTICLE)
    job.runner("take video", "video").ok()
    job.write(VIDEO)
    job.runner("cancel video --reason user_stop").ok()
    job.runner("deliver video", "video").refused("superseded")
    job.runner("take video", "video").refused("not-ready")
    job.branches["article"]["due"] = "1h"
    job.amend()
    assert job.converge().refused("branch-open").gap("branch-open")["fix"].startswith("Ask the user")
    job.amend()
    job.deliver("video")
    assert "reopened video" in job.evidence()["notices"][0]


def test_dropping_a_branch_does_not_hide_its_files(delivered):
    del delivered.branches["video"]
    delivered.amend()
    assert delivered.converge().refused("out-of-scope").gap("out-of-scope")["subject"] == "media/video.txt"


def test_an_ignored_file_that_becomes_an_output(unplanned):
    unplanned.write({"old.gif": "old"})
    unplanned.plan().ok()
    unplanned.write({"new.gif": "new"})
    unplanned.branches["demo"] = branch("old.gif", "new.gif")
    unplanned.amend()
    unplanned.runner("take demo").ok()
    assert [gap["subject"] for gap in unplanned.runner("deliver demo").refused("no-change")["gaps"]] == ["old.gif"]
    del unplanned.branches["demo"]
    unplanned.amend()
    assert "out-of-scope" not in unplanned.converge().codes


def test_an_ignored_file_that_stops_being_an_output_is_no_deletion(unplanned):
    unplanned.write({"build/old.gif": "old"})
    unplanned.branches["demo"] = branch("build")
    unplanned.plan().ok()
    unplanned.branches["demo"] = branch("build/new.gif")
    assert unplanned.amend()["branches"]["demo"] == "ready"
    assert unplanned.runner("status")["gaps"] == []


def test_an_output_with_too_many_files_can_be_narrowed(job):
    def lower_the_limit():
        matching.MOST_FILES = 2

    job.branches["demo"] = branch("build")
    job.amend()
    job.write({f"build/{number}": "x" for number in range(5)})
    job.runner("status", before=lower_the_limit).refused("too-large")
    job.write({"plan.toml": job.read("plan.toml").replace('"build"', '"build/1"')})
    for line in "plan plan.toml --why Fewer", "status":
        job.runner(line, before=lower_the_limit).ok()


def test_a_forbidden_file_is_watched_though_git_ignores_it(unplanned):
    job = unplanned
    job.write({"docs/keys.gif": "old", "docs/logo.gif": "old"})
    job.branches["article"] |= {"scope": ["docs"], "forbid": ["docs/*.gif"], "checks": ["touch docs/made.gif"]}
    job.plan().ok()
    job.deliver("article", ARTICLE | {"docs/keys.gif": "new", "docs/logo.gif": None})
    job.deliver("video", VIDEO)
    job.amend()
    assert [gap["subject"] for gap in job.converge().refused()["gaps"]] == ["docs/keys.gif", "docs/logo.gif"]
    job.write({"docs/logo.gif": "old"})
    job.amend("--theirs docs/keys.gif")
    job.converge().ok()


@pytest.mark.parametrize("is_planned", [True, False])
def test_new_source_that_git_ignores_must_be_planned_or_go(tmp_path, is_planned):
    tool = "docs/build/render.py"
    job = Steered(tmp_path, {"article": branch("docs/article.md", scope=["docs"])}, checks=[f"test -e {tool}"])
    job.plan().ok()
    job.deliver("article", ARTICLE | {tool: "print()"})
    assert job.converge().refused().gap("ignored-file")["subject"] == tool
    if is_planned:
        job.branches["article"]["outputs"].append(tool)
        job.amend()
        job.deliver("article")
        assert job.evidence()["ignored"] == [tool]
    else:
        job.write({tool: None})
        job.runner("converge").refused("check-stale")


def test_what_the_jobs_own_commit_swept_up_is_named_after_a_rebase(tmp_path):
    job = Steered(tmp_path, {"article": branch("docs/article.md")}, commits=True)
    job.write({"README.md": "A draft"})
    job.plan().ok()
    job.deliver("article", ARTICLE)
    job.commit()
    job.amend("--rebase")
    assert job.left_out("earlier") == {"README.md"}


def test_a_brief_is_frozen_once_work_rests_on_it(job):
    job.branches["article"]["brief"] = "brief.md"
    job.amend()
    job.write({"brief.md": BRIEF + "\nMore.\n"})
    job.deliver("article", ARTICLE)
    job.write({"brief.md": BRIEF.replace("[ ]", "[x]") + "\nMore.\n"})
    assert job.standings()["article"] == "delivered"
    job.write({"brief.md": "Anything goes.\n"})
    job.converge().refused("brief-changed", "branch-stale")
    job.runner("take article", "article").refused("brief-changed")
    assert "adopted an edit of brief.md" in job.amend()["text"]
    assert job.standings()["article"] == "stale"
    job.deliver("article")


def test_a_brief_may_be_an_earlier_output(job):
    job.branches["video"]["brief"] = "docs/article.md"
    job.amend()
    job.deliver("article", ARTICLE)
    assert job.order("video")["brief"]["path"] == "docs/article.md"
    job.deliver("video", VIDEO)
    assert "docs/article.md" in job.evidence()["files"]


def test_the_plan_may_lie_among_the_outputs(tmp_path):
    job = Steered(tmp_path, {"all": branch("*.toml")})
    job.plan().ok()
    job.runner("take all", "all").ok()
    job.runner("deliver all", "all").refused("output-missing")
    job.deliver("all", {"site.toml": "title = 1"})
    job.keys["goal"] = "Another"
    assert job.amend()["branches"] == {"all": "delivered"}


def test_the_users_edits_are_not_the_jobs(unplanned):
    job = unplanned
    job.write({"README.md": "before the job\n"})
    job.branches["article"]["scope"] = ["docs"]
    job.plan().ok()
    job.deliver("article", ARTICLE)
    job.deliver("video", VIDEO)
    job.write({"todo.txt": "mine\n", "docs/draft.md": "mine\n"})
    assert "--theirs todo.txt" in job.converge().refused("out-of-scope", "branch-stale").gap("out-of-scope")["fix"]
    assert job.amend("--theirs todo.txt --theirs docs/draft.md")["branches"] == FRESH
    job.write({"todo.txt": "more\n"})
    assert list(job.evidence()["files"]) == ["docs/article.md", "media/video.txt"]


def test_calling_an_edit_theirs_does_not_freshen_a_delivered_file(delivered):
    delivered.write(REWRITTEN)
    assert delivered.amend("--theirs docs/article.md")["branches"]["article"] == "stale"
    delivered.runner("check article", "article").ok()
    delivered.runner("deliver article --unchanged 'The user rewrote it'", "article").ok()
    assert delivered.standings()["video"] == "stale"


def test_a_pull_keeps_deliveries_that_it_did_not_touch(unplanned):
    job = unplanned
    job.git("checkout -q -b upstream")
    job.write({"docs/other.md": "pulled\n", "README.md": "pulled\n"})
    job.commit()
    job.git("checkout -q main")
    job.branches["article"]["scope"] = ["docs"]
    job.plan().ok()
    job.deliver("article", ARTICLE)
    job.deliver("video", VIDEO)
    job.git("merge -q upstream")
    job.converge().refused("committed", "out-of-scope")
    assert job.amend("--rebase")["branches"] == FRESH
    job.converge().ok()


def test_the_commit_policy_holds_for_the_whole_job(delivered):
    delivered.write({"stray.txt": "x"})
    delivered.commit()
    delivered.converge().refused("committed", "out-of-scope")
    delivered.keys["commits"] = True
    assert delivered.amend()["branches"] == FRESH
    assert delivered.converge().refused().codes == {"out-of-scope"}


@pytest.fixture
def tool(tmp_path):
    job = Steered(tmp_path, {"tool": branch("bin/tool", owner="toolsmith", approver="maintainer")})
    job.plan().ok()
    job.runner("approve tool --as maintainer").refused("branch-open")
    job.deliver("tool", {"bin/tool": "one\n"})
    return job


def test_a_tool_whose_approver_is_not_its_owner(tool):
    tool.converge().refused("approval-missing")
    for line in "approve tool", "approve tool --as toolsmith":
        tool.runner(line).refused("not-approver")
    tool.thread("helper", parent="tool", depth=2)
    for thread in "tool", "helper":
        tool.runner("approve tool --as maintainer", thread).refused("not-independent")
    tool.runner("approve tool --as Maintainer", None).ok()
    evidence = tool.evidence()
    assert (evidence["approvals"][0]["how"], evidence["notices"]) == ("typed outside Codex", [])


def test_an_approval_holds_for_those_bytes_alone(tool):
    tool.runner("approve tool --as maintainer").ok()
    tool.write({"bin/tool": "two\n"})
    tool.converge().refused("branch-stale")
    tool.deliver("tool")
    tool.converge().refused("approval-missing")
    tool.runner("approve tool --as maintainer").ok()
    tool.branches["hotfix"] = branch("bin/tool", needs=["tool"])
    tool.amend()
    tool.deliver("hotfix", {"bin/tool": "three\n"})
    tool.converge().refused("approval-missing")
    tool.runner("approve tool --as maintainer").ok()
    evidence = tool.evidence()
    assert (evidence["approvals"][0]["how"], evidence["notices"]) == ("relayed by an agent", [])


def test_an_approval_that_the_works_maker_relays_is_a_notice(tool):
    tool.runner("take tool --over").ok()
    tool.runner("deliver tool").ok()
    tool.runner("approve tool --as maintainer").ok()
    assert "relayed by an agent that also did the work" in tool.evidence()["notices"][0]


def test_whoever_worked_on_it_is_no_approver(tool):
    tool.runner("take tool --over --as maintainer", None).ok()
    tool.runner("deliver tool --as maintainer", None).ok()
    tool.runner("approve tool --as maintainer", None).refused("not-independent")


def test_an_edit_of_the_plan_that_was_never_adopted_is_on_the_record(delivered):
    text = delivered.read("plan.toml")
    delivered.write({"plan.toml": f"# A comment\n{text}".replace("\n", "\r\n")})
    assert "was edited" not in delivered.runner("status")["text"]
    delivered.write({"plan.toml": f'{text}approver = "editor"\n'})
    assert "was edited" in delivered.runner("status")["text"]
    assert "plan.toml has edits that the job never adopted" in delivered.converge().ok()["text"]


def test_a_former_brief_is_measured_once_a_scope_names_it(job):
    job.branches["article"]["brief"] = "README.md"
    job.amend()
    job.branches = {"readme": branch(scope=["README.md"])}
    job.amend()
    job.deliver("readme", {"README.md": "one\n"})
    job.write({"README.md": "two\n"})
    assert job.standings() == {"readme": "stale"}
