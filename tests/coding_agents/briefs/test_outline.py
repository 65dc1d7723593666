"""What becomes of each line, by default and where the caller points."""

import pytest

from coding_agents.briefs.milestones.record import record_milestone
from coding_agents.briefs.reader import read_brief
from control_plane_schema.documents.reply import Refusal

BRIEF = """\
# Quiet hours

## Progress
- [x] Read the mailer

## Rules
- Mail waits at night
  - also on Sundays
- Held mail goes out at seven

## Tricky bits
Clocks change twice a year.
Some users travel.

## Done when
- Nobody is woken

## Validation
```sh
pytest -q
make e2e
```
"""


def uses(brief):
    return [(part.heading, part.first, part.last, part.use) for part in brief.outline]


def texts(brief):
    return [text for _, text in brief.criteria]


def test_unknown_sections_are_context_and_diaries_are_set_aside():
    assert uses(read_brief(BRIEF)) == [
        ("Quiet hours", 1, 1, "goal"),
        ("Progress", 3, 4, "set-aside"),
        ("Rules", 6, 9, "context"),
        ("Tricky bits", 11, 13, "context"),
        ("Done when", 15, 16, "criteria"),
        ("Validation", 18, 22, "checks"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "## Validation\n- Run `tox` and look at the colours",
        "## Validation\n- `pnpm dev`",
        "## Acceptance\n- It prints\n\n  ```\n  a\n  b\n  ```",
        "## Acceptance\n- One\n- ~~Two~~",
        "## Acceptance\n- One\n\n<!-- Also on Windows -->",
    ],
)
def test_what_a_field_does_not_hold_is_context(body):
    assert read_brief(body).outline[-1].use == "context"


@pytest.mark.parametrize(
    ("pointers", "expected"),
    [
        (["rules"], ["Mail waits at night: also on Sundays", "Held mail goes out at seven"]),
        (["L6-9"], ["Mail waits at night: also on Sundays", "Held mail goes out at seven"]),
        (["L9", "Done when"], ["Held mail goes out at seven", "Nobody is woken"]),
        (["L8-8"], ["also on Sundays"]),
        (["L13"], ["Some users travel."]),
        (["L9", "L11-12"], ["Held mail goes out at seven", "Clocks change twice a year."]),
        (["Rules", "L9"], ["Mail waits at night: also on Sundays", "Held mail goes out at seven"]),
        (["Progress"], ["Read the mailer"]),
    ],
)
def test_pointing_at_criteria(pointers, expected):
    brief = read_brief(BRIEF, criteria_from=pointers)
    assert (texts(brief), brief.checks) == (expected, ["pytest -q", "make e2e"])


def test_the_briefs_own_criteria_still_bind_when_others_are_pointed_at():
    assert ("Done when", 15, 16, "context") in uses(read_brief(BRIEF, criteria_from=["Rules"]))


def test_requirements_that_are_pointed_at_keep_their_ids_and_are_judged_once():
    text = "## Requirements\n### Functional\n- FR-1: a\n### Non-Functional\n- NFR-1: b"
    brief = read_brief(text, criteria_from=["Requirements"])
    assert (brief.criteria, brief.requirements) == ([("FR-1", "a"), ("NFR-1", "b")], [])


def test_lines_with_other_bullets_can_be_pointed_at():
    assert texts(read_brief("## Acceptance\n• One\n• Two", criteria_from=["L2-3"])) == ["One", "Two"]


def test_setting_aside_a_heading_and_one_line_of_a_fence():
    brief = read_brief(BRIEF, set_aside=["Tricky bits", "L21"])
    assert brief.checks == ["pytest -q"]
    assert [part.first for part in brief.outline if part.use == "set-aside"] == [3, 11, 21]


@pytest.mark.parametrize("flag", ["criteria_from", "set_aside"])
@pytest.mark.parametrize("pointer", ["Results", "L40", "L9-7", "L0", "L2"])
def test_a_pointer_at_nothing_is_refused(flag, pointer):
    with pytest.raises(Refusal, match=pointer):
        read_brief(BRIEF, **{flag: [pointer]})


@pytest.mark.parametrize("pointer", ["Rules", "L6-9", "L7-9"])
def test_any_heading_or_lines_can_be_the_milestone(pointer):
    brief = read_brief(BRIEF, milestone=pointer)
    assert (len(brief.criteria), brief.checks) == (2, ["pytest -q", "make e2e"])
    assert ("Done when", 15, 16, "context") in uses(brief)


def test_a_milestone_that_is_set_aside_is_not_next():
    assert read_brief("## M1\n- a\n## M2\n- b", milestone="next", set_aside=["M1"]).milestone == "M2"


def test_the_row_of_a_milestone_binds_with_all_its_cells():
    text = "| ID | Name | Files | Done when | Notes |\n|-|-|-|-|-|\n| M1 | Store | `a.py` | Rows stay | No ORM |"
    brief = read_brief(text, milestone="M1")
    assert (texts(brief), brief.scope, brief.outline[-1].use) == (["Rows stay"], ["a.py"], "context")


def test_a_path_that_a_scope_only_mentions_is_no_scope():
    brief = read_brief("## Scope\n- `docs/`\n- A new bridge in `src/bridge.py`")
    assert (brief.scope, brief.requirements) == (["docs/"], ["A new bridge in `src/bridge.py`"])


@pytest.mark.parametrize("diary", ["Progress", "Discoveries", "Backlog"])
@pytest.mark.parametrize("pointer", ["L5-8", "L5-7"])
def test_lines_in_a_diary_can_be_the_milestone(diary, pointer):
    text = f"# Job\n## {diary}\n- [x] Read\n\n- [ ] Store rows\n\nValidation: `tox`\n\n- [ ] Show\n## Notes\nNone"
    brief = read_brief(text, milestone=pointer)
    assert (texts(brief), brief.checks) == (["Store rows"], ["tox"])
    assert [part.first for part in brief.outline if part.use == "set-aside"] == [2, 9]
    recorded = record_milestone(text.encode(), pointer, "done", []).decode()
    assert (recorded.count("[x]"), recorded.count("[ ] Show")) == (2, 1)
