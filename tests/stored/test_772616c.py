"""What the release at 772616c stored opens whole. `scenes.py` tells what happened in each fixture."""

import json
from pathlib import Path

from stored.make import restore
from support.prices import CHECK, ODD_FIX, SOLUTION

FIXTURES = Path(__file__).with_name("772616c")
SHARED_KINDS = {"open", "amend", "run", "notice", "report", "take", "close"}
TASK_KINDS = {
    "lead",
    "neighbour",
    "decide",
    "assign",
    "collect",
    "attach",
    "cancel",
    "claim",
    "spoil",
    "review",
    "waive",
}
JOB_KINDS = {"brief", "deliver", "stop", "approve", "checkpoint", "resume"}


def stored(scene, tmp_path):
    return restore(FIXTURES / f"{scene}.json", tmp_path)


def assert_mentions(text, *phrases):
    assert [phrase for phrase in phrases if phrase not in text] == [], text


def report(project, source):
    return project.agents(f"report {source}", as_json=False).ok().text


def test_the_fixtures_hold_every_kind_of_record_and_a_cache():
    kinds, cached = {}, set()
    for fixture in FIXTURES.glob("*.json"):
        for name, text in json.loads(fixture.read_text())["on_disk"].items():
            path = Path(name)
            owner = "_between" if "_between" in path.parts else path.parts[0]
            if path.name == "journal.jsonl":
                kinds.setdefault(owner, set()).update(json.loads(line)["kind"] for line in text.splitlines())
            if path.name == "cache":
                cached.add(owner)
    assert kinds == {
        ".coding-agents": SHARED_KINDS | TASK_KINDS,
        ".agentic-runner": SHARED_KINDS | JOB_KINDS,
        "_between": {"decide", "leave", "pass", "notice"},
    }
    assert cached == {".coding-agents", ".agentic-runner"}


def test_a_task_in_mid_repair_can_be_finished(tmp_path):
    project = stored("task-in-repair", tmp_path)
    assert "finding-open" in project.agents("finalize").refused().codes
    assert_mentions(project.agents("take repair", "repairer").ok().text, "split has no docstring", "n may be zero")
    project.agents("collect repair --summary Documented", "repairer").ok()
    # Its failing run came after its source had changed, so it may have been the task's own slip.
    amend = project.agents("check").ok()["next"].split("`")[1]
    assert amend == "coding-agents amend --why TEXT --proof"
    assert project.agents(amend.removeprefix("coding-agents ")).ok()["next"] == "coding-agents check"
    assert "take review-security" in project.agents("check").ok()["next"]
    for involved in "lead", "builder", "repairer", "meddler":
        project.agents("take review-security", involved).refused("not-independent")
    assert "Since the last review, 1 file" in project.agents("take review-security", "second").ok().text
    project.agents("review --pass all --resolve F1", "second").ok()
    receipt = project.agents("finalize").ok()["receipt"]

    evidence = json.loads(project.read(receipt))["predicate"]
    assert set(evidence["files"]) == {*SOLUTION, "prices/__init__.py", "tests/test_even.py"}
    assert {"screen.txt", "checks.log"} <= set(evidence["by_products"])
    assert_mentions(
        project.read(receipt),
        *("Show and split euros", "split takes any n", "Round half up", "prices/rates.py", "CHANGES.md"),
        *("The odd test covers it", "The rest was dropped", "Negative prices are untested", "screen.txt"),
        *("A quick one", "The user withdrew it", "Work of the user", "The journal was repaired"),
    )
    project.agents(f"check --receipt {receipt}").ok()


def test_an_old_tasks_flags_outlast_a_new_amendment(tmp_path):
    project = stored("task-in-repair", tmp_path)
    contract = project.agents("amend --why 'One more round' --rounds 5").ok()["contract"]
    assert [item["id"] for item in contract["criteria"] + contract["decisions"]] == ["AC1", "AC2", "D1", "D3"]
    assert [(check["command"], check["paths"], check["parallel"]) for check in contract["checks"]] == [
        (CHECK, [], True),
        ("test -f README.md", ["README.md"], True),
        ("echo ran > checks.log", [], False),
    ]
    assert set(contract["scope"]) == {"prices", "tests", "CHANGES.md"}
    assert (contract["goal"], contract["timeout"], contract["commits"]) == ("Show and split euros", 900, False)
    assert (contract["kind"], contract["solo"], contract["concerns"]) == ("fix", False, ["security"])


