"""The plans that Codex's plan mode, superpowers, Kiro and ExecPlans write."""

import pytest

from coding_agents.briefs.reader import read_brief
from control_plane_schema.documents.reply import Refusal

PLAN_MODE = """\
# Weekly digest

## Summary
Send one mail a week.

## Key Changes
- Add a `digest` job.
### Interfaces
- `send()` takes a list.

## Test Plan
- An empty week sends nothing.
- Run `pytest -q`.

## Rollout
- Staff first.
"""

SUPERPOWERS = """\
# Tags Implementation Plan

**Goal:** Posts have tags.

**Spec:** `docs/tags.md`

## Global Constraints
- No migration.

### Task 1: Model

**Files:**
- Create: `blog/tags.py`
- Move: `blog/old.py` → `blog/labels.py`
- Test: `tests/test_tags.py:10-20`

{0}Step 1: Write the test**

{0}Step 2: Run it and see it fail**

Run: `pytest tests/test_tags.py -x`

{0}Step 3: Store the tags**

```python
TAGS = []
MOST = 5
```

Run: `pytest tests/test_tags.py`
Expected: PASS

{0}Step 4: Commit**

```bash
git commit -am "Add tags"
```

### Task 2: Page

**Files:**
- Modify: `blog/page.py`
"""


def texts(brief):
    return [text for _, text in brief.criteria]


def test_plan_mode():
    brief = read_brief(PLAN_MODE)
    assert texts(brief) == ["Add a `digest` job.", "`send()` takes a list.", "An empty week sends nothing."]
    assert (brief.checks, brief.outline[-1].use) == (["pytest -q"], "context")


@pytest.mark.parametrize("name", ["State", "Status and storage", "Progress"])
def test_a_subject_among_key_changes_is_no_status_or_diary(name):
    assert texts(read_brief(PLAN_MODE.replace("Interfaces", name))) == texts(read_brief(PLAN_MODE))


def test_stated_criteria_win_over_key_changes():
    assert texts(read_brief(f"{PLAN_MODE}## Done when\n- It is sent")) == ["It is sent"]


@pytest.mark.parametrize("step", ["- [ ] **", "**"])
def test_a_superpowers_task(step):
    brief = read_brief(SUPERPOWERS.format(step), milestone="next")
    assert texts(brief) == ["Write the test", "Store the tags"]
    assert brief.scope == ["blog/tags.py", "blog/old.py", "blog/labels.py", "tests/test_tags.py"]
    assert (brief.checks, brief.requirements) == (["pytest tests/test_tags.py"], ["No migration."])
    assert brief.specs == ["docs/tags.md"]
    aside = [part.heading for part in brief.outline if part.use == "set-aside"]
    assert aside == ["Step 4: Commit", "Task 2: Page", "Files"]


def test_a_step_to_commit_something_is_known_by_its_command():
    plan = SUPERPOWERS.format("**").replace("Commit**", "Commit the model**").replace("Store the", "Commit the")
    assert texts(read_brief(plan, milestone="next")) == ["Write the test", "Commit the tags"]


def test_a_whole_superpowers_plan():
    brief = read_brief(SUPERPOWERS.format("**"))
    assert (brief.goal, texts(brief), brief.scope[-1]) == ("Posts have tags.", ["Model", "Page"], "blog/page.py")


def test_a_tasks_own_sections_are_not_set_aside_with_its_step_to_commit():
    plan = SUPERPOWERS.format("**").replace("### Task 2", "**Acceptance criteria:**\n- Tags are unique\n\n### Task 2")
    assert texts(read_brief(plan, milestone="next")) == ["Write the test", "Store the tags", "Tags are unique"]


def test_what_one_task_leaves_out_does_not_bind_the_whole_plan():
    plan = SUPERPOWERS.format("**").replace("### Task 2", "**Out of scope:**\n- `blog/feed.py`\n\n### Task 2")
    assert read_brief(plan).forbid == []
    assert read_brief(plan, milestone="next").forbid == ["blog/feed.py"]


@pytest.mark.parametrize("bullet", ["- ", ""])
def test_kiros_references_are_context(bullet):
    brief = read_brief(f"- [ ] 1. Store\n  - Keep rows\n  {bullet}_Requirements: 1.1_\n- [ ] 2. Show", milestone="next")
    assert (texts(brief), brief.specs) == (["Keep rows"], ["requirements.md", "design.md"])
    assert [part.use for part in brief.outline] == ["goal", "criteria", "context", "set-aside"]


def test_an_execplan_whose_progress_names_no_milestone_is_doubted():
    brief = read_brief(
        "## Progress\n- [x] Wrote it\n- [ ] Ship\n## Milestone 1\na\n## Milestone 2\nb", milestone="next"
    )
    assert "Milestone 1 has no box or status" in brief.notes[-1]


def test_a_finished_plan_does_not_bind_a_dated_one_after_it():
    text = "## Non-goals\n- Export\n## Steps\n- [x] Import\n## Checks\n- `tox`\n## 2026-06-01 Export\n- [ ] Export"
    brief = read_brief(text, milestone="next")
    assert (texts(brief), brief.non_goals, brief.checks) == (["Export"], [], [])


def test_a_guide_with_a_skeleton_outside_any_fence_is_refused():
    with pytest.raises(Refusal, match="explains"):
        read_brief(
            "# Plans\n## Plan skeleton\n# <Title>\n## Purpose\nSay why.\n## Acceptance\nSay how.", milestone="next"
        )


def test_a_report_after_finished_tasks_is_no_milestone():
    with pytest.raises(Refusal, match="finished"):
        read_brief("# Plan\n- [x] 1. Store\n## Built\n- ✅ Rows\n## Report\n- ✅ Pages\n- ⏳ Soon", milestone="next")


