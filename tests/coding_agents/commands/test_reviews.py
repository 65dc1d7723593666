import pytest

from coding_agents.task.roles import CONCERNS
from support.prices import BRIEF, SMALL_TASK, SOLUTION


@pytest.fixture
def checked(solved):
    solved.agents("check").ok()
    return solved


def repair(project, text):
    packet = project.agents("take repair", "repairer").ok()["text"]
    project.write({"prices/__init__.py": f"# {text}\n"})
    project.agents(f"collect repair --summary '{text}'", "repairer").ok()
    project.agents("check").ok()
    return packet


def test_no_review_before_the_checks_pass(solved):
    solved.agents("take review", "reviewer").refused("check-missing")
    solved.agents("review --pass all", "reviewer").refused("review-missing")


def test_authors_and_their_forks_may_not_review(solved):
    solved.agents("assign part --goal Part").ok()
    solved.agents("take part", "builder").ok()
    solved.write({"prices/part.py": ""})
    solved.agents("collect part --summary 'Trust me'", "builder").ok()
    solved.agents("check").ok()
    solved.thread("fork", parent="lead", forked_from="lead")
    solved.thread("grandchild", forked_from="fork")
    solved.thread("fresh", parent="lead")
    for who in "lead", "builder", "fork", "grandchild":
        solved.agents("take review --as somebody-else", who).refused("not-independent")
        solved.agents("review --pass all", who).refused("not-independent")
    assert "Trust me" not in solved.agents("take review", "fresh").ok().text
    assert solved.finish(reviewer="fresh")["review"] == "independently reviewed"


def test_where_identity_is_unknown_the_receipt_says_so(checked):
    assert checked.finish(reviewer=None)["review"] == "reviewed, independence unknown"


def test_solo_lets_the_author_review_until_it_is_taken_back(checked):
    checked.agents("amend --solo --why 'No subagents'").ok()
    checked.agents("finalize").refused("review-missing")
    checked.agents("review --pass all").ok()
    checked.agents("amend --no-solo --why 'There are some'").ok()
    checked.agents("finalize").refused("review-stale")
    checked.agents("amend --solo --why 'There are none'").ok()
    assert checked.finalize()["review"] == "self-reviewed"


def test_every_criterion_decision_and_requirement_needs_a_verdict(checked):
    checked.review("--pass AC1 --unknown 'AC2: cannot tell'")
    assert [gap["subject"] for gap in checked.agents("finalize").refused("criterion-unmet")["gaps"]] == [
        "AC2",
        "D1",
        "REQ",
    ]


def test_a_reviewer_that_edits_voids_its_verdict_for_good(checked):
    checked.agents("take review", "reviewer").ok()
    checked.write({"prices/__init__.py": "# mine\n"})
    checked.agents("review --pass all", "reviewer").refused("review-stale")
    checked.agents("check").ok()
    checked.agents("take review", "reviewer").refused("not-independent")
    checked.finish(reviewer="second")


def test_a_repair_goes_to_a_second_round_that_sees_what_changed(checked):
    checked.review("--pass all --finding 'prices/__init__.py exports nothing' --minor 'A long line'")
    assert "exports nothing" in repair(checked, "Exported")
    packet = checked.agents("take review", "second").ok()["text"]
    since = checked.read(packet.split("Since the last review, 1 file: ")[1].split()[0])
    assert "+# Exported" in since and "display" not in since and "F1" in packet
    checked.agents("review --pass all", "second").ok()
    assert checked.agents("finalize").refused().codes == {"finding-open"}
    checked.review("--resolve F1", "second")
    assert [each["resolved_by"] for each in checked.finalize()["findings"]] == ["second", ""]


def test_shopping_for_a_kinder_reviewer_is_on_the_record(checked):
    checked.review("--pass all --fail 'AC2: loses a cent'")
    assert "overturned a rejection with no change: AC2" in checked.finish(reviewer="kinder")["notices"][0]


def test_an_endless_review_is_blocked_at_the_limit_with_its_findings_kept(checked):
    for number in range(3):
        checked.review(f"--pass all --finding 'Fault {number}'", f"reviewer-{number}")
        if number < 2:
            repair(checked, f"Try {number}")
    checked.agents("take repair", "repairer").refused("round-limit")
    checked.agents("take review", "reviewer-3").refused("round-limit")
    assert "--blocked" in checked.agents("status")["next"]
    checked.agents("amend --rounds 4 --why 'One more'").ok()
    checked.agents("take repair", "repairer").ok()
    receipt = checked.finalize("--blocked 'No agreement'")
    assert (receipt["outcome"], len(receipt["findings"])) == ("blocked", 3)


