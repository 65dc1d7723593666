"""Which milestone is next, and which parts of the file belong to it."""

import pytest

from coding_agents.briefs.milestones.record import record_milestone
from coding_agents.briefs.reader import read_brief
from control_plane_schema.documents.reply import Refusal


def take(text, wanted="next"):
    return read_brief(text, milestone=wanted)


def texts(brief):
    return [text for _, text in brief.criteria]


def finished(text, own):
    return record_milestone(text.encode(), own, "done", [("Owner", "me")]).decode()


@pytest.mark.parametrize(
    "title", ["**Milestone {n}: Part**", "Milestone {n}: Part", "**Phase {n}:** Part", "M{n}: Part"]
)
def test_labels_below_a_labelled_milestone_are_its_own(title):
    form = title + "\n\nAcceptance:\n- Part {n} works\n\nValidation: `make part{n}`\n\n"
    text = "".join(form.format(n=n) for n in (1, 2, 3)) + "**Scope**\n- `src/`\n"
    for n in 1, 2, 3:
        brief = take(text)
        assert (texts(brief), brief.checks, brief.scope) == ([f"Part {n} works"], [f"make part{n}"], ["src/"])
        text = finished(text, brief.milestone)


@pytest.mark.parametrize(
    "text",
    [
        "## Completed\n### M1\n- a\n## Upcoming\n### M2\n- b",
        "## M1: Parse: DONE\n- a\n## M2\n- b",
        "## M1 - Completed on 2026-01-02\n- a\n## M2\n- b",
        "## [DONE] M1\n- a\n## M2\n- b",
        "## M1\n_Shipped 2026-01-02._\n- a\n## M2\n- b",
        "## M1\n**State:** done\n\n- a\n## M2\n**State:** todo\n\n- b",
        "## Week one\n- a ✅\n## Week two\n- b",
        "## Status\n- M1: done\n- M2: pending\n## M1\n- a\n## M2\n- b",
        "## Parser\nStatus: done\n## Store\n### Acceptance\n- b\n## Page\nStatus: todo",
        "| # | Step | Done? |\n|-|-|-|\n| 1 | a | yes |\n| 2 | b | no |",
        "| | Milestone | Name |\n|-|-|-|\n| ✅ | M1 | a |\n| ⬜ | M2 | b |",
        "## Server\n| Task | Status |\n|-|-|\n| a | done |\n## Page\n| Task | Status |\n|-|-|\n| b | todo |",
        "## Milestones\n| ID | Name | Acceptance |\n|-|-|-|\n| M1 | Store | b |",
        "## Phase 1\n- [x] a\n## Phase 2\n- [x] a\n## Final phase\n- [ ] b",
        "### M1\n- [x] a\n### M2\n- [x] a\n## M3\n- b",
        "## Project skeleton\n- [ ] b\n## Store\n- [ ] c\n## Page\n- [ ] d",
        "## Setup\n- [ ] b\n## Store\n- [ ] c",
        "## 1. Store\n- [x] a\n## 2. Testing\n- [ ] b",
        "| Phase | Focus |\n|-|-|\n| 1 | b |\n| 2 | c |",
        "## Phase 3-A. Parse (done)\n- a\n## Phase 3-B. Store\n- b",
        "## Phase ING-1\n- [x] a\n## Phase ING-2\n- [ ] b",
        "## Overview\n**Epic 1: Parse**\n\n**Epic 2: Show**\n## Epic 1: Parse\n- b\n## Epic 2: Show\n- c",
        "## M1: b ⏳\n## M2: c ⏳ Pending",
        "## Gate 0\n### Deliverables\n- b\n### Why first\n- It is cheap\n## Gate 1",
        "# Plan\n## Next steps\n- [x] a\n- [ ] b",
        "## MILESTONES\n- [x] a\n- [ ] b",
        "# Plans\nEvery plan must be short.\n## Rows\n### Goal\nStore them.\n### Milestones\n1. b\n2. c",
        "## Milestones\n- [x] M1: Parse\n- [ ] M2: Store\n## Acceptance criteria\n### M1\n- a\n### M2\n- b",
    ],
)
def test_the_first_open_work_is_next_until_it_is_recorded(text):
    brief = take(text)
    assert texts(brief) == ["b"]
    after = take(finished(text, brief.milestone), brief.milestone)
    assert f"The plan marks milestone {brief.milestone} as done." in after.notes


