"""The sections of a brief, however it was saved or typed."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest

from coding_agents.briefs.edits import Edit
from coding_agents.briefs.reader import read_brief
from coding_agents.briefs.skeleton import skeleton
from control_plane_schema.documents.reply import Refusal

BRIEF = """\
# Invoice export

## Goal

Export invoices as CSV.

## Non-goals

- A PDF export

## Accepted decisions

- Commas separate the columns

## Open questions

- Which time zone?

## In scope

- `billing/`
- `tests/test_export.py`

## Out of scope

- `billing/tax.py`

## Functional requirements

- Amounts keep two decimals

## Acceptance criteria

- [ ] AC1: Each invoice is one row.
- [ ] AC2: A name with a comma is quoted.

## Validation

- `pytest -q`

## Permissions

- Install test tools

## Stop conditions

- The schema must change

## Commit policy

Do not commit.
"""


def terms(text):
    return replace(read_brief(text), outline=[], notes=[], hints={})


def headings(form):
    return lambda text: re.sub(r"^## (.*)$", form, text, flags=re.MULTILINE)


def bullets(form):
    return lambda text: re.sub(r"^- ", form, text, flags=re.MULTILINE)


def test_every_section_is_read():
    brief = read_brief(BRIEF)
    assert brief.goal == "Export invoices as CSV."
    assert brief.criteria == [("AC1", "Each invoice is one row."), ("AC2", "A name with a comma is quoted.")]
    assert brief.decisions == [("", "Commas separate the columns")]
    assert (brief.scope, brief.forbid) == (["billing/", "tests/test_export.py"], ["billing/tax.py"])
    assert (brief.requirements, brief.non_goals) == (["Amounts keep two decimals"], ["A PDF export"])
    assert (brief.permissions, brief.stop_conditions) == (["Install test tools"], ["The schema must change"])
    assert (brief.commit_policy, brief.commits) == ("Do not commit.", False)
    assert (brief.questions, brief.checks) == (["Which time zone?"], ["pytest -q"])
    assert brief.notes == ["2 criteria from Acceptance criteria."]
    assert "context" not in [part.use for part in brief.outline]


WAYS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "front matter": lambda text: "---\nstatus: draft\nscope:\n  - a/b\n---\n" + text,
    "toml front matter": lambda text: '+++\ntitle = "x"\n+++\n' + text,
    "fenced": lambda text: f"```md\n{text}```\n",
    "quoted": lambda text: re.sub(r"^", "> ", text, flags=re.MULTILINE),
    "indented": lambda text: re.sub(r"^", "    ", text, flags=re.MULTILINE),
    "upper case": headings(lambda found: found[0].upper()),
    "underlined": headings(r"\1\n---"),
    "all top level": headings(r"# \1"),
    "closed": headings(r"## \1 ##"),
    "numbered": headings(r"## 4.2. \1"),
    "emoji": headings(r"## ✅ \1"),
    "bold heading": headings(r"## **\1:**"),
    "linked heading": headings(r'## <a id="x"></a>\1'),
    "bold": headings(r"**\1**"),
    "bold with colon": headings(r"**\1:**"),
    "colon after bold": headings(r"__\1__:"),
    "label": headings(r"\1:"),
    "bare label": headings(r"\1"),
    "tight labels": lambda text: headings(r"\1:")(text).replace("\n\n", "\n"),
    "tight bold": lambda text: headings(r"**\1**")(text).replace("\n\n", "\n"),
    "stars": bullets("* "),
    "numbers": bullets("1) "),
    "tab": bullets("-\t"),
    "hard space": bullets("-\xa0"),
    "hard spaces in headings": headings(lambda found: found[0].replace(" ", "\xa0")),
    "deep bullets": bullets("    - "),
    "ticked": lambda text: text.replace("[ ]", "[X]"),
    "no bullets on criteria": lambda text: text.replace("- [ ] ", ""),
    "no backticks": lambda text: text.replace("`", ""),
    "bold ids": lambda text: re.sub(r"(AC\d):", r"**\1** —", text),
    "wrapped": lambda text: text.replace("is one", "is\n  one").replace("invoices as", "invoices\nas"),
    "comments": headings(r"## \1 <!-- note -->\n<!--\n- [ ] no item\n-->"),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_way_of_typing_changes_nothing(way):
    assert terms(WAYS[way](BRIEF)) == terms(BRIEF)


MISTYPED = {
    "no space": (headings(r"##\1"), "heading"),
    "html heading": (headings(r"<h2>\1</h2>"), "heading"),
    "details": (headings(r"</details>\n<details>\n<summary>\1</summary>"), "heading"),
    "numbered lines": (headings(r"2. \1"), "heading"),
    "bold above a heading": (lambda text: text.replace("## Acceptance criteria", "**Acceptance**\n### All"), "heading"),
    "dots": (bullets("• "), "bullet"),
    "dashes": (bullets("\u2013 "), "bullet"),
    "letters": (bullets("a. "), "bullet"),
    "katakana dots": (bullets("・"), "bullet"),
    "colour codes": (bullets("\x1b[32m- "), "mark"),
    "tight": (bullets("-"), "bullet"),
    "html items": (bullets("<li>"), "bullet"),
    "bare boxes": (lambda text: text.replace("- [ ]", "[ ]"), "bullet"),
}


@pytest.mark.parametrize("way", MISTYPED)
def test_what_markdown_reads_as_prose_is_refused_by_its_line(way):
    retype, cause = MISTYPED[way]
    with pytest.raises(Refusal, match=rf"Line \d+ has no Markdown {cause}"):
        read_brief(retype(BRIEF))


def test_fences_are_not_structure():
    decoy = "```markdown\n## Acceptance criteria\n- [ ] Not one\nValidation:\n- `make test`\n```\n\n"
    assert terms(BRIEF.replace("## Validation", decoy + "## Validation")) == terms(BRIEF)


def test_a_note_of_labelled_lines():
    brief = read_brief(
        "Goal: Trim names\nScope: src/names.py, tests/\nDone when: no name ends in a space\nCheck: pytest"
    )
    assert (brief.goal, brief.scope, brief.checks) == ("Trim names", ["src/names.py", "tests/"], ["pytest"])
    assert brief.criteria == [("", "no name ends in a space")]


def test_joined_headings():
    brief = read_brief(
        "## Goal and non-goals\nTrim names.\n\nNon-goals:\n- Case\n"
        "## Accepted decisions and unresolved questions\n- No regex\n- And tabs?\n"
        "## In-scope and out-of-scope files\n- In scope: `src/`\n- Out of scope: `src/old.py`\n"
        "## Functional and nonfunctional requirements\n- Fast\n"
        "## Acceptance criteria and required tests\n- Trims\n- `pytest -q`\n"
        "## Permissions, stop conditions and commit policy\nStop if: a test hangs\n- Commits are allowed.\n"
    )
    assert (brief.goal, brief.non_goals, brief.requirements) == ("Trim names.", ["Case"], ["Fast"])
    assert (brief.decisions, brief.questions) == ([("", "No regex")], ["And tabs?"])
    assert (brief.scope, brief.forbid) == (["src/"], ["src/old.py"])
    assert (brief.criteria, brief.checks) == ([("", "Trims")], ["pytest -q"])
    assert (brief.stop_conditions, brief.commits) == (["a test hangs"], True)


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("# Trim names\n## Problem\nSpaces stay.\n\nMore.", "Trim names: Spaces stay."),
        ("# Task Spec\n- Title: Trim names\n- Owner: me", "Trim names"),
        ("# Trim names\n**Branch**: `trim`\n**Created**: today", "Trim names"),
        ("As an editor, I want trimmed names.\n\nAcceptance criteria:\n- Trims", "As an editor, I want trimmed names."),
        ("# Trim names\n## Goal\n\n## Acceptance\n- Trims", "Trim names"),
        ("# Trim names\n## Phase 1\nGoal: only a part\n## Phase 2", "Trim names"),
        ("## ADDED Requirements\n### Requirement: Trim\n#### Scenario: Ends\na\n### Requirement: Pad", "Trim; Pad"),
        ("# Names\n## Purpose\nTBD - created by archiving change trim. Update Purpose after archive.", "Names"),
        ("## Goals\n- Trim names\n- Keep case", "Trim names; Keep case"),
    ],
)
def test_goal(text, goal):
    assert read_brief(text).goal == goal


@pytest.mark.parametrize(
    ("item", "scope", "binds"),
    [
        ("`src/`, `tests/`", ["src/", "tests/"], False),
        ("docs", ["docs"], False),
        ("`.`", ["."], False),
        ("**/*.py and src/**", ["**/*.py", "src/**"], False),
        ("src/__init__.py", ["src/__init__.py"], False),
        ("`app/[id]/page.tsx`", ["app/[id]/page.tsx"], False),
        ("`app/(shop)/page.tsx`", ["app/(shop)/page.tsx"], False),
        ("`my notes/a.md`", ["my notes/a.md"], False),
        ("`src\\core\\a.py`", ["src/core/a.py"], False),
        ("`src/{a,b}.py`", ["src/{a,b}.py"], False),
        ("Modify: `./src/a.py:10-20`", ["src/a.py"], False),
        ("[src/a.py](../src/a.py)", ["src/a.py"], False),
        ("`../other/`", ["../other/"], False),
        ("`src/a.py` (only the parser)", ["src/a.py"], True),
        ("docs about the new flag", [], True),
        ("CI/CD and Node.js", [], True),
        ("`/api/users`", [], True),
        ("`Parser.read()`", [], True),
        ("Create: `config.json.example`", ["config.json.example"], False),
        ("Next.js 14 with its router", [], True),
        ("Modify `a.py` (the parser), `b.py`; Test `test_a.py`.", ["a.py", "test_a.py"], True),
    ],
)
def test_scope_holds_paths_and_its_prose_binds(item, scope, binds):
    brief = read_brief(f"## Scope\n- {item}", exists={"docs", "src", "my notes/a.md"}.__contains__)
    assert (brief.scope, bool(brief.requirements)) == (scope, binds)


@pytest.mark.parametrize(
    ("item", "forbid", "binds"),
    [
        ("Do not touch `src/old.py`.", ["src/old.py"], False),
        ("`src/old.py` — another team's", ["src/old.py"], True),
        ("`src/api.py` signatures", [], True),
        ("Renaming anything in `src/api.py`", [], True),
        ("`src/` except `src/new.py`", [], True),
        ("Do not delete `tests/`", [], True),
        ("New files in `src/`", [], True),
    ],
)
def test_a_path_is_forbidden_only_as_a_whole(item, forbid, binds):
    brief = read_brief(f"## Out of scope\n- {item}")
    assert (brief.forbid, bool(brief.non_goals)) == (forbid, binds)


def test_a_path_that_the_scope_only_mentions_is_pointed_out():
    brief = read_brief("## Scope\n- `src/a.py`\n- The parser in `src/b.py`, which `src/a.py` calls")
    assert brief.scope == ["src/a.py"]
    assert brief.hints["scope"] == "Named, but not taken as scope (see --scope): src/b.py."


def test_scope_with_an_exception_and_in_a_fence():
    brief = read_brief("## Scope\n- `src/` except `src/old.py`\n\n```\ntests/  # new ones\n```")
    assert (brief.scope, brief.forbid) == (["src/", "tests/"], ["src/old.py"])


@pytest.mark.parametrize(
    "body",
    [
        "In:\n- `src/`\n\nOut:\n- `old.py`",
        "In: `src/`\nOut: `old.py`",
        "- In: `src/`\n- Out: `old.py`",
        "### In\n- `src/`\n### Out\n- `old.py`",
        "- `src/`\n- Do not touch `old.py`",
        "- Code:\n  - `src/`\n- Do not change these:\n  - `old.py`",
        "- `src/`\n- `old.py` (read-only)",
        "- `src/`\n- `old.py` must not be modified",
        "- `src/`\n- `old.py` stays untouched",
        "- `src/`\n- `old.py` (reference only)",
        "- `src/` — do not change its API\n- `old.py`: do not edit.",
        "- `src/`\n\nYou must not change any of these:\n\n- `old.py`",
        "| File | Change |\n|-|-|\n| `src/` | Edit |\n| `old.py` | Read only |",
        "Only change `src/`. Do not touch `old.py`.",
    ],
)
def test_what_a_scope_section_bars_is_not_in_scope(body):
    brief = read_brief(f"## Scope\n{body}")
    assert (brief.scope, brief.forbid) == (["src/"], ["old.py"])


def test_a_label_stays_with_its_items():
    brief = read_brief("## Constraints\n\nNever:\n- log tokens\n- retry\n## Hints\n[NEEDS CLARIFICATION: which level?]")
    assert (brief.requirements, brief.questions) == (["Never: log tokens; retry"], ["which level?"])


@pytest.mark.parametrize(
    ("policy", "allowed"),
    [
        ("Commits are allowed.", True),
        ("Commits are allowed; do not push.", True),
        ("Commit after each step.", False),
        ("Do not commit.", False),
        ("No commits are allowed.", False),
        ("Commit only when asked.", False),
        ("Commit after the user approves.", False),
        ("The maintainer may commit.", False),
        ("Commit messages follow our style.", False),
        ("不允许提交", False),
    ],
)
def test_commits_need_a_clear_yes(policy, allowed):
    assert read_brief(f"## Commit policy\n{policy}").commits is allowed


def test_an_unfilled_skeleton_says_nothing_but_its_decisions():
    brief = read_brief(skeleton([("D1", "Use `a*b`\n## Acceptance"), ("D2", "None"), ("D3", "Ask: why not?")]))
    decisions = [("D1", "Use `a*b` ## Acceptance"), ("D2", "None"), ("D3", "Ask: why not?")]
    assert replace(brief, outline=[]) == replace(read_brief(""), decisions=decisions)


def test_placeholders_are_no_terms():
    assert terms("## Goal\nTBD\n## Acceptance\n- AC1:\n- [ ] <result>\n- ...\n## Questions\nNone.") == terms("")
    assert terms("## Acceptance\n1. **Given** [a state], **When** [action], **Then** [outcome]") == terms("")


def test_nesting_past_the_parser_is_refused_not_dropped():
    with pytest.raises(Refusal, match="deep"):
        read_brief("## Acceptance\n" + "".join(f"{'  ' * depth}- x\n" for depth in range(40)))


@pytest.mark.parametrize("opening", ["```", "<!-- note"])
def test_an_unclosed_fence_or_comment_is_refused_not_obeyed(opening):
    with pytest.raises(Refusal, match=r"Line 3 .* never ends"):
        read_brief(f"## Acceptance\n- One\n{opening}\n\n## Out of scope\n- `old.py`\n")


def test_status_does_not_load_the_parser():
    code = "import sys, coding_agents.briefs.file; sys.exit('markdown_it' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    "barred",
    [
        "## Scope (do not touch)\n- `tests/`",
        "## Scope: out\n- `tests/`",
        "## Files not to change\n- `tests/`",
        "## Design\n**Unchanged (do not touch):**\n- `tests/`",
        "## Constraints\n- Do not modify `tests/`\n- Do not change the names in `src/`",
    ],
)
def test_other_ways_to_list_and_forbid_paths(barred):
    brief = read_brief(f"## Files likely to change\n- Parser: `src/`\n- See also: `docs/`\n{barred}")
    assert (brief.scope, brief.forbid) == (["src/"], ["tests/"])


@pytest.mark.parametrize(
    "rest",
    [
        "Do not touch `src/old.py`",
        "Please do not touch the `src/old.py` file.",
        "Do not modify `src/old.py` because it is generated.",
        "Do not edit `src/old.py` in this task. Do not edit `src/new.py` unless a test needs it.",
        "Done when:\n- It works\n\nKeep it small; never edit `src/old.py`.",
        "## Notes\nIt is old\nDo not touch `src/old.py`. The tool must never modify `db.json`.",
        "## Acceptance\n- It works. Don't change `src/old.py`.\n## Progress\n- Do not touch `a.py`",
    ],
)
def test_do_not_touch_forbids_wherever_it_binds(rest):
    assert read_brief(f"Scope: `src/`\n\n{rest}").forbid == ["src/old.py"]


def test_a_word_beside_a_path_in_a_table_is_no_folder():
    text = "## Files\n| File | Why |\n|-|-|\n| `tests/a.py` | tests |"
    assert read_brief(text, exists=lambda path: path == "tests").scope == ["tests/a.py"]


def test_words_that_only_lead_to_a_path_do_not_hide_it():
    brief = read_brief(
        "## Scope\n- Tests in `tests/`\n\n## Out of scope\n- Changes to `src/api.py`\n- Anything under `db/`\n"
    )
    assert (brief.scope, brief.forbid) == (["tests/"], ["src/api.py", "db/"])


def test_the_tags_of_plan_mode_are_no_text():
    brief = read_brief("<proposed_plan>\n## Assumptions\n- Euros only\n</proposed_plan>\n")
    assert brief.requirements == ["Euros only"]


def test_a_line_added_after_one_that_is_set_aside_binds():
    old = "## Design\n\nKeep it small.\n\nOld idea: cache.\n"
    assert Edit(old, old + "\nNever log card numbers.\n").moved("L5") == "L5-5"


@pytest.mark.parametrize(
    ("text", "specs"),
    [
        ("## Design\n- `docs/tags.md`", ["docs/tags.md"]),
        ("Follow the spec in `docs/tags.md`.", ["docs/tags.md"]),
        ("Input: `work/plan.md`", ["work/plan.md"]),
        ("Add a line to `docs/tags.md`.", []),
    ],
)
def test_a_spec_is_known_by_its_name_or_by_what_leads_to_it(text, specs):
    assert read_brief(text).specs == specs


def test_a_sentence_that_is_wrapped_before_a_dash_is_no_mistyped_list():
    assert read_brief("## Scope\n- `src/`\n\nShort chapters are fine\n— one has six lines").scope == ["src/"]


def test_a_goal_and_files_below_general_headings_are_those_of_all_the_work():
    brief = read_brief("## Context\nGoal: Trim\n## Implementation\n### Files\n- `src/a.py`\n## Acceptance\n- Trimmed")
    assert (brief.goal, brief.scope) == ("Trim", ["src/a.py"])