def test_a_changed_criterion_reopens_the_review_and_keeps_the_checks(checked):
    checked.review()
    checked.write({"brief.md": BRIEF.replace("loses no cent", "is fair")})
    checked.agents("amend --why Sharper").ok()
    assert checked.agents("finalize").refused().codes == {"review-stale"}
    assert "dropped AC2" in checked.finish()["notices"][0]


def test_a_decision_needs_a_verdict_until_it_is_withdrawn(checked):
    checked.review()
    assert checked.agents("decide 'No rounding'").ok()["id"] == "D2"
    checked.agents("finalize").refused("review-stale", "criterion-unmet")
    checked.agents("amend --drop D2 --why Withdrawn").ok()
    checked.agents("audit").ok()
    assert checked.agents("decide 'Round down'").ok()["id"] == "D3"


@pytest.mark.parametrize("verdict", ["--pass AC9", "--fail 'AC9: no'", "--pass all --resolve F1"])
def test_a_mistyped_verdict_keeps_the_claim(checked, verdict):
    checked.agents("take review", "reviewer").ok()
    checked.agents(f"review {verdict}", "reviewer").refused("unknown-id")
    checked.agents("review --pass ac1,ac2 --pass D1,REQ", "reviewer").ok()
    checked.finalize()


def test_six_concerns_with_three_free_threads(prices):
    prices.thread("lead")
    prices.agents("intake brief.md --concern all").ok()
    prices.write(SOLUTION)
    prices.agents("check").ok()
    findings = {
        "security": "prices/shares.py:1 n is unchecked",
        "quality": "prices/display.py:1 no doc",
        "bugs": "prices/shares.py:2 n = 0",
    }
    for wave in list(CONCERNS)[:3], list(CONCERNS)[3:]:
        step = prices.agents("status")["next"]
        assert [name for name in CONCERNS if f"take review-{name}`" in step] == wave
        for name in wave:
            assert CONCERNS[name] in prices.agents(f"take review-{name}", name).ok()["text"]
        assert "spawn_agent" not in prices.agents("status")["next"]
        prices.agents("finalize").refused("review-missing")
        for name in wave:
            prices.agents(
                "review --pass all" + (f" --finding '{findings[name]}'" if name in findings else ""), name
            ).ok()
    packet = repair(prices, "Mended")
    assert packet.index("F2") < packet.index("F1") < packet.index("F3")
    prices.agents("take review-races", "bugs").refused("not-independent")
    for name in CONCERNS:
        packet = prices.agents(f"take review-{name}", name).ok()["text"]
        assert ("Diff," in packet) == (name in findings)
        prices.agents(
            "review --pass all" + (f" --resolve F{list(findings).index(name) + 1}" if name in findings else ""), name
        ).ok()
    prices.finalize()


def test_a_parent_that_resumed_in_a_new_session_is_no_independent_reviewer(solved):
    solved.thread("resumed")
    solved.agents("check", "resumed").ok()
    solved.agents("take review", "resumed").refused("not-independent")
    solved.thread("another-session")
    solved.agents("check --fresh", "another-session").ok()
    solved.review(who="another-session")
    solved.agents("finalize", "another-session").refused("not-independent")
    solved.finish()


def test_a_remark_is_no_verdict_and_a_concern_resolves_only_its_own(checked):
    checked.agents("amend --concern security,bugs --why Risky").ok()
    checked.agents("take review-bugs", "bugs").ok()
    checked.agents("review --minor 'Did not get to look'", "bugs").refused("criterion-unmet")
    checked.review("--pass all --finding Unchecked", "security", "review-security")
    checked.agents("take repair", "repairer").refused("not-ready")
    checked.agents("review --pass all --resolve F1", "bugs").ok()
    assert checked.agents("finalize").refused().codes == {"finding-open"}


def test_a_goal_that_was_rejected_needs_a_new_verdict(prices):
    prices.agents(SMALL_TASK).ok()
    prices.write(SOLUTION)
    prices.agents("review --fail 'AC1: wrong'").ok()
    prices.write({"prices/__init__.py": " "})
    prices.agents("check").ok()
    prices.agents("finalize").refused("review-stale")


def test_cancelling_a_review_does_not_clear_a_reviewer_that_edited(checked):
    checked.agents("take review", "reviewer").ok()
    checked.write({"prices/__init__.py": "# mine\n"})
    checked.agents("cancel review --reason scope_violation").ok()
    checked.agents("take review", "reviewer").refused("not-independent")


def test_a_finding_that_cannot_be_reproduced_does_not_loop(checked):
    checked.review("--pass all --finding Imagined")
    checked.agents("take repair", "repairer").ok()
    checked.agents("collect repair --blocked 'Cannot reproduce it'", "repairer").ok()
    assert "take review" in checked.agents("cancel repair --reason stale_premise").ok()["next"]
    assert "--resolve F1" in checked.review(who="second")["next"]
    checked.review("--resolve F1", "second")
    assert "overturned" in checked.finalize()["notices"][0]
