"""Each format in each state, with hostile-looking text in every field."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from coding_agents.receipt.reports.prose import cell_prose, prose
from control_plane_schema.documents.markup import code
from control_plane_schema.documents.text import markdown, one_line, printable
from support.hostile import FILE, NOISE, SHOWN, STATES, Page
from support.prices import CHECK, DISPLAY, SMALL_TASK

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HEADLINES = {
    "open": "Open, not done",
    "blocked": "Blocked, not done",
    "done": "Done",
    "waived": "Done, 1 test failing",
}
ALWAYS = ["goal", "criterion", "decision", "summary", "cause", "objection", "finding", "output"]
BESIDES = {"open": [], "blocked": ["blocker"], "done": ["repair"], "waived": ["repair", "waiver"]}
OUR_TAGS = {"h1", "h2", "h3", "p", "ul", "li", "strong", "code", "pre", "hr", "details", "summary"}
OUR_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
each_state = pytest.mark.parametrize("state", STATES)


def printed(task, flags=""):
    return task.agents(f"report {flags}", as_json=False).ok().stdout


def unticked(text):
    """Markdown shows inline code as code, without its backticks."""
    return text.replace("`", "")


def assert_all_is_text(page, state):
    for field in ALWAYS + BESIDES[state]:
        assert unticked(f"{field} {SHOWN}") in unticked(page.text), field
    assert FILE in page.text


@each_state
def test_markdown_opens_with_the_outcome_and_keeps_text_as_text(hostile, state):
    text = printed(hostile(state), "--logs")
    page = Page(GITHUB.render(text))
    assert text.splitlines()[0].split(" ", 2)[2] == HEADLINES[state]
    assert set(page.tags) <= OUR_TAGS
    assert "\x1b" not in text
    assert_all_is_text(page, state)


@each_state
def test_html_keeps_text_as_text_and_needs_nothing_else(hostile, state):
    html = printed(hostile(state), "--format html --logs")
    page = Page(html)
    assert f"<h1>{HEADLINES[state]}</h1>" in html
    assert not {"img", "script", "link", "iframe"}.intersection(page.tags)
    assert all(name != "src" and (name != "href" or value.startswith("#")) for name, value in page.attributes)
    assert "\x1b" not in html and "url(" not in html
    assert_all_is_text(page, state)
    assert f"+content {SHOWN}" in page.text and f"reviewer {SHOWN}" in page.text
    assert f"worker {SHOWN} part: collected" in page.text and "review: rejected" in page.text


@each_state
def test_a_proof_loop_folder_holds_what_was_found_and_no_more(hostile, state, tmp_path):
    hostile(state).agents(f"report --format proof-loop --out {tmp_path}").ok()
    evidence, verdict = (json.loads((tmp_path / f"{name}.json").read_text()) for name in ("evidence", "verdict"))
    overall = "FAIL" if state in ("open", "blocked") else "PASS"
    names = {"spec.md", "evidence.md", "evidence.json", "verdict.json", "raw"}
    assert {path.name for path in tmp_path.iterdir()} == names | ({"problems.md"} if overall != "PASS" else set())
    assert {path.name for path in tmp_path.glob("raw/*")} - {"before-the-fix.txt"} == {"C1.txt", "written.json"}
    lists = {"acceptance_criteria", "changed_files", "commands_for_fresh_verifier", "known_gaps"}
    assert evidence.keys() == {"task_id", "overall_status", *lists}
    assert verdict.keys() == {"task_id", "overall_verdict", "criteria", "commands_run", "artifacts_used"}
    assert evidence["overall_status"] == verdict["overall_verdict"] == overall
    assert [(each["id"], each["status"]) for each in verdict["criteria"]] == [("AC1", overall), ("D1", "PASS")]
    assert evidence["acceptance_criteria"][0]["text"] == f"criterion {NOISE}"
    assert bool(evidence["known_gaps"]) == (state != "done")
    assert FILE in evidence["changed_files"]
    assert all((tmp_path / name).is_file() for name in verdict["artifacts_used"])
    for path in tmp_path.glob("*.md"):
        page = Page(GITHUB.render(path.read_text()))
        assert set(page.tags) <= OUR_TAGS and unticked(f"criterion {SHOWN}") in page.text


def test_waivers_come_before_criteria_and_a_fix_has_its_proof(hostile):
    text = Page(GITHUB.render(printed(hostile("waived")))).text
    marks = ["1 test failing", "Waived check-failed", "Cause (attested)", "Criteria (judged)", "Checks (measured)"]
    assert [text.index(mark) for mark in marks] == sorted(text.index(mark) for mark in marks)
    assert "1 failed, 3 passed (waived)" in text
    assert "C1 without the fix: 1 failed, 1 passed (tests.test_odd.Test.test_odd)" in text
    assert "resolved by reviewer 2" in text


@pytest.mark.parametrize("state", STATES[1:])
@pytest.mark.parametrize("form", ["markdown", "html"])
def test_a_receipt_alone_tells_the_same(hostile, prices, state, form):
    text = printed(prices, f"--format {form} --receipt {hostile(state).root}/.coding-agents/T1/receipt.json")
    page = Page(text if form == "html" else GITHUB.render(text))
    assert_all_is_text(page, state)
    assert "These files differ here" in page.text
    assert not (prices.root / ".coding-agents").exists()


def test_a_task_left_to_its_checks_claims_no_review(prices):
    prices.agents(SMALL_TASK).ok()
    prices.write(DISPLAY)
    prices.agents("check").ok()
    prices.finalize()
    assert "unjudged | nobody: the checks decide" in printed(prices)
    prices.agents("report --format proof-loop").ok()
    (criterion,) = json.loads(prices.read(".agent/tasks/T1/verdict.json"))["criteria"]
    assert (criterion["status"], criterion["reason"][:12]) == ("PASS", "Not reviewed")


def test_an_audit_with_findings_does_not_look_like_a_pass(prices):
    prices.agents(f"intake --kind audit --goal 'Is it sound?' --check '{CHECK}'").ok()
    prices.agents("check").ok()
    prices.review("--pass all --finding 'split loses cents'")
    prices.finalize()
    assert printed(prices).startswith("## 🔎 Audit done, with objections\n")
    prices.agents("report --format proof-loop").ok()
    assert "F1: split loses cents" in prices.read(".agent/tasks/T1/problems.md")


@given(st.text("ab1 \n\t\x1b\\`*_[]()<>|&;~#$!-+=.:/@", min_size=1).filter(str.strip))
def test_any_text_survives_markdown(text):
    shown = printable(one_line(text))
    for form in "{}", "- {}", "| h |\n| - |\n| {} |":
        page = Page(GITHUB.render(form.format(markdown(text))))
        assert page.text.replace("\u200b", "").strip().removeprefix("h\n").strip() == shown
        assert set(page.tags) <= {"p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    assert Page(GITHUB.renderInline(code(text))).text == printable(text).replace("\n", "\\n")


@given(st.lists(st.sampled_from([*"a1. \n\\*_|&#-@", "`", "`", "``", "```", "<b>", "[l](u)", "\x1b"]), min_size=1))
def test_inline_code_lets_no_other_markup_through(pieces):
    text = "".join(pieces) + "."
    for source in prose(text), f"- {prose(text)}", f"| h |\n| - |\n| {cell_prose(text)} |":
        page = Page(GITHUB.render(source))
        assert set(page.tags) <= {"br", "code", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
        shown = "".join(unticked(page.text).replace("\u200b", "").split()).removeprefix("h")
        assert shown == "".join(unticked(printable(text)).split())


def test_inline_code_in_a_criterion_reads_as_it_was_typed(prices):
    prices.agents(f"{SMALL_TASK} --criterion '`show(a_b)` gives `<b>|`, or ``x`y``'").ok()
    assert "| `show(a_b)` gives `<b>\\|`, or ``x`y`` |" in printed(prices)
    prices.agents("report --format proof-loop").ok()
    assert "- AC1: `show(a_b)` gives `<b>|`, or ``x`y``" in prices.read(".agent/tasks/T1/spec.md")


def test_a_receipt_needs_no_repository(hostile, prices):
    prices.write({"../receipt.json": hostile("done").read(".coding-agents/T1/receipt.json")})
    assert prices.agents("report --receipt receipt.json --out report.md", cwd="..").ok()["fresh"] is None
    assert "with no check run again.\n" in prices.read("../report.md")
