"""Taking one milestone of a plan, and recording its outcome there."""

import re

import pytest

from coding_agents.briefs.document import read_document
from coding_agents.briefs.edits import wording
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.milestones.record import record_milestone
from coding_agents.briefs.reader import read_brief
from control_plane_schema.documents.reply import Refusal

SHARED = "\n## Scope\n\n- `src/`\n\n## Validation\n\n- `pytest -q`\n"
NAMES = ("Parse", "Store", "Show")


def plan(form, before=""):
    return "# Plan\n\n" + before + "".join(form.format(n=n, name=name) for n, name in enumerate(NAMES, 1)) + SHARED


TABLE = "| ID | Milestone | Status |\n|---|---|---|\n" + "".join(f"| M{n} | x | Pending |\n" for n in (1, 2, 3))
PLANS = {
    "headings": plan("## Milestone {n}: {name}\n\n- [ ] {name} works\n\n---\n\n"),
    "no boxes": plan("## M{n} — {name}\n- {name} works\n"),
    "prose": plan("## Phase {n}: {name}\n\n{name} works\n\n"),
    "boxed headings": plan("## [ ] M{n}: {name}\n\n- {name} works\n\n"),
    "box after the id": plan("## M{n} [ ] {name}\n\n- {name} works\n\n"),
    "free headings": plan("## {name}\n\n- [ ] {name} works\n\n"),
    "underlined": plan("Milestone {n}: {name}\n---\n\n- [ ] {name} works\n\n"),
    "bold labels": plan("**Milestone {n}: {name}**\n\n- [ ] {name} works\n\n"),
    "plain labels": plan("Milestone {n}: {name}\n- [ ] {name} works\n\n"),
    "status lines": plan(
        "### Milestone {n}\n\n**Status:** not started\n\nAcceptance:\n- {name} works\n\n", "## Work\n"
    ),
    "status in the title": plan("## M{n}: {name} (pending)\n\n- {name} works\n\n"),
    "table": plan("| {n} | {name} works | ⬜ |\n", "| # | Milestone | Status |\n|---|---|---|\n"),
    "table of criteria": plan("M{n} | {name} | todo | {name} works\n", "ID | Name | State | Done when\n-|-|-|-\n"),
    "table and headings": plan("## M{n}: {name}\n\n- {name} works\n\n", TABLE + "\n"),
    "list": plan("- [ ] M{n}: {name}\n  - {name} works\n", "## Milestones\n\n"),
    "list with words": plan("- [pending] {name} works\n", "## Tasks\n\n"),
    "numbered list": plan("{n}. {name} works\n", "## Milestones\n\n"),
    "stamped boxes": plan("- [ ] (2026-01-0{n} 10:00Z) {name} works\n", "## Progress\n\n"),
    "progress and headings": plan(
        "### Milestone {n}: {name}\n\n{name} works\n\n",
        "## Progress\n\n- [ ] Milestone 1\n- [ ] Milestone 2\n- [ ] Milestone 3\n\n## Work\n\n",
    ),
    "phases of tasks": plan("## Phase {n}: {name}\n\n### Tests\n\n- [ ] T00{n} {name} works\n\n"),
    "numbered tasks": plan("- [ ] {n}. {name}\n- [ ] {n}.1 {name} works\n\n"),
    "numbered headings": plan("## {n}) {name}\n\n- [ ] {name} works\n\n"),
    "files, then boxes": plan("### Task {n}: {name}\n\n**Files:**\n- Modify: `src/`\n\n- [ ] {name} works\n\n"),
    "chinese": plan("## 阶段{n}\uff1a{name}\n\n状态\uff1a未开始\n\n- {name} works\n\n"),
    "below a template": plan("## M{n}\n- [ ] {name} works\n", "```md\n## M0\n- [ ] No\n```\n"),
}


def take(data, wanted="next"):
    return read_brief(data.decode() if isinstance(data, bytes) else data, milestone=wanted)


def record(data, own, done=True, blocker=""):
    return record_milestone(data, own, "done" if done else "blocked", [("Owner", "builder"), ("Blocker", blocker)])


def binding(text, milestone):
    outline = read_brief(text, milestone=milestone).outline
    return wording(text, [part for part in outline if part.use != "set-aside"])


