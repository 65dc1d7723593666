"""From an idea or a plan to a receipt, through the command line."""

import re

import pytest

from support.project import Project

CHECK = "python -c 'import names'"
PLAN = f"""\
# Names

## Scope

- `names.py`

## Milestone 1: Trim

- [ ] Names are trimmed

## Milestone 2: Store

- [ ] Names are stored

## Milestone 3: Show

- [ ] Names are shown

## Validation

- `{CHECK}`
"""


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"names.py": "", "PLANS.md": PLAN, "Makefile": "test:\n", "sub/keep": ""})


def build(project, line, reviewer):
    project.write({"names.py": project.read("names.py") + line})
    project.agents("check").ok()
    packet = project.agents("take review", reviewer, as_json=False).ok().text
    project.agents("review --pass all", reviewer).ok()
    return packet


def test_an_idea_goes_through_decisions_and_a_brief_to_a_receipt(project):
    project.agents("decide 'Keep the **case** of names'").ok()
    started = project.agents("brief").ok()
    assert "edge cases" in started["text"]
    assert "make test" in started["text"]
    path = started["brief"]
    project.agents(f"intake {path}").refused("no-criteria", "no-scope", "no-checks")

    text = project.read(path)
    answers = {
        "Goal": "Trim names.",
        "Open questions": "- And tabs?",
        "In scope": "- `names.py`",
        "Acceptance criteria": "- No name ends in a space",
        "Validation": f"- `{CHECK}`",
    }
    for heading, answer in answers.items():
        text = text.replace(f"## {heading}\n", f"## {heading}\n\n{answer}\n")
    project.write({path: text})
    project.agents("decide 'No regular expressions'").ok()
    contract = project.agents(f"intake {path}").ok()["contract"]
    assert [item["id"] for item in contract["decisions"] + contract["criteria"]] == ["D1", "D2", "AC1"]

    packet = build(project, "trim = str.strip\n", "reviewer")
    assert (packet.count("of names"), packet.count("No regular expressions")) == (1, 1)
    closed = project.agents("finalize").ok()
    assert "And tabs?" in closed["text"]
    receipt = project.read(closed["receipt"])
    assert all(text in receipt for text in ("of names", "No regular expressions", "And tabs?"))


def test_a_brief_is_never_overwritten(project):
    project.agents("brief PLANS.md").refused("brief-exists")
    assert project.read("PLANS.md") == PLAN


@pytest.mark.parametrize("path", ["sub", "new/", ".git/brief.md", ".coding-agents/brief.md"])
def test_places_that_cannot_hold_a_brief(project, path):
    project.agents(f"brief {path}").refused("usage", status=2)


@pytest.mark.parametrize(("argument", "path"), [("", "docs/implementation-brief.md"), ("'a b.md'", "sub/a b.md")])
def test_from_a_subfolder(project, argument, path):
    assert project.agents(f"brief {argument}", cwd="sub").ok()["brief"] == path
    assert "## Acceptance criteria" in project.read(path)


def test_a_plan_whose_second_milestone_is_blocked(project):
    def take():
        return [
            item["text"] for item in project.agents("intake PLANS.md --milestone next").ok()["contract"]["criteria"]
        ]

    project.write({".git/info/exclude": "__pycache__\n"})
    assert take() == ["Names are trimmed"]
    build(project, "trim = str.strip\n", "first reviewer")
    assert "stop" in project.agents("finalize").ok()["next"]
    assert "- [x] Names are trimmed" in project.read("PLANS.md")
    project.commit()
    status = project.agents("status").ok()
    assert status["fresh"]
    assert "--milestone next" in status["next"]

    assert take() == ["Names are stored"]
    project.agents("finalize --blocked 'No database yet'").ok()
    plan = project.read("PLANS.md")
    assert "- [ ] Names are stored" in plan
    assert plan.index("Milestone 2") < plan.index("No database yet") < plan.index("Milestone 3")

    assert take() == ["Names are stored"]
    build(project, "store = []\n", "second reviewer")
    project.agents("finalize").ok()
    assert "No database yet" not in project.read("PLANS.md")
    assert take() == ["Names are shown"]
    build(project, "show = print\n", "third reviewer")
    last = project.agents("finalize").ok()
    assert "Marked milestone 3 as done in PLANS.md; no other is open" in last["text"]
    assert last["next"] == "tell the user"
    for verb in "status", "audit", "handoff":
        assert "--milestone next" not in project.agents(verb).ok()["next"]
    assert f"C1 `{CHECK}`" in project.read("PLANS.md")


def test_finalizing_leaves_open_what_was_set_aside(project):
    project.write({"PLANS.md": PLAN.replace("- [ ] Names are trimmed", "- [ ] Names are trimmed\n- [ ] Ask legal")})
    project.commit()
    line = project.read("PLANS.md").split("\n").index("- [ ] Ask legal") + 1
    project.agents(f"intake PLANS.md --milestone next --set-aside L{line}").ok()
    build(project, "trim = str.strip\n", "reviewer")
    project.agents("finalize").ok()
    assert "- [x] Names are trimmed\n- [ ] Ask legal" in project.read("PLANS.md")


def test_ticking_the_plan_does_not_move_a_task_to_another_milestone(project):
    project.agents("intake PLANS.md --milestone next").ok()
    project.write({"PLANS.md": PLAN.replace("[ ]", "[x]", 1)})
    assert "brief-changed" not in project.agents("audit").codes
    project.agents("amend --why 'Slow machine' --timeout 9").ok()
    assert project.agents("audit")["contract"]["criteria"][0]["text"] == "Names are trimmed"


def test_finalizing_a_plan_saved_on_windows_keeps_its_bytes_and_a_fresh_receipt(tmp_path):
    rest = f"\n**Milestone 2: Store**\n\n- [ ] Names are stored\n\n**Scope**: `names.py`\n\n**Validation**: `{CHECK}`"
    start = "\ufeff**Milestone 1: Trim**\n\nStatus: {}\n\n- [{}] Names are trimmed \n"
    project = Project(tmp_path, {"names.py": ""})
    plan = project.root / "PLANS.md"
    plan.write_text(start.format("Pending", " ") + rest, encoding="utf-8", newline="\r\n")
    project.agents("intake PLANS.md --milestone next").ok()
    build(project, "trim = str.strip\n", "reviewer")
    project.agents("finalize").ok()
    before, _, after = re.split(r"(?s)(\r\n<!--.*-->\r\n)", plan.read_bytes().decode())
    assert before + after == (start.format("Done", "x") + rest).replace("\n", "\r\n")
    assert project.agents("status").ok()["fresh"]