def test_closed_tasks_are_reported_from_their_journals_and_their_receipts(tmp_path):
    project = stored("closed-tasks", tmp_path)
    states = {task["id"]: task["state"] for task in project.agents("list").ok()["tasks"]}
    assert states.pop("lost") == "lost"
    assert states == {"idle": "done", "tax": "done", "audit": "done", "display": "done", "guide": "blocked"}
    told = {
        "idle": ["found no slip", "That folder has none", "right already", "cannot be reproduced", "lost was lost"],
        "tax": ["The rate is 20", "prices/tax.py"],
        "audit": ["The rate is untested"],
        "display": ["Splitting comes later", "The odd test covers it", "display.py"],
        "guide": ["The user is away", "British spelling"],
    }
    for task, phrases in told.items():
        assert_mentions(report(project, f"--task {task}"), *phrases)
        assert_mentions(report(project, f"--receipt .coding-agents/{task}/receipt.json"), *phrases)
    assert "Splitting comes later" in report(project, "--task display --format html")


def test_an_old_receipt_is_measured_again_with_its_waivers(tmp_path):
    project = stored("closed-tasks", tmp_path)
    project.agents("check --receipt .coding-agents/display/receipt.json").ok()
    project.agents("check --receipt .coding-agents/idle/receipt.json").ok()
    project.agents("check --receipt .coding-agents/guide/receipt.json").refused()
    project.write({"prices/display.py": "def show(cents):\n    return ''\n"})
    project.agents("check --receipt .coding-agents/display/receipt.json").refused()


def test_what_an_old_task_left_passes_to_the_next(tmp_path):
    project = stored("closed-tasks", tmp_path)
    contract = project.agents("intake --solo --goal 'Finish the guide' --scope docs --check true").ok()["contract"]
    assert {item["text"] for item in contract["decisions"]} == {"British spelling", "No screenshots"}
    assert "docs/guide.md" in report(project, "")


def test_a_paused_job_converges(tmp_path):
    project = stored("paused-job", tmp_path)
    assert {job["id"]: job["state"] for job in project.runner("list").ok()["jobs"]} == {"J1": "cancelled", "J2": "open"}
    project.runner("converge").refused("branch-open")
    assert "End of day" in project.runner("handoff").ok().text
    resumed = project.runner("resume").ok()
    assert (resumed["drift"], resumed["reopened"]) == ([], [])
    assert resumed["branches"] == dict.fromkeys(["notes", "code", "video", "post"], "delivered")
    receipt = project.read(project.runner("converge").ok()["receipt"])
    assert json.loads(receipt)["predicate"]["summary"].startswith("done, 1 check failing")
    assert_mentions(receipt, "The same test", "Splitting comes later", "The video is back", "maintainer", "Took over")
    assert_mentions(project.runner("report", as_json=False).ok().text, "animator", "The same test")
    assert "stale_premise" in project.runner("report --job J1", as_json=False).ok().text


def test_an_old_jobs_coding_branch_can_be_ordered_again(tmp_path):
    project = stored("paused-job", tmp_path)
    assert "Splitting comes later" in report(project, "--task T1")
    project.runner("resume").ok()
    order = project.runner("take code --over", "mender").ok()["order"]
    project.agents(f"intake --order {order}", "mender").ok()
    project.write(ODD_FIX)
    project.agents("check", "mender").ok()
    project.agents("take review", "second").ok()
    project.agents("review --pass all", "second").ok()
    project.agents("finalize", "mender").ok()
    project.runner("deliver code", "mender").ok()
    assert project.runner("status").ok()["branches"]["post"] == "stale"