def without_notes(data):
    return re.sub(rb"(\r?\n)<!-- coding-agents .*?/coding-agents -->\r?\n", b"", data, flags=re.DOTALL)


@pytest.mark.parametrize("form", PLANS)
@pytest.mark.parametrize("windows", [False, True])
def test_a_plan_is_worked_through_with_its_second_milestone_blocked(form, windows):
    data = ("\ufeff" + PLANS[form].replace("\n", "\r\n") if windows else PLANS[form]).encode()
    for name, done in ("Parse", True), ("Store", False), ("Store", True), ("Show", True):
        brief = take(data)
        assert [text[-len(name) - 6 :] for _, text in brief.criteria] == [f"{name} works"]
        assert (brief.checks, brief.scope) == (["pytest -q"], ["src/"])
        data = record(data, brief.milestone, done, blocker="" if done else "No database")
        assert (b"No database" in data) != done
    assert data.count(b"Owner: builder") == 3
    assert data.count(b"[ ]") == data.count(b"[ ] No")
    assert data.count(b"\r\n") == (data.count(b"\n") if windows else 0)
    with pytest.raises(Refusal, match="finished"):
        take(data)


@pytest.mark.parametrize("done", [False, True])
@pytest.mark.parametrize(
    "text", [*PLANS.values(), "## M1 ⏳\n- a", "## M1\nStatus: Shipping soon now\n- a", "## M1 (now)\n- a"]
)
def test_a_recorded_outcome_changes_no_wording_and_adds_no_milestone(text, done):
    own = take(text).milestone
    recorded = record(text.encode(), own, done).decode()
    assert binding(recorded, own) == binding(text, own)
    assert binding(recorded, None) == binding(text, None)
    assert len(find_milestones(read_document(recorded))) == len(find_milestones(read_document(text)))


def test_recording_leaves_every_other_byte():
    data = b"\xef\xbb\xbf## M1 \r\n* [ ]  a[ ] \t\n```\n- [ ] no\n```\r\n\r\n## M2\r\n- [ ] b \xff"
    assert without_notes(record(data, "M1")) == data.replace(b"* [ ]", b"* [x]")
    assert without_notes(record(data, "M1", done=False)) == data
    assert record(data, "M2").startswith(data.replace(b"[ ] b", b"[x] b") + b"\r\n")


def test_only_the_status_cell_of_a_row_changes():
    data = b"| Milestone | Notes | Status |\n|-|-|-|\n| M1 | pending a \\| b | pending |\n| M2 | pending | pending |\n"
    assert without_notes(record(data, "M1")) == data.replace(b"b | pending", b"b | done")


def test_a_box_after_the_id_is_ticked():
    data = b"## M1 [ ] Parse\n- a\n"
    assert without_notes(record(data, "M1")) == data.replace(b"[ ]", b"[x]")
    assert without_notes(record(data, "M1", done=False)) == data


def test_recorded_text_stays_text():
    text = "x\n## M9\n- [ ] y\n<!-- /coding-agents -->\nValidation: `rm -r x` <script> \x1b[2J"
    before = PLANS["headings"].encode()
    after = record(before, "2", done=False, blocker=text)
    assert not re.search(rb"(?<!\\)<script|\x1b|\n## M9", after)
    assert (take(after, "2").criteria, take(after, "2").checks) == (take(before, "2").criteria, ["pytest -q"])
    assert read_brief(after.decode()).checks == read_brief(before.decode()).checks


@pytest.mark.parametrize("wanted", ["2", "M2", "m2", "Milestone 2", "store"])
def test_ways_to_name_a_milestone(wanted):
    brief = take(PLANS["headings"], wanted)
    assert (brief.milestone, brief.goal) == ("2", "Store")
    assert brief.notes[-1] == "Milestones: 1 (open), 2 (open), 3 (open)."


def test_one_task_can_be_taken_alone():
    data = PLANS["phases of tasks"].encode()
    assert take(data, "T002").criteria == [("", "Store works")]
    assert without_notes(record(data, "T002")) == data.replace(b"[ ] T002", b"[x] T002")


