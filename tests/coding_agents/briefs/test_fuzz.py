"""Whatever the text, the readers answer or refuse, and a recorded outcome reads back."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from coding_agents.briefs.milestones import record_milestone
from coding_agents.briefs.reader import read_brief
from control_plane_schema.documents.brief_digest import frozen_digest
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
lines = st.tuples(st.sampled_from(STARTS), st.sampled_from([*PHRASES, TABLE]) | st.text(max_size=6)).map("".join)
documents = st.builds(str.join, st.sampled_from(["\n", "\n\n", "\r\n"]), st.lists(lines, max_size=14))
seeded = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@seeded
@given(documents, st.sampled_from([None, "Goal", "M1", ""]), st.sampled_from([None, "next", "1", ""]))
def test_any_text_is_read_or_refused(text, heading, milestone):
    with suppress(Refusal):
        brief = read_brief(text, criteria_from=heading, milestone=milestone)
        ids = [own for own, _ in brief.criteria if own]
        assert len(ids) == len(set(ids))
        assert all(criterion.strip() and "\n" not in criterion for _, criterion in brief.criteria)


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
    own = before.milestone.id
    facts = {"done": done, "owner": said, "findings": [said], "validation": [said], "blocker": said}
    data = record_milestone(text.encode(), own, **facts)
    assert record_milestone(data, own, **facts) == data
    try:
        following = read_brief(data.decode(), milestone="next").milestone.id
    except Refusal as refusal:
        following = refusal.gaps[0].subject or None
    assert following == (before.milestone.following if done else own)
    assert read_brief(data.decode(), milestone=own).checks == before.checks
