"""When the skill loads, what it costs when it does not, and each way of working that it names."""

import json
import re

import pytest

from support.follower import BY_NAME, FINDING, FIRST_ATTEMPT, play, quoted, receipt, run, solved, write
from support.model import text_in
from support.plugins import PLUGINS, commit_all
from support.prices import CHECK, DISPLAY
from support.wheels import CHECKOUT

SKILL = (CHECKOUT / "packages/coding-agents/skills/coding-agents/SKILL.md").read_text()


@pytest.mark.parametrize("plugins", [PLUGINS[:1], PLUGINS[1:], PLUGINS], ids="+".join)
def test_an_unrelated_request_gains_little_and_no_workflow(codex, plugins):
    def request():
        thread = codex.exec("Debug this, and delegate to coding agents if that helps", hooks=True).lead
        # A home of usual length, since the skills' folder is named.
        return text_in(thread.requests[0]["input"]).replace(str(codex.home), "/home/someone"), thread.requests[0]

    text_before, before = request()
    codex.install(*plugins)
    text_after, after = request()
    assert 0 < len(text_after.encode()) - len(text_before.encode()) <= 300 * len(plugins)
    assert json.dumps(after.get("tools")) == json.dumps(before.get("tools"))
    assert "<skill>" not in text_after
    assert "Next:" not in text_after


def test_naming_the_skill_loads_it_whole(any_codex):
    any_codex.install("coding-agents")
    assert SKILL in any_codex.exec(f"{BY_NAME} Build it").lead.context


def test_the_pointer_leads_to_a_tiny_change_even_after_an_earlier_task(user):
    def script(lead):
        assert SKILL not in lead.thread.context
        for files in DISPLAY, {"prices/more.py": "MORE = 1\n"}:
            yield from lead.open_skill()
            intake = lead.command("intake --goal", TEXT="Change it", PATH=list(files), COMMAND=CHECK)
            yield from lead.run(f"{intake} --solo")
            yield from write(files)
            yield from lead.run(lead.step.removeprefix("edit, then "))

    lead = play(user, script, prompt="Use Coding Agents explicitly to show prices")
    assert lead.skill == SKILL
    assert "T2 done: 1 file changed" in lead.replies[-1]
    assert len(lead.threads) == 1


def test_a_consultation_ends_in_a_brief_and_changes_no_code(user):
    def script(lead):
        yield from lead.open_skill()
        yield from lead.run(lead.command("decide", TEXT="Round half up"))
        yield from lead.run(quoted(lead.step)[0])
        assert "once the user says to build" in lead.step

    play(user, script, prompt=f"{BY_NAME} Help me think about rounding")
    assert "Round half up" in (user.project / "docs/implementation-brief.md").read_text()
    assert user.run("git", "status", "--porcelain").stdout == "?? docs/\n"


def test_an_audit_of_a_branch_reports_findings_and_changes_nothing(user):
    def script(lead):
        yield from lead.open_skill()
        assert re.search(r"intake --kind audit .*--base REF", lead.skill)
        yield from lead.run(lead.command("intake --kind audit", TEXT="Is split fair?") + " --base main")
        yield from lead.finish()

    user.run("git", "switch", "--create", "feature")
    for path, text in FIRST_ATTEMPT.items():
        (user.project / path).write_text(text)
    commit_all(user.project)
    lead = play(user, script, prompt=f"{BY_NAME} Audit this branch")
    assert lead.waves == [["review"]]
    assert "audit with 1 finding, independently reviewed" in lead.replies[-1]
    assert FINDING in lead.replies[-1]
    assert receipt(user, lead.replies[-1])["files"] == {}
    assert user.run("git", "status", "--porcelain").stdout == ""


def test_a_new_session_resumes_with_the_skill_alone(user):
    def script(lead):
        yield from lead.open_skill()
        assert "Show and split prices" in (yield from run(f"{lead.program} handoff"))
        yield from lead.finish()

    play(user, solved)
    assert "independently reviewed" in play(user, script, prompt=f"{BY_NAME} Go on").replies[-1]