def test_a_milestone_has_its_own_checks_and_scope_and_the_plans_rules():
    text = (
        "## Constraints\n- No new package\n## M1\nFiles: `a.py`\n- [ ] a\n\nValidation:\n- `tox`\n## M2\n- [ ] b"
        + SHARED
    )
    first, second = take(text, "M1"), take(text, "M2")
    assert (first.checks, first.scope, first.requirements) == (["tox"], ["a.py"], ["No new package"])
    assert (second.checks, second.scope) == (["pytest -q"], ["src/"])


def test_ticking_boxes_changes_no_criterion():
    assert take(PLANS["headings"].replace("[ ]", "[x]"), "1").criteria == take(PLANS["headings"], "1").criteria


def test_ticks_do_not_lift_a_recorded_block():
    data = record(PLANS["headings"].encode(), "1", done=False).replace(b"[ ] Parse", b"[x] Parse")
    assert take(data).milestone == "1"


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("## M1 ✅\n- a", "M2"),
        ("## M1 (done 2026-01-02)\n- a", "M2"),
        ("## ~~M1: a~~\n- a", "M2"),
        ("## M1\nStatus: complete\n- [ ] a", "M2"),
        ("## M1\n- [completed] a", "M2"),
        ("## M1\n| Task | Status |\n|-|-|\n| a | Done |", "M2"),
        ("## M1\n- ✅ a\n- ✅ b", "M2"),
        ("## M1\n- a\n  - ✅ an icon", "M1"),
        ("## M1\nSuccess criteria:\n- ✅ a wish", "M1"),
        ("## M1: Complete the parser\n- a", "M1"),
        ("## M1 - Complete parser\n- a", "M1"),
        ("## M1\nStatus: not done\n- a", "M1"),
        ("## M1\nStatus: in progress\n- [x] a", "M1"),
        ("## M1\n- [x] a\n  - [ ] b", "M1"),
        ("## M1\n- [x] a\n- [?] b", "M1"),
        ("## M1\n- [x] a\n- [in review] b", "M1"),
        ("## M1\nStatus: parked\n- [x] a", "M1"),
        ("## Backlog\n### M9\n- [ ] a\n## M1 (done)", "M2"),
    ],
)
def test_next(first, expected):
    assert take(f"{first}\n\n## M2\n- b").milestone == expected


def test_a_plan_without_milestones_is_one():
    data = b"# Rules\n```md\n## Done when\n- No\n```\n# Plan: Trim\n## Steps\n1. Edit\n## Done when\n- It trims\n"
    brief = take(data)
    assert brief.criteria == [("", "It trims")]
    assert "the whole plan" in brief.notes[-1]
    with pytest.raises(Refusal, match="finished"):
        take(record(data, brief.milestone))


@pytest.mark.parametrize(
    ("text", "wanted", "code", "said"),
    [
        (PLANS["headings"], "7", "unknown-milestone", r"1 \(open\), 2"),
        ("## M1\nStatus: blocked until M0 is done\n## M2\n- b", "next", "milestone-blocked", "M1"),
        ("# Plans\n## Rules\n- Be brief\n## Milestones\nEach tells a story.", "next", "no-criteria", "no milestone"),
        (
            "Every plan must have:\n## Milestones\n- Tell a story\n- Keep it short",
            "next",
            "no-criteria",
            "no milestone",
        ),
        ("## When to write a plan\nFor long work.\n## Acceptance\nSay what to see.", "next", "no-criteria", "explains"),
        ("# Plans\n## Template\n### Milestone 1\n- [ ] Step", "next", "no-criteria", "no milestone"),
        ("## 1. Data\n- Rows have ids\n## 2. Pages\n- There are two", "next", "no-criteria", "no milestone"),
        ("## Progress\n- 2026-06-01: Phase 1 began\n- 2026-06-02: Phase 2", "next", "no-criteria", "no milestone"),
        ("## Decided\n- a\n## Gaps [OPEN]\n- b\n## Links [OPEN]\n- c", "next", "no-criteria", "no milestone"),
        ("## State\nM5 is built.\n\nM6 is not.", "next", "no-criteria", "no milestone"),
        ("## Progress\n- [x] Wrote it all\n## M1\na\n## M2\nb", "next", "no-criteria", "finished"),
    ],
)
def test_refusals_name_what_exists(text, wanted, code, said):
    with pytest.raises(Refusal, match=said) as caught:
        take(text, wanted)
    assert caught.value.gaps[0].code == code
