"""What the reply points out, since the reader cannot tell whether its reading is right."""

import pytest

from coding_agents.briefs.reader import read_brief
from support.project import Project

START = "## Scope\n- `src/`\n## Acceptance\n- One\n"
CRITERIA = "Perhaps criteria too (see --criteria-from): "
SCOPE = "Named, but not taken as scope (see --scope): "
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
        ("## Focused test plan\n- Two", [CRITERIA + "L5-6."]),
        ("- `lib/a.py` is faster", [SCOPE + "lib/a.py."]),
    ],
)
def test_what_may_be_more_than_context_is_pointed_out(rest, notes):
    assert list(read_brief(START + rest + "\n## Goal\nMail").hints.values()) == notes


def test_a_hint_is_told_only_until_its_flag_is_given(tmp_path):
    project = Project(tmp_path, {"brief.md": START + "## How success is measured\n- Two"})
    assert CRITERIA in project.agents("intake brief.md --check true --dry-run").ok()["text"]
    assert CRITERIA not in project.agents("intake brief.md --check true --criteria-from L4").ok()["text"]


def test_a_goal_that_is_only_the_title_is_shown():
    assert read_brief("# Ready to paste\n" + START).hints == {
        "goal": "No section gives the whole goal, so it is (see --goal): Ready to paste."
    }
    assert read_brief("# Mail\n## Summary\nSend it.\n" + START).hints == {}


def test_an_unusual_check_is_pointed_out():
    assert read_brief("## Validation\n- `tox`\n- `./run.sh`").hints["check"].endswith(": `./run.sh`.")


@pytest.mark.parametrize(("rest", "scope"), [("", []), ("Files: `b.py`\n", ["a.py", "b.py"])])
def test_files_are_the_scope_only_if_every_part_lists_them(rest, scope):
    text = f"## Phase 1\n### Split\nFiles: `a.py`\n- [ ] One\n### Prune\n{rest}- [ ] Two\n## Phase 2"
    brief = read_brief(text, milestone="next")
    assert (brief.scope, SCOPE + "a.py." in brief.hints.values()) == (scope, not scope)


def test_the_files_of_a_detail_are_no_scope():
    brief = read_brief("# Job\n## Acceptance\n- One\n## Hints\n### Unit tests\nFile: `test_a.py`")
    assert (brief.scope, brief.hints["scope"]) == ([], SCOPE + "test_a.py.")


def test_prose_among_key_changes_is_pointed_out():
    brief = read_brief("## Key Changes\n- One\n\nMail has a subject.\n## Goal\nMail")
    assert brief.hints == {"criteria-from": CRITERIA + "L4-4."}


def test_a_goal_that_is_only_the_first_criterion_is_shown():
    assert "(see --goal): Rows are kept." in read_brief("## Acceptance\n- Rows are kept\n- So are keys").hints["goal"]


def test_the_full_path_of_a_file_that_the_scope_has_only_by_name_is_shown():
    brief = read_brief("Files: `Router.tsx`\n\n## Design\nMount it in `web/src/Router.tsx`.")
    assert "web/src/Router.tsx" in brief.hints["scope"]


def test_forbidden_files_in_a_code_block_are_pointed_out():
    assert read_brief("## Files Forbidden\n```text\napps/**\nlib/\n```").hints["forbid"] == BAN + "apps/**, lib/."


def test_the_reply_names_what_the_flags_leave_out_and_not_what_they_take(tmp_path):
    brief = "Scope: `a.py`, `b.py`\n\n## Acceptance\n- One\n## Usage\nTry `tox` or `make test`."
    text = Project(tmp_path, {"brief.md": brief}).agents("intake brief.md --scope a.py --check tox").ok()["text"]
    assert "Not taken as checks: `make test` (only mentioned)." in text
    assert "In the brief's scope, which --scope replaces: b.py." in text


def test_prose_after_a_list_with_a_lead_in_is_pointed_out():
    plan = "## Milestone 1: Bounds\nAsk for a release that:\n\n- logs\n\nThen update the bounds."
    assert read_brief(plan, milestone="next").hints == {"criteria-from": CRITERIA + "L6-6."}
