"""Criteria as people write them."""

import pytest

from coding_agents.briefs.reader import read_brief


def texts(text, **options):
    return [criterion for _, criterion in read_brief(text, **options).criteria]


@pytest.mark.parametrize(
    "name",
    [
        "20. Acceptance Criteria",
        "Acceptance",
        "Definition of Done",
        "Done when",
        "Success Criteria *(mandatory)*",
        "Validation and Acceptance",
        "Acceptance criteria for login",
        "Exit criteria",
        "Acceptance for milestone 1",
        "Expected behavior",
        "三、验收标准",
        "驗收標準",
        "受入条件 (Acceptance Criteria)",
        "受け入れ基準",
        "完了条件",
        "완료 조건",
        "인수기준",
    ],
)
@pytest.mark.parametrize("form", ["## {}", "**{}**:", "{}\uff1a"])
def test_names_of_the_section(name, form):
    heading = form.format(name if form.startswith("#") else name.replace("*", "").removeprefix("20. "))
    assert texts(f"# Job\n\n{heading}\n- One\n- Two\n\n## Notes\n- No") == ["One", "Two"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("1. One\n2. Two\n\nMore:\n\n1. Three", ["One", "Two", "Three"]),
        ("- One\n  - a\n  - b\n- Two", ["One: a; b", "Two"]),
        ("### Fast\n- One\n### Safe\n- Two", ["One", "Two"]),
        ("**Fast**\n- One\n\n**Safe**\n- Two", ["One", "Two"]),
        ("- One\n### Validation\n- Two", ["One", "Two"]),
        ("- Validation: refuses a blank\n- Tests: cover it", ["Validation: refuses a blank", "Tests: cover it"]),
        ("### AC1: One\nIn full.\n### AC2: Two\n- a\n- b", ["One: In full.", "Two: a; b"]),
        ("**AC1: One**\nIn full.\n\n**AC2: Two**", ["One: In full.", "Two"]),
        ("AC1: One\n- a\n\nAC2: Two", ["One: a", "Two"]),
        ("- Group\n  - AC1: One\n  - AC2: Two", ["Group: AC1: One; AC2: Two"]),
        ("It works.\n\nIt is fast.", ["It works.", "It is fast."]),
        ("- Given a\n- When b\n- Then c\n- And d\n- Given e, when f, then g", ["Given a: When b; Then c; And d", None]),
        ("- When a, it is b\n- When c, it is d", ["When a, it is b", "When c, it is d"]),
        ("- Given a, it is b\n- Given c, it is d", ["Given a, it is b", "Given c, it is d"]),
        ("- Given a, it is b\n- When c fails, it is d", ["Given a, it is b", "When c fails, it is d"]),
        ("**Given** a\n**When** b\n**Then** c\n\n**Given** d\n**Then** e", ["Given a When b Then c", None]),
        ("```gherkin\nFeature: x\nScenario: a\n  Given b\nScenario: c\n  Given d\n```", ["Scenario: a: Given b", None]),
        ("| # | Result | Status |\n|-|-|-|\n| 1 | One | open |\n| 2 | Two | |", ["One", "Two"]),
        ("| Given | Then |\n|-|-|\n| a | b |", ["Given a; Then b"]),
        ("- `a ** b` and **bold** and 2**8 + 2**9", ["`a ** b` and bold and 2**8 + 2**9"]),
        ("- One\n\nOut of scope:\n- No", ["One"]),
        ("- One\n### Notes\n- No", ["One"]),
        ("- One\n### Examples\n- No", ["One"]),
        ("- One\n### Output\n- Two", ["One", "Two"]),
        ("- It prints\n\n```\n- a\n- b\n```", ["It prints"]),
        ("It works.\nIt is fast.", ["It works.", "It is fast."]),
        ("It works with the\nAPI too.", ["It works with the API too."]),
        ("1. One\n  - a\n  - b\n2. Two", ["One: a; b", "Two"]),
        ("- Allowed: One\n- Forbidden: Two", ["Allowed: One", "Forbidden: Two"]),
        ("- One\n### Status\n- Two", ["One", "Two"]),
        ("<!-- begin -->\n- One\n<!-- - No -->\n- Two", ["One", "Two"]),
    ],
)
def test_forms(body, expected):
    found = texts(f"## Acceptance criteria\n\n{body}\n")
    assert len(found) == len(expected)
    assert [text for text, wanted in zip(found, expected, strict=True) if wanted] == list(filter(None, expected))