def test_a_remark_on_validation_is_no_test_plan():
    assert texts(read_brief("## Parser\n- Validation: bad rows stay\n## Key changes\n- Parse dice")) == ["Parse dice"]


def test_key_changes_of_one_entry_in_a_report_are_no_plan():
    assert texts(read_brief("# Report\n## Bugs\n### Scrolling\n**Key Changes**:\n- Debounced")) == []


def test_an_execplan_in_prose():
    steps = "## Concrete Steps\n1) Run the tests.\n\n    npm test\n\nActual run:\n\n    npm test > log\n"
    brief = read_brief(f"{steps}## Acceptance\nIt is met when all of the following are true.\n\nMail is sent.")
    assert (texts(brief), brief.checks) == (["Mail is sent."], ["npm test"])


def test_what_closes_a_task_below_its_step_to_commit_still_binds():
    brief = read_brief(
        SUPERPOWERS.format("**").replace("### Task 2", "Keep tags short.\n\n### Task 2"), milestone="next"
    )
    line = SUPERPOWERS.split("\n").index("### Task 2: Page") + 1
    assert [part.use for part in brief.outline if part.first <= line <= part.last] == ["context"]


@pytest.mark.parametrize("name", ["커밋", "Коммит"])
def test_a_step_to_commit_in_another_language(name):
    plan = SUPERPOWERS.format("**").replace("Commit**", f"{name}**")
    assert texts(read_brief(plan, milestone="next")) == ["Write the test", "Store the tags"]


def test_committing_may_be_a_criterion_of_the_product():
    assert texts(read_brief("## Acceptance\n- [ ] Stage a file\n- [ ] Commit changes")) == [
        "Stage a file",
        "Commit changes",
    ]


def test_a_plan_of_one_task_has_that_milestone():
    brief = read_brief(SUPERPOWERS.format("**").partition("### Task 2")[0], milestone="next")
    assert (brief.milestone, texts(brief)) == ("1", ["Write the test", "Store the tags"])


def test_what_follows_the_tasks_of_a_plan_is_not_among_its_global_constraints():
    brief = read_brief(SUPERPOWERS.format("**") + "\n### Self-review\nAll names match.\n", milestone="next")
    assert brief.requirements == ["No migration."]


def test_each_of_kiros_subtasks_is_a_criterion():
    text = "## Phase 1\n- [ ] 1. Store\n  - [ ] 1.1 Rows\n  - [ ] 1.2 Keys\n## Phase 2\n- [ ] 2. Show"
    assert texts(read_brief(text, milestone="next")) == ["1. Store", "1.1 Rows", "1.2 Keys"]


@pytest.mark.parametrize("name", ["Progress", "Change log"])
def test_a_subject_among_requirements_is_no_diary(name):
    assert read_brief(f"## Requirements\n### {name}\n- Shown as a bar").requirements == ["Shown as a bar"]


def test_a_story_in_three_items_is_one_goal():
    brief = read_brief("## Story\n- As a clerk\n- I want totals\n- so that I can bill\n\nSee the sketch.")
    assert brief.goal == "As a clerk; I want totals; so that I can bill"


def test_the_goal_of_a_detail_is_not_the_storys():
    assert read_brief("## Story\nList streams.\n## Hints\n### Scan\n**Goal:** Find folders.").goal == "List streams."


def test_a_storys_number_is_not_its_goal():
    assert read_brief("**Story:** 1.2\n\n## Story\nList streams.").goal == "List streams."


def test_an_option_that_was_not_chosen_is_no_key_change():
    brief = read_brief("## Key Changes\n- Use SQLite\n- **Not chosen**\n  - Redis")
    assert (texts(brief), brief.non_goals) == (["Use SQLite"], ["Redis"])


def test_an_open_task_whose_subtasks_are_all_ticked_is_doubted():
    brief = read_brief("- [ ] 1. Store\n  - [x] 1.1 Rows\n- [ ] 2. Show", milestone="next")
    assert "All the boxes below milestone 1 are ticked" in brief.notes[-1]


def test_writing_a_test_is_work_though_the_test_is_to_fail():
    step = "**Step 1: Write the test**\n\nRun: `tox`\nExpected: FAIL\n"
    brief = read_brief(f"### Task 1: Tags\n\n{step}", milestone="next")
    assert (texts(brief), brief.checks) == (["Write the test"], [])


def test_each_task_of_a_milestone_is_judged_though_their_steps_are_alike():
    tasks = "".join(f"### Task {n}: {name}\n**Step 1: Build it**\n" for n, name in enumerate(["Rows", "Keys"], 1))
    assert texts(read_brief(f"## Phase 1\n{tasks}## Phase 2", milestone="next")) == ["Rows", "Build it", "Keys"]


def test_spec_kits_examples_are_no_phases():
    tasks = "## Phase 1: A\n- [x] T001 a\n## Phase 2: B\n- [x] T002 b\n"
    tasks += "## Parallel Execution Examples\n### Phase 1 (after T001)\n"
    with pytest.raises(Refusal, match="Every milestone"):
        read_brief(tasks, milestone="next")


def test_a_legend_of_marks_is_no_milestone():
    plan = "## Legend\n- [ ] open\n- [x] done\n## Server\n- [ ] Rows\n## Client\n- [ ] Pages"
    assert texts(read_brief(plan, milestone="next")) == ["Rows"]


def test_a_task_that_changes_no_file_has_checks_too():
    plan = "## Task 1: Rows\nFiles: `a.py`\n## Task 2: Verify it all\nRun: `npm run build`"
    assert read_brief(plan).checks == ["npm run build"]
