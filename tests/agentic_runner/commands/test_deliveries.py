"""Taking and delivering a branch, with any owner."""

import json
import os
import time

import pytest

from support.jobs import ARTICLE, REWRITTEN, VIDEO, Steered, branch
from support.machines import needs_any_bytes_in_names
from support.project import Project, finished

RECEIPT = ".agentic-runner/J1/receipt.json"


def test_status_with_no_job_names_the_first_command(unplanned):
    assert unplanned.runner("status").ok()["next"] == "agentic-runner plan FILE"
    unplanned.runner("take article").refused("no-job")
    assert not (unplanned.root / ".agentic-runner").exists()


def test_an_order_is_enough_to_work_from(job):
    job.branches["video"] |= {"why": "Has the camera", "brief": "brief.md"}
    job.amend()
    job.deliver("article", ARTICLE)
    order = job.order("video")
    assert (order["owner"], order["why"], order["depth"]) == ("video-maker", "Has the camera", 1)
    assert order["inputs"] == {"docs/article.md": "100644 " + job.git("hash-object docs/article.md").strip()}
    assert {"docs/article.md", "plan.toml"} <= set(order["siblings"])
    said = job.runner("take video", "video", as_json=False).ok().text
    assert all(part in said for part in ("Plain words", "brief.md", "docs/article.md", "media/video.txt", "commit"))


def test_a_person_in_a_terminal_needs_no_identity(unplanned):
    assert unplanned.plan(who=None).ok()["next"] == "agentic-runner take article"
    for line, files in ("take article", ARTICLE), ("check article", {}), ("deliver article", {}), ("take video", VIDEO):
        unplanned.runner(line, None, cwd="prices").ok()
        unplanned.write(files)
    assert "deliver video" in unplanned.runner("status", None)["next"]
    for line in "deliver video", "check", "converge":
        unplanned.runner(line, None).ok()


def test_a_job_works_before_the_first_commit(tmp_path):
    project = Project(tmp_path)
    project.write({"p.toml": 'goal = "g"\n[branch.a]\nowner = "me"\ngoal = "g"\noutputs = "a b/é.txt"\n'})
    project.runner("plan p.toml").ok()
    project.runner("take a").ok()
    project.write({"a b/é.txt": "x"})
    project.runner("deliver a").ok()
    project.runner("converge").ok()


@needs_any_bytes_in_names
def test_odd_files_are_measured_like_any_other(tmp_path):
    job = Steered(tmp_path, {"site": {"owner": "writer", "outputs": ["site", "build"]}})
    job.plan().ok()
    assert job.order("site")["contract"]["goal"] == "Announce prices"
    odd = {os.fsdecode(b"site/caf\xe9"): "x", os.fsdecode(b'build/a\n"b\xe9'): "x"}
    job.write(odd)
    (job.root / "site/link").symlink_to("../README.md")
    job.deliver("site")
    job.runner("report").ok()
    assert set(job.evidence()["files"]) == {*odd, "site/link", "site/link/(target)"}


def test_a_refusal_lists_all_that_is_missing(job):
    job.runner("deliver article").refused("not-ready")
    job.runner("take video").refused("not-ready")
    job.runner("take artcle").refused("unknown-id")
    job.runner("take article").ok()
    job.runner("deliver article").refused("output-missing", "check-missing")
    job.write({"docs/article.md": "Nothing\n"})
    job.runner("check article").refused("check-failed")
    job.runner("deliver article").refused("check-failed")
    job.write(ARTICLE)
    job.runner("deliver article").refused("check-stale")


def test_each_untouched_output_needs_a_reason(tmp_path):
    job = Steered(tmp_path, {"docs": branch("README.md", "docs/article.md")})
    job.plan().ok()
    job.runner("take docs").ok()
    job.write(ARTICLE)
    assert job.runner("deliver docs").refused("no-change").gap("no-change")["subject"] == "README.md"
    job.runner("deliver docs --unchanged 'Already right'").ok()
    assert job.evidence()["notices"] == ["docs: README.md unchanged: Already right"]