def test_milestones_told_in_paragraphs():
    brief = take("## Progress\n- [x] Milestone 1\n## Work\nMilestone 1 adds a parser.\n\nMilestone 2 adds a store.")
    assert (brief.milestone, texts(brief)) == ("2", ["adds a store."])


@pytest.mark.parametrize("validation", ["- M1: `make a`\n- M2: `make b`", "### M1\n`make a`\n### M2\n`make b`"])
def test_the_plans_validation_may_name_milestones(validation):
    text = f"## M1\n- a\n## M2\n- b\n## Validation\n- `make lint`\n{validation}"
    assert take(text, "M2").checks == ["make lint", "make b"]


def test_each_plan_of_a_file_keeps_its_own_terms():
    form = "## Plan: {0}\n### Files\n- `{0}.py`\n### Milestones\n1. {0} works\n### Progress\n- [{1}] Milestone 1\n"
    form += "### Validation\n- `make {0}`\n"
    brief = take("## Constraints\n- Be quick\n" + form.format("old", "x") + form.format("new", " "))
    assert (texts(brief), brief.checks, brief.scope) == (["new works"], ["make new"], ["new.py"])
    assert brief.requirements == ["Be quick"]


def test_a_note_stays_with_its_milestone_when_a_plan_is_added_above():
    text = "# New\n## M1\n- b\n" + finished("# Old\n## M1\n- a\n", "M1")
    brief = take(text)
    assert texts(brief) == ["b"]
    assert finished(text, brief.milestone).count("Owner: me") == 2


def test_a_part_of_a_milestone_can_be_taken_alone():
    text = "## Stage 1\n### 1.1 Parse\n- [ ] a\n### 1.2 Store\n- [ ] b\n## Stage 2\n- [ ] c\n"
    assert texts(take(text, "1.2")) == ["b"]
    assert finished(text, "1.2").count("[x]") == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("partially complete", "done, was: partially complete"),
        ("Not started", "Done"),
        ("Ready for review", "Done, was: Ready for review"),
        ("In progress, see below", "Done, was: In progress, see below"),
        ("Waiting until the keys are ready", "Done, was: Waiting until the keys are ready"),
    ],
)
def test_a_restated_status_says_done_first(before, after):
    assert f"Status: {after}\n" in finished(f"## M1\nStatus: {before}\n- a\n", "M1")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("## M1\n- [x] a\n## M2\n- [x] b\n## Definition of done\n- [ ] c", "is finished"),
        ("## Findings\n### F1 Slow\nIt is.\n### F2 Old\nIt is.", "no milestone"),
        ("## Goal\nStore rows.\n## Steps\n1. b\n2. c", "no milestone"),
        ("## Outlook\n### Phase 2 features\n- Charts", "no milestone"),
        ("## M1 (deferred)\n- a\n## M2\n- b", "as blocked"),
        ("## Plan template\n### M1\n- [ ] a\n## Review checklist\n- [ ] It has a goal", "explains"),
    ],
)
def test_refusals(text, said):
    with pytest.raises(Refusal, match=said):
        take(text)


def test_a_task_keeps_its_own_items_beside_its_subtasks():
    assert texts(take("- [ ] 1. Store\n  - a\n- [ ] 1.1 b\n- [ ] 2. Show")) == ["a", "1.1 b"]


def test_what_a_milestones_validation_says_is_judged():
    brief = take("## M1\nStore rows.\n\nValidation:\n- `tox`\n- Rows survive a restart\n## M2")
    assert (texts(brief), brief.checks) == (["Store rows.", "Rows survive a restart"], ["tox"])


def test_among_the_parts_of_a_milestone_without_boxes_the_caller_must_point():
    text = "## Phase 1\n### Design\n- Rows are JSON\n### Pages\n- a\n## Phase 2"
    assert texts(take(text)) == []
    assert texts(read_brief(text, milestone="next", criteria_from=["Pages"])) == ["a"]


