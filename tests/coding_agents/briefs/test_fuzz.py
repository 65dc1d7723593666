"""Whatever the text, the reader refuses it or accounts for every line, and a recorded outcome reads back."""

from contextlib import suppress
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from coding_agents.briefs.milestones.record import record_milestone
from coding_agents.briefs.reader import read_brief
from control_plane_schema.documents.brief_digest import frozen_digest, source_lines
from control_plane_schema.documents.reply import Refusal

STARTS = [
    "",
    "",
    "",
    "# ",
    "## ",
    "## ",
    "### ",
    "- ",
    "- [ ] ",
    "- [x] ",
    "  - [ ] ",
    "1. ",
    "> ",
    "    ",
    "• ",
    "## [ ] ",
]
WORDS = """
    Goal; Acceptance; Validation; Validation:; Scope:; Out of scope:; Milestones; Progress; M1; M2: b; Phase 1 (done)
    **Milestone 3**; Status: pending; Status:; **Status**: odd; AC1: a; Scenario: s; Given a; Then b; T001 t; 2.1 x
    `pytest`; `src/`; ```; ```sh; ---; ===; <!--; -->; <div>; | ID | Status |; |-|-|; | M1 | todo |; | M2 |
    验收标准; ; ;
"""
PHRASES = [phrase.strip() for line in WORDS.splitlines() for phrase in line.split(";")]
TABLE = "| ID | Status |\n|-|-|\n| M1 | todo |"
# Each @ becomes a word that no other line has.
TAGGED = [
    *(
        "@",
        "@",
        "It is @.",
        "@:",
        "**@**",
        "**@:** @",
        "AC1: @",
        "Given @",
        "Then @",
        "Scenario: @",
        "`src/@.py` @",
        "",
    ),
    *(
        "Goal",
        "Goal: @",
        "Acceptance",
        "Acceptance",
        "Validation",
        "Scope",
        "Scope: `@/`",
        "Out of scope:",
        "Decisions",
    ),
    *("Constraints", "Progress", "Key changes", "Milestones", "M1: @", "M2: @", "Step 1: @", "Status: @", "<!-- @ -->"),
    *("`pytest @`", "Run `tox` to see @", "```sh\npytest\n# @\n```", "| A | Check |\n|-|-|\n| @ | `tox` |", "<p>@</p>"),
]
lines = st.tuples(st.sampled_from(STARTS), st.sampled_from([*PHRASES, TABLE]) | st.text(max_size=6)).map("".join)
documents = st.builds(str.join, st.sampled_from(["\n", "\n\n", "\r\n"]), st.lists(lines, max_size=14))
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


pointers = st.lists(st.sampled_from(["Goal", "M1", "L1", "L2-3", "L3-9"]), max_size=2)
milestones = st.sampled_from([None, None, "next", "1", "L2-4", ""])


@seeded
@given(documents, pointers, pointers, milestones)
def test_any_text_is_refused_or_has_each_line_in_one_part(text, criteria_from, set_aside, milestone):
    with suppress(Refusal):
        brief = read_brief(text, criteria_from=criteria_from, set_aside=set_aside, milestone=milestone)
        covered = [number for part in brief.outline for number in range(part.first, part.last + 1)]
        assert covered == sorted(set(covered))
        assert {number for number, line in enumerate(source_lines(text), 1) if line.strip()} <= set(covered)
        ids = [own for own, _ in brief.criteria if own]
        assert len(ids) == len(set(ids))
        assert all(criterion.strip() and "\n" not in criterion for _, criterion in brief.criteria)


@settings(seeded, max_examples=600)
@given(st.lists(st.tuples(st.sampled_from(STARTS), st.sampled_from(TAGGED)), max_size=12), pointers, milestones)
def test_the_words_of_a_line_are_in_a_field_unless_it_is_context_or_set_aside(drawn, criteria_from, milestone):
    lines = "\n".join(start + words for start, words in drawn).split("\n")
    lines = ["# Job", "", *(line.replace("@", f"word{number}z") for number, line in enumerate(lines, 3))]
    with suppress(Refusal):
        brief = read_brief("\n".join(lines), criteria_from=criteria_from, milestone=milestone)
        fields = str(replace(brief, outline=[], notes=[], hints={}, passed_over={}, milestone=""))
        for part in brief.outline:
            for number in range(part.first, part.last + 1):
                tag = f"word{number}z"
                if part.use == "set-aside":
                    assert tag not in fields
                elif part.use != "context" and tag in lines[number - 1]:
                    assert tag in fields


@seeded
@given(documents)
def test_saving_on_windows_changes_nothing(text):
    text = text.replace("\r", "").replace("\ufeff", "")
    saved = "\ufeff" + text.replace("\n", "\r\n")
    assert frozen_digest(saved) == frozen_digest(text)
    with suppress(Refusal):
        assert read_brief(saved) == read_brief(text)


@seeded
@given(documents, st.booleans(), st.text(max_size=20))
def test_a_recorded_outcome_reads_back(text, done, said):
    try:
        before = read_brief(text, milestone="next")
    except Refusal:
        return
    own = before.milestone
    outcome = ("done" if done else "blocked", [("Owner", said)])
    data = record_milestone(text.encode(), own, *outcome)
    assert record_milestone(data, own, *outcome) == data
    after = read_brief(data.decode(), milestone=own)
    assert f"The plan marks milestone {own} as {'done' if done else 'blocked'}." in after.notes
    assert after.checks == before.checks