@pytest.mark.parametrize("output", ["build/demo.gif", "build", "build/*.gif", "**/*.gif"])
def test_an_ignored_output_is_measured(tmp_path, output):
    job = Steered(tmp_path, {"demo": branch(output, checks=["grep -q GIF build/demo.gif"])})
    job.write({"build/demo.gif": "GIF from last week"})
    job.plan().ok()
    job.runner("take demo", "demo").ok()
    job.runner("check demo", "demo").ok()
    job.runner("deliver demo", "demo").refused("no-change")
    job.write({"build/demo.gif": "GIF"})
    job.runner("deliver demo", "demo").refused("check-stale")
    job.deliver("demo", {"build/.DS_Store": "x"})
    for content, standing in ("GIF, cut", "stale"), (None, "stale"), ("GIF", "delivered"):
        job.write({"build/demo.gif": content})
        assert job.standings() == {"demo": standing}
    evidence = job.evidence()
    assert list(evidence["files"]) == evidence["ignored"] == ["build/demo.gif"]


def test_an_empty_folder_or_a_dangling_link_is_no_output(tmp_path):
    job = Steered(tmp_path, {"site": branch("site", "link")})
    job.plan().ok()
    job.runner("take site").ok()
    (job.root / "site").mkdir()
    (job.root / "link").symlink_to("nowhere")
    assert [gap["subject"] for gap in job.runner("deliver site").refused("output-missing")["gaps"]] == ["site", "link"]


@pytest.mark.parametrize("target", ["../film/cut.gif", "../film"], ids=["file", "folder"])
def test_an_output_that_is_a_link_goes_by_its_target(tmp_path, target):
    job = Steered(tmp_path, {"demo": branch("demo", checks=["grep -rq GIF demo"])})
    job.plan().ok()
    (job.root / "demo").symlink_to(target)
    job.deliver("demo", {"../film/cut.gif": "GIF"})
    job.write({"../film/cut.gif": "Broken"})
    job.runner("deliver demo", "demo").refused("check-stale")
    job.converge().refused("branch-stale", "check-failed")


def test_of_many_claims_at_once_one_wins(job):
    claims = [job.start("agentic-runner", "take article", f"owner-{number}") for number in range(4)]
    assert sorted(finished(each).status for each in claims) == [0, 1, 1, 1]


def test_a_replaced_owner_is_superseded(job):
    first = job.runner("take article", "first").ok()["order"]
    job.runner("take article", "second").refused("already-taken")
    assert job.runner("take article --over", "second").ok()["order"] == first
    job.write(ARTICLE)
    job.runner("check article", "second").ok()
    job.runner("deliver article", "first").refused("superseded")
    job.runner("deliver article --blocked Lost", "first").refused("superseded")
    job.runner("deliver article", "second").ok()


def test_owners_cannot_steer(delivered):
    for line in "converge", "cancel video --reason user_stop", "plan plan.toml --why x":
        delivered.runner(line, "article").refused("not-yours")
    delivered.runner("deliver video --blocked x", "article").refused("not-yours")


def test_silence_is_reported_and_cancels_nothing(job):
    job.branches["article"]["due"] = "30m"
    job.amend()
    job.runner("take article", "article").ok()

    def an_hour_on():
        later = time.time() + 3600
        time.time = lambda: later

    assert job.runner("status", before=an_hour_on)["branches"]["article"] == "overdue"
    job.runner("pause article").ok()
    job.runner("resume", before=an_hour_on).ok()
    assert job.runner("status", before=an_hour_on)["branches"]["article"] == "running"
    job.deliver("article", ARTICLE)


def test_a_blocked_branch_stays_visible_until_it_is_taken_again(job):
    job.runner("take article", "article").ok()
    job.runner("deliver article --blocked 'No source'", "article").ok()
    assert "blocked: article (No source)" in job.runner("status")["text"]
    assert "No source" in job.converge().refused("branch-open").text
    job.runner("take article", "another").ok()


