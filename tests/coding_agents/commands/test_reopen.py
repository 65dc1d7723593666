"""A closed task goes on: by `reopen`, or as the next milestone of its plan."""

import shutil

import pytest

from support.prices import CHECK, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK

PLAN = """\
# Plan

## Milestone 1: Display

- [ ] Shows decimals

### Decisions

- Euros only

## Milestone 2: Shares

- [ ] Loses no cent
"""
MILESTONE = f"intake PLANS.md --milestone next --no-proof --scope prices --scope tests --check '{CHECK}'"


@pytest.fixture
def done(solved):
    solved.agents("check").ok()
    solved.review("--pass all --minor 'Name it better'")
    solved.finalize()
    return solved


def test_only_what_changed_since_is_reviewed_again(done):
    done.commit()
    assert "edit, then" in done.agents("reopen --why 'Say what show does'").ok()["next"]
    assert not (done.root / ".coding-agents/T1/receipt.json").exists()
    done.agents("reopen --why Twice").refused("no-task")
    done.write({"prices/display.py": '"""Shows cents."""\n' + done.read("prices/display.py")})
    assert done.agents("finalize").refused().codes == {"check-stale", "review-stale"}
    done.agents("check").ok()
    packet = done.agents("take review", "second").ok()["text"]
    assert "Passed before; changed since, 1 file" in packet and "Reopened: Say what show does" in packet
    done.agents("review --pass all", "second").ok()
    evidence = done.finalize()
    assert len(evidence["files"]) == 4 and [each["text"] for each in evidence["findings"]] == ["Name it better"]


def test_a_receipt_is_refreshed_after_a_rebase_with_no_review(done):
    done.git("switch -qc feature")
    shutil.copy(done.root / ".coding-agents/T1/receipt.json", done.root / "receipt.json")
    done.commit()
    done.git("switch -q main")
    done.write({"README.md": "# News\n"})
    done.commit()
    done.git("rebase -q main feature")
    done.agents("reopen --why Rebased").ok()
    assert done.agents("finalize").refused().codes == {"check-stale"}
    done.agents("check").ok()
    evidence = done.finalize()
    assert len(evidence["files"]) == 4 and evidence["base"] == done.git("rev-parse HEAD").strip()


def test_the_ban_on_commits_and_the_scope_hold_again(done):
    done.write({"prices/tax.py": "RATE = 7\n"})
    done.commit()
    done.agents("reopen --why More").ok()
    assert "committed" not in done.agents("finalize").refused("out-of-scope").codes
    done.git("commit -q --allow-empty -m more")
    done.agents("finalize").refused("committed")


def test_what_a_blocked_task_left_is_its_own_again(solved):
    solved.agents("finalize --blocked Waiting").ok()
    solved.agents("reopen --why 'It came'").ok()
    solved.finish()
    solved.agents(SMALL_TASK).ok()
    solved.agents("finalize").refused("no-change")


def test_the_task_of_this_branch_is_the_one(prices):
    for branch in "feature", "hotfix":
        prices.git(f"switch -qc {branch} main")
        prices.agents(f"intake --solo --goal {branch} --scope README.md").ok()
        prices.write({"README.md": branch})
        prices.agents("finalize").ok()
        prices.commit()
    prices.git("switch -q feature")
    assert prices.agents("reopen --why Comment").ok()["task"] == "T1"


def test_what_cannot_be_reopened(prices):
    prices.agents("reopen --why None").refused("no-task")
    prices.agents(SMALL_TASK).ok()
    prices.agents("cancel --reason user_stop").ok()
    prices.agents(SMALL_TASK, "other").ok()
    prices.agents("reopen --why Taken").refused("scope-overlap")
    prices.agents("reopen --why Typo --task T9").refused("unknown-id")


def test_a_milestone_hands_on_its_decisions_and_reports(prices):
    prices.write({"PLANS.md": PLAN})
    prices.commit()
    prices.agents(MILESTONE).ok()
    prices.agents("decide 'No floats'").ok()
    prices.agents("decide 'No tests'").ok()
    prices.agents("amend --why Slip --drop D3").ok()
    prices.agents("assign show --goal Show").ok()
    prices.agents("take show", "worker").ok()
    prices.write(DISPLAY)
    prices.agents("collect show --summary 'Negative amounts are unhandled'", "worker").ok()
    prices.finish()
    prices.agents("reopen --why Refresh").ok()
    prices.finalize()

    second = prices.agents(MILESTONE).ok()
    assert [each["text"] for each in second["contract"]["decisions"]] == ["No floats", "Euros only"]
    prices.agents("assign split --goal Split").ok()
    assert "show: Negative amounts are unhandled" in prices.agents("take split", "next").ok()["text"]
    prices.write(ODD_TEST | ODD_FIX)
    prices.agents("collect split", "next").ok()
    prices.finish(reviewer="second")
    assert prices.agents(SMALL_TASK).ok()["contract"]["decisions"] == []


def test_the_next_reviewer_may_resolve_a_minor_finding(prices):
    prices.agents(f"intake --goal Rate --scope prices --no-proof --check '{CHECK}'").ok()
    prices.write({"prices/tax.py": "RATE = 7\n"})
    prices.agents("check").ok()
    prices.review("--pass all --minor 'No unit'")
    prices.finalize()
    prices.agents("reopen --why 'Name the unit'").ok()
    prices.write({"prices/tax.py": "RATE = 7  # Per cent.\n"})
    prices.agents("check").ok()
    packet = prices.agents("take review", "second").ok()
    assert "No unit" in packet["text"] and "--resolve F1" in packet["next"]


def test_a_reopening_that_changed_nothing_is_told(done):
    done.agents("reopen --why 'Show dollars too'").ok()
    status = done.agents("status").ok()
    assert "reopened: Show dollars too" in status.text and status["next"].startswith("edit, then")
    assert "the task's changes are as before: Show dollars too" in done.agents("finalize").ok().text


def test_rounds_from_before_it_was_done_do_not_count(solved):
    solved.agents("amend --rounds 2 --why Fewer").ok()
    for number, verdict in enumerate(["--fail 'all: no'", "--pass all", "--fail 'all: no'"]):
        solved.write({"prices/display.py": f"# {number}\n" + solved.read("prices/display.py")})
        solved.agents("check").ok()
        solved.agents("take review", f"reviewer{number}").ok()
        solved.agents(f"review {verdict}", f"reviewer{number}").ok()
        if "--pass" in verdict:
            solved.finalize()
            solved.agents("reopen --why More").ok()
    assert "round-limit" not in solved.agents("finalize").refused("criterion-unmet").codes
