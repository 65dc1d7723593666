"""Lines that fill no field, through the command line: who is told of them, and which edits change the brief."""

import io
import sys

import pytest

from support.project import Project

FLAGS = "--scope names.py --check true"
PLAN = """\
# Names

Spec: `design.md`

## Progress
- [ ] Trim them

## Rules
- Names are trimmed
- Case is kept, also in
  titles

## Tricky bits
Keep digits.

## Ideas
- Emoji
"""
POINTED = f"docs/plan.md --criteria-from L9-11 --set-aside Ideas {FLAGS}"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, {"names.py": "", "docs/plan.md": PLAN, "docs/design.md": "", "docs/src/a.py": ""})


def piping(text):
    def before():
        sys.stdin = io.TextIOWrapper(io.BytesIO(text.encode()))

    return before


def criteria(reply):
    return [item["text"] for item in reply["contract"]["criteria"]]


def test_context_reaches_workers_and_reviewers_and_the_receipt_says_what_was_set_aside(project):
    project.agents(f"intake {POINTED}").ok()
    project.agents("assign trim --goal Trim --scope names.py").ok()
    packets = [project.agents("take trim", "worker", as_json=False).ok().text]
    project.write({"names.py": "trim = str.strip\n"})
    project.agents("collect trim --summary Done", "worker").ok()
    project.agents("check").ok()
    packets.append(project.agents("take review", "reviewer", as_json=False).ok().text)
    (frozen,) = project.root.glob(".coding-agents/*/brief-*.md")
    assert frozen.read_text() == PLAN
    for packet in packets:
        assert all(
            words in packet for words in ("docs/plan.md", "Tricky bits", "L13-14", frozen.name, "docs/design.md")
        )
    project.agents("review --pass AC1,AC2", "reviewer")
    project.agents("finalize").refused("criterion-unmet")
    project.agents("take review", "second")
    project.agents("review --pass all", "second").ok()
    receipt = project.read(project.agents("finalize").ok()["receipt"])
    for text in receipt, project.agents("report", as_json=False).ok().text:
        assert all(words in text for words in ("Progress", "Ideas"))


def test_only_an_edit_to_the_words_that_bind_changes_the_brief(project):
    project.agents(f"intake {POINTED}").ok()
    kept = PLAN.replace("- [ ] Trim them", "- [x] Trim them\n- [ ] Test them").replace("Emoji", "Emoji\n- Flags")
    kept = kept.replace("also in\n  titles", "also in titles").replace("Keep digits", "Keep\ndigits")
    project.write({"docs/plan.md": kept})
    assert "brief-changed" not in project.agents("audit").codes
    for old, new in ("digits", "letters"), ("Case is", "Case is not"), ("## Tricky bits", "## Progress"):
        project.write({"docs/plan.md": kept.replace(old, new)})
        assert "brief-changed" in project.agents("audit").codes


def test_an_amendment_finds_the_lines_again(project):
    project.agents(f"intake {POINTED}").ok()
    project.write(
        {"docs/plan.md": PLAN.replace("## Progress", "## Hint\nBe kind.\n\n## Progress").replace("kept", "lost")}
    )
    amended = project.agents("amend --why 'Edited'").ok()
    assert criteria(amended) == ["Names are trimmed", "Case is lost, also in titles"]
    assert "changed the brief's context" in amended["text"]
    project.write({"docs/plan.md": "# Names\n\n- All is new\n\n## Ideas\n"})
    project.agents("amend --why 'Rewritten'").refused("no-criteria")
    assert criteria(project.agents("amend --why 'Rewritten' --criteria-from L3").ok()) == ["All is new"]


def test_a_box_added_above_does_not_move_the_task_to_another(project):
    project.agents(f"intake docs/plan.md --milestone next {FLAGS}").ok()
    project.write(
        {"docs/plan.md": PLAN.replace("- [ ] Trim", "- [ ] Read the code\n- [ ] Trim"), "names.py": "a = 1\n"}
    )
    project.agents("check").ok()
    project.agents("take review", "reviewer").ok()
    project.agents("review --pass all", "reviewer").ok()
    project.agents("finalize").ok()
    assert "- [ ] Read the code\n- [x] Trim them" in project.read("docs/plan.md")


@pytest.mark.parametrize("flags", ["", "--criteria-from Results", "--milestone M7"])
def test_a_refusal_prints_the_outline(project, flags):
    refused = project.agents(f"intake docs/plan.md {flags} {FLAGS}")
    assert refused.codes & {"no-criteria", "unknown-milestone"}
    assert "L13-14 context: Tricky bits" in refused["text"]
    assert {"heading": "Rules", "first": 8, "last": 11, "use": "context"} in refused["outline"]


def test_a_brief_from_standard_input(project):
    project.agents(f"intake - {FLAGS}", before=piping("## Done when\n- It trims\n## Hints\nUse strip.")).ok()
    assert criteria(project.agents("amend --why 'Slow' --timeout 9").ok()) == ["It trims"]
    (frozen,) = project.root.glob(".coding-agents/*/brief-*.md")
    assert frozen.name in project.agents("handoff").ok()["text"]
    frozen.write_text("## Done when\n- Anything")
    assert "brief-changed" in project.agents("audit").codes
    assert criteria(project.agents("amend --why 'Lost' --brief -", before=piping("Done when: it folds")).ok()) == [
        "it folds"
    ]


def test_a_scope_that_matches_only_from_the_briefs_folder_is_pointed_out(project):
    project.write({"docs/brief.md": "Scope: `src/`\nDone when: it trims"})
    told = project.agents("intake docs/brief.md --check true --dry-run").ok()["text"]
    assert "where it matches nothing. For docs/src, give --scope docs/src" in told