@pytest.mark.parametrize(
    ("item", "own"),
    [
        ("AC-001: It", "AC-001"),
        ("**AC-01** — It", "AC-01"),
        ("AC-ERR It", "AC-ERR"),
        ("[ ] **R1:** It", "R1"),
        ("[SC-2] It", "SC-2"),
        ("AC 1.2. It", "AC1.2"),
        ("`AC3`: It", "AC3"),
    ],
)
def test_ids(item, own):
    assert read_brief(f"## Acceptance\n- {item}").criteria == [(own, "It")]


@pytest.mark.parametrize("item", ["UTF-8 is kept", "S3 holds it", "AC power is on", "P95 stays under 1 s", "H1: bold"])
def test_words_that_are_no_ids_stay_in_the_text(item):
    own, text = read_brief(f"## Acceptance\n- {item}").criteria[0]
    assert (f"{own}: {text}" if item.startswith("H1") else text) == item


def test_repeated_ids_become_unique():
    brief = read_brief("## A\n### Acceptance\n- AC1: a\n- AC1-2: b\n## B\n### Acceptance\n- AC1: c\n- AC1: d")
    assert [own for own, _ in brief.criteria] == ["AC1", "AC1-2", "AC1-3", "AC1-4"]


def test_one_criterion_for_each_scenario():
    brief = read_brief(
        "## ADDED Requirements\n### Requirement: Trim\nIt SHALL trim.\n"
        "#### Scenario: Ends\n- **WHEN** a name ends in a space\n- **THEN** it goes\n"
        "#### Scenario: Blank\nA blank name stays blank.\n"
        "## REMOVED Requirements\n### Requirement: Pad\n#### Scenario: Short\n- **WHEN** short\n- **THEN** pad\n"
    )
    expected = ["Ends: WHEN a name ends in a space; THEN it goes", "Blank: A blank name stays blank."]
    assert ([text for _, text in brief.criteria], brief.requirements) == (expected, ["It SHALL trim."])


def test_the_reply_names_each_source():
    story = "### User Story {0}\n**Acceptance Scenarios**:\n\n1. **Given** {0}, **Then** x\n"
    brief = read_brief(story.format(1) + story.format(2) + "## Success Criteria\n- **SC-001**: y")
    assert brief.notes == ["3 criteria from Acceptance Scenarios, Success Criteria."]


def test_prose_beside_the_list_still_binds():
    brief = read_brief("## Acceptance\nAll of these hold on Windows too.\n\n- One")
    assert [(part.first, part.use) for part in brief.outline] == [(1, "context"), (4, "criteria")]


def test_the_checklist_for_a_spec_itself_holds_no_criteria():
    assert texts("## Acceptance Scenarios\n1. One\n## Review & Acceptance Checklist\n- [x] No code") == ["One"]


def test_expected_behaviour_yields_to_real_criteria():
    brief = read_brief("## Expected behaviour\nNo crash.\n## Acceptance\n- One")
    assert (brief.criteria, brief.requirements) == ([("", "One")], ["No crash."])


def test_a_plain_note_of_boxes():
    assert texts("# Trim names\n- [ ] One\n- [ ] Two") == ["One", "Two"]


def test_a_title_that_mentions_criteria_is_a_title():
    assert texts("# Parse the acceptance criteria of issues\nIntro.\n## Design\n- No") == []


@pytest.mark.parametrize("section", ["## Promotion criteria\n- a\n- b", "## Launch\n- [ ] a\n- [ ] b"])
def test_a_lookalike_is_context_and_can_be_taken(section):
    name = section.splitlines()[0][3:]
    text = f"## Acceptance\n- One\n{section}"
    assert texts(text) == ["One"]
    assert read_brief(text).outline[-1].use == "context"
    chosen = read_brief(text, criteria_from=[name.upper()])
    assert chosen.criteria == [("", "a"), ("", "b")]