def test_a_job_can_always_stop_and_its_leftovers_pass_on(job):
    job.deliver("article", ARTICLE)
    job.write({"stray.txt": "x"})
    journal = job.root / ".agentic-runner/J1/journal.jsonl"
    journal.write_text(journal.read_text().replace('"passed"', '"failed"'))
    assert job.runner("status").ok().codes == {"state-damaged"}
    evidence = json.loads(job.read(job.runner("converge --blocked 'Out of time'").ok()["receipt"]))["predicate"]
    assert evidence["summary"] == "blocked: Out of time"
    assert "repaired" in evidence["notices"][0]

    job.plan().ok()
    assert job.order("article")["changed"] == {"docs/article.md": ""}
    job.deliver("article")
    job.deliver("video", VIDEO)
    evidence = job.evidence()
    assert "docs/article.md" in evidence["files"]
    assert "stray.txt" in evidence["notices"][0]
    assert evidence["notices"][1] == "Took over what J1 left (blocked: Out of time): docs/article.md"
    assert [(each["id"], each["state"]) for each in job.runner("list")["jobs"]] == [("J2", "done"), ("J1", "blocked")]
    assert job.runner("status --task J1")["state"] == "blocked"


def test_a_closed_job_says_whether_its_receipt_is_fresh(delivered):
    delivered.converge().ok()
    delivered.commit()
    assert delivered.runner("status").ok()["fresh"]
    delivered.write(REWRITTEN)
    assert not delivered.runner("status").ok()["fresh"]


@pytest.mark.parametrize(
    "edit", [{"todo.txt": "more"}, {RECEIPT: "{}"}, {RECEIPT: None}], ids=["theirs", "edited", "gone"]
)
def test_a_receipt_is_fresh_only_as_it_was_written_and_on_the_files_that_were_checked(delivered, edit):
    delivered.write({"todo.txt": "mine"})
    delivered.amend("--theirs todo.txt")
    delivered.converge().ok()
    delivered.write(edit)
    assert not delivered.runner("status").ok()["fresh"]


def test_doctor_repairs_a_damaged_journal(job):
    job.runner("take article").ok()
    journal = job.root / ".agentic-runner/J1/journal.jsonl"
    journal.write_text(journal.read_text().replace('"take"', '"deliver"'))
    job.runner("doctor").refused("state-damaged")
    job.runner("doctor --repair").ok()
    assert job.standings()["article"] == "ready"


def test_an_owner_learns_what_became_of_earlier_attempts(job):
    job.keys["checks"] = ["grep -q cents docs/article.md"]
    job.branches["article"] |= {"approver": "editor", "due": "2h"}
    job.amend()
    job.runner("deliver article --blocked 'No access to the wiki'").ok()
    taken = job.runner("take article", "article").ok()
    assert "No access to the wiki" in taken["text"] and "Due in: 2h" in taken["text"]
    order = job.order("article")
    assert (order["purpose"], order["approver"], order["due"]) == ("Announce prices", "editor", "2h")
    job.deliver("article", ARTICLE)
    job.runner("check").refused("check-failed")
    assert "Fails in the job: `grep -q cents docs/article.md`" in job.runner("take article --over", "next").ok()["text"]


def test_an_owner_lifts_only_its_own_pause(job):
    job.runner("take article", "article").ok()
    job.runner("pause article", "article").ok()
    job.runner("resume article", "article").ok()
    job.runner("pause --why 'Wait for legal'").ok()
    job.runner("pause", "article").ok()
    job.runner("resume", "article").refused("not-yours")
    job.runner("resume", "next day").ok()


def test_work_in_an_ignored_scope_is_told_why_it_does_not_count(tmp_path):
    job = Steered(tmp_path, {"demo": branch(scope=["build"])})
    job.plan().ok()
    job.runner("take demo", "demo").ok()
    job.write({"build/demo.gif": "GIF"})
    assert "git-ignored" in job.runner("deliver demo", "demo").refused("no-change")["next"]


@pytest.mark.parametrize("key", ["outputs", "scope"])
def test_work_that_was_undone_is_no_change(tmp_path, key):
    job = Steered(tmp_path, {"readme": branch() | {key: ["README.md"]}})
    job.plan().ok()
    job.deliver("readme", {"README.md": "new\n"})
    job.git("checkout README.md")
    job.runner("deliver readme", "readme").refused("no-change")
    job.runner("deliver readme --unchanged 'The old text was right'", "readme").ok()
    job.converge().ok()