def test_the_reply_lists_the_milestones_and_doubts_an_unmarked_one():
    note = take("## M1\n- a\n## M2 (done)\n- b").notes[-1]
    assert (
        note == "Milestones: M1 (open), M2 (done). Milestone M1 has no box or status: see that it is not done already."
    )


def test_a_milestone_may_call_its_criteria_by_its_rank():
    assert texts(take("## M1\nParse rows.\n\nMilestone acceptance:\n- b\n## M2")) == ["b"]


def test_a_constraint_that_starts_with_another_milestone_still_binds():
    text = "## Constraints\n- Milestone 2 needs the parser unchanged\n- M2: be quick\n## M1\n- a\n## M2\n- b"
    assert take(text).requirements == ["Milestone 2 needs the parser unchanged"]


@pytest.mark.parametrize("line", ["State: done rows are grey", "Add these fields.\n\n- Status: done or paid"])
def test_the_products_own_status_does_not_finish_a_milestone(line):
    text = f"## M1\n{line}\n## M2\n- b"
    assert take(text).milestone == "M1"
    assert line in finished(text, "M1")


@pytest.mark.parametrize("status", ["Done except for the tests", "Complete, but not reviewed"])
def test_a_milestone_that_is_only_partly_done_is_next(status):
    text = f"## M1\nStatus: {status}\n- a\n## M2\n- b"
    assert (take(text).milestone, take(finished(text, "M1")).milestone) == ("M1", "M2")


def test_a_box_that_was_set_aside_stays_open():
    recorded = record_milestone(b"## M1\n- [ ] a\n- [ ] b\n## M2\n- [ ] c\n", "M1", "done", [], ["L3"]).decode()
    assert "- [x] a\n- [ ] b\n" in recorded
    assert take(recorded).milestone == "M1"


@pytest.mark.parametrize(
    "body",
    [
        "- [ ] a\n- Server:\n  - [ ] b",
        "### Accounts\n- **Task: Avatars**\n  - Server:\n    - [ ] a\n### Pages\n- [ ] b",
        "Acceptance:\n- a\n\n### Work\n1. Server\n   - [ ] b",
    ],
)
def test_boxes_are_judged_however_deep_they_stand(body):
    assert texts(take(f"## M1\n{body}\n## M2")) == ["a", "b"]


def test_a_milestone_without_a_title_is_named_after_its_plan():
    assert take("# Mail\n## Milestone 1\n- a\n## Milestone 2").goal == "Mail: Milestone 1"


def test_a_numbered_step_about_testing_is_work():
    assert texts(take("## M1\n1. Player: load it\n2. Testing: play it\n## M2")) == [
        "Player: load it",
        "Testing: play it",
    ]


def test_diary_lines_among_the_milestones_of_a_progress_list_take_no_id():
    progress = "## Progress\n- [x] Read the code\n- [ ] Milestone 1: Parse\n- [ ] Milestone 2: Store\n"
    brief = take(progress + "## Acceptance\nMilestone 1 is accepted when a.\n\nMilestone 2 is accepted when b.")
    assert (brief.milestone, texts(brief)) == ("1", ["Milestone 1 is accepted when a."])


def test_a_milestone_that_is_passed_over_despite_open_boxes_is_named():
    brief = take("## Phase 1\n- [ ] a\n## Phase 2\n- [ ] b\n## First release\n- ✅ Phase 1")
    assert brief.notes[-1] == "Milestones: 1 (done), 2 (open). Marked as done, though boxes are open: 1."


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("- Parser\n  - [ ] Dates\n  - [ ] Times\n- Keep the API\n", ["Dates", "Times", "Keep the API"]),
        ("### 1.1 Dates\n- Zones\n### 1.2 Times\n- Leap seconds\n", ["Zones", "Leap seconds"]),
    ],
)
def test_all_of_a_milestones_work_is_judged_however_it_is_nested(body, expected):
    brief = read_brief(f"## Phase 1: Parse\n{body}## Phase 2: Store\n", milestone="next")
    assert [text for _, text in brief.criteria] == expected