@pytest.mark.parametrize("form", ["## Critères\n### Vite", "**Critères**", "Critères:"])
def test_criteria_from_any_heading_or_label(form):
    assert texts(f"# Job\n\n{form}\n- a\n- b\n## Else\n- c", criteria_from=["Critères"]) == ["a", "b"]


def test_a_topic_that_sounds_like_a_template():
    assert texts("## Email template\n### Acceptance\n- One\n## Sending\n### Acceptance\n- Two") == ["One", "Two"]


def test_gherkin_without_a_fence():
    assert texts("Feature: Trim\n\n  Scenario: Ends\n    Given a\n    Then b") == ["Scenario: Ends Given a Then b"]


@pytest.mark.parametrize("rest", ["- ~~Two~~", "### Links\n- Two"])
def test_what_is_left_out_of_the_section_is_context(rest):
    brief = read_brief(f"## Acceptance\n- One\n{rest}")
    assert (brief.criteria, brief.outline[-1].use) == ([("", "One")], "context")


def test_a_very_wide_table_loses_no_cell():
    (text,) = texts("## Acceptance\n" + "|name" * 99 + "\n" + "|-" * 99 + "\n" + "|cell" * 99)
    assert text.count("cell") == 99


def test_a_paragraph_that_states_acceptance_is_a_criterion_beside_a_list():
    brief = read_brief("## Acceptance\n- One\n\nIt is accepted when mail is sent.\n\nMail has a subject.")
    assert [text for _, text in brief.criteria] == ["One", "It is accepted when mail is sent."]


@pytest.mark.parametrize(("name", "count"), [("Goals (success criteria)", 1), ("Login (success)", 0)])
def test_a_remark_in_a_heading_may_name_the_criteria(name, count):
    assert len(read_brief(f"## {name}\n- One").criteria) == count


def test_lines_that_start_with_a_tick_are_a_criterion_each():
    assert len(read_brief("## Acceptance\n✅ The panel keeps its height\n✅ Tests pass").criteria) == 2


def test_starting_a_server_is_no_criterion():
    assert texts("## Validation and Acceptance\n- Start it:\n\n  npm run dev\n\nDone when:\n- One") == ["One"]


def test_a_paragraph_that_ends_by_leading_in_to_code_is_still_a_criterion():
    assert texts("## Acceptance\nMail is sent. It prints:\n\n    sent\n\nIt is fast.") == [
        "Mail is sent. It prints",
        "It is fast.",
    ]


def test_a_scenario_keeps_the_lists_within_its_steps():
    steps = "**Given** a theme\n**Then** it has:\n\n- Dark mode\n\n**And** sizes of:\n\n- Small\n\n**And** it builds"
    assert texts(f"## Acceptance\n{steps}") == [
        "Given a theme Then it has: Dark mode; And sizes of: Small; And it builds"
    ]


def test_a_paragraph_that_calls_itself_acceptance_leaves_the_others_in():
    assert texts("## Acceptance\nAcceptance is behavioral.\n\nRows are kept.") == [
        "Acceptance is behavioral.",
        "Rows are kept.",
    ]


@pytest.mark.parametrize(
    ("text", "pointer"),
    [
        ("## Work\n- One\n\nTwo holds.", "L2-4"),
        ("## Chat\n```text\n## Plan\n- One\n- Two holds.\n- Three\n```", "L4-5"),
    ],
)
def test_all_the_lines_that_are_pointed_at_are_criteria(text, pointer):
    assert read_brief(text, criteria_from=[pointer]).criteria == [("", "One"), ("", "Two holds.")]


def test_a_reviewers_record_holds_no_criteria():
    review = "## Senior Developer Review (AI)\n### Acceptance Criteria\n1 of 1 implemented."
    assert texts(f"## Acceptance Criteria\n- One\n{review}") == ["One"]


def test_a_column_is_left_out_only_where_it_says_how_the_work_stands():
    table = "| Case | Status | Done |\n|-|-|-|\n| No such user | 404 | yes |"
    assert texts(f"## Acceptance\n{table}") == ["No such user; 404"]
