"""Packets and next steps, by which the suite runs once and no `status` is needed."""

from support.prices import DISPLAY


def test_a_lone_writer_runs_check_and_the_parent_reuses_its_pass(opened):
    assert opened.agents("assign show --goal Show").ok()["next"].endswith("then `coding-agents check`")
    packet = opened.agents("take show", "worker").ok()
    assert packet["next"].startswith("coding-agents check && coding-agents collect show")
    assert "Criteria:\nAC1" in packet["text"] and "not by hand" in packet["text"]
    opened.write(DISPLAY)
    assert opened.agents("check", "worker").ok()["next"].startswith("coding-agents collect show")
    opened.agents("collect show", "worker").ok()
    checked = opened.agents("check").ok()
    assert "already run" in checked["text"] and checked["next"].endswith("then `coding-agents finalize`")

    packet = opened.agents("take review", "reviewer").ok()["text"]
    assert "already run on this tree" in packet and "`all` is AC1, AC2" in packet
    recorded = opened.agents("review --pass all --fail 'AC2: loses a cent' --minor Naming", "reviewer").ok()["text"]
    assert recorded.startswith("Rejected: AC2; passed: AC1") and recorded.endswith("minor: F1")
    assert "take repair" in opened.agents("finalize").refused("criterion-unmet")["next"]


def test_writers_side_by_side_run_only_their_own_tests(opened):
    opened.agents("assign show --goal Show --scope prices/display.py").ok()
    opened.agents("assign split --goal Split --scope prices/shares.py").ok()
    opened.agents("assign test --goal Test --scope tests --after split").ok()
    assert opened.agents("status")["next"].endswith("then `coding-agents status`")
    packet = opened.agents("take show", "worker").ok()
    assert "only your own tests" in packet["text"] and packet["next"].startswith("coding-agents collect")


def test_a_step_names_its_subject_and_the_likeliest_flag(solved):
    solved.write({"package.json": "{}\n"})
    step = solved.agents("check").ok()["next"]
    assert step.startswith("package.json changed outside the scope. ")
    assert step.split("`")[1] == "coding-agents amend --why TEXT --scope-add package.json"
