"""What the reply points out, since the reader cannot tell whether it was meant as a field."""

import pytest

from coding_agents.briefs.reader import read_brief

START = "## Scope\n- `src/`\n## Acceptance\n- One\n"
CRITERIA = "Perhaps criteria too (see --criteria-from): "
BAN = "Perhaps meant to be left alone (see --forbid): "


@pytest.mark.parametrize(
    ("rest", "notes"),
    [
        ("## Design\nUse `lib/mail.py` as it is.", []),
        ("\nMail has a subject.", [CRITERIA + "L6-6."]),
        ("## How success is measured\n- Two", [CRITERIA + "L5-6."]),
        ("## Progress\n### Done\n- Two. Did not touch `lib/a.py`", []),
        ("## Design\nSee `lib/a.py`. No changes are allowed in `lib/b.py`.", [BAN + "lib/b.py."]),
        ("## Design\nThese stay untouched:\n- `lib/a.py`", [BAN + "lib/a.py."]),
        ("## Design\nDo not touch `lib/a.py`", []),
        ("## Validation\n- `tox`\n\nIt reports no errors.", []),
        ("## Validation\nRun: `tox`\n\nIt will show errors for now.", ["Perhaps meant to fail (see --check): `tox`."]),
        ("- `lib/a.py` is faster", ["Only mentioned, so not in the scope (see --scope): lib/a.py."]),
    ],
)
def test_what_may_be_more_than_context_is_pointed_out(rest, notes):
    assert read_brief(START + rest).notes[1:] == notes


def test_a_caller_who_pointed_at_the_criteria_hears_of_no_others():
    assert read_brief(START + "## How success is measured\n- Two", criteria_from=["L4"]).notes[1:] == []


def test_a_scope_that_only_one_part_gives_is_doubted():
    text = "## Phase 1\n### 1.1 Split\nFiles: `a.py`\n### 1.2 Prune\n- Drop the mode\n## Phase 2"
    brief = read_brief(text, milestone="next")
    assert "The scope is only what these parts list: 1.1 Split." in brief.notes
    assert [text for _, text in brief.criteria] == ["1.1 Split", "Drop the mode"]
