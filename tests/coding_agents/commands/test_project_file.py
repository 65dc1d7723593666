"""The project's own bar holds for every task."""

import pytest

from support.project import Project

BAR = """\
checks = ["test -f src/ok"]
scope = ["src"]
generated = ["uv.lock"]
forbid = ["src/legacy.py"]
decisions = ["Standard library only"]
commits = true
proof = false
"""


def with_bar(tmp_path, bar=BAR):
    return Project(tmp_path, {"coding-agents.toml": bar, "src/ok": "", "src/legacy.py": "", "lib/a.txt": ""})


@pytest.fixture
def team(tmp_path):
    return with_bar(tmp_path)


def commands(answer):
    return [check["command"] for check in answer.ok()["contract"]["checks"]]


def test_a_solo_goal_is_enough(team):
    opened = team.agents("intake --solo --goal Work").ok()
    assert "Standard library only" in opened["text"] and opened["contract"]["proof"] == 0
    team.write({"src/a.txt": "a", "uv.lock": "1"})
    team.commit()
    team.agents("check").ok()
    assert "2 files changed, 1/1 checks passed" in team.agents("finalize").ok().text


def test_neither_flags_nor_an_edit_lower_it(team):
    team.write({"coding-agents.toml": ""})
    team.agents("intake --solo --goal Work --scope . --forbid lib --check true --depends C1=lib").ok()
    team.write({"src/a.txt": "a"})
    team.agents("check").ok()
    team.write({"src/ok": None, "src/legacy.py": "x = 1\n"})
    assert commands(team.agents("amend --why Again --check :")) == ["test -f src/ok", ":"]
    team.agents("check").refused("check-failed")
    team.agents("finalize").refused("check-failed", "out-of-scope")


def test_an_amendment_drops_a_term_on_the_record(team):
    team.agents("intake --solo --goal Work --check 'test -d src'").ok()
    team.agents("amend --why Agreed --check-drop C1 --drop D1 --forbid lib").ok()
    assert commands(team.agents("amend --why Later --timeout 60")) == ["test -d src"]
    team.write({"src/ok": None, "src/legacy.py": "# Old\n"})
    team.agents("check").ok()
    closing = team.agents("finalize").ok().text
    for loss in "dropped the check `test -f src/ok`", "dropped D1", "no longer forbids src/legacy.py":
        assert loss in closing


def test_a_ban_on_commits_needs_an_amendment(tmp_path):
    project = with_bar(tmp_path, BAR.replace("true", "false"))
    opened = project.agents("intake --goal Work --commits").ok()
    assert not opened["contract"]["commits"] and "--commits is not applied" in opened["text"]
    assert project.agents("amend --why Agreed --commits").ok()["contract"]["commits"]


def test_generated_files_are_shared_and_are_no_work(team):
    team.agents("intake --solo --goal One").ok()
    team.agents("intake --solo --goal Two --scope lib", "other").ok()
    team.write({"uv.lock": "1"})
    assert team.agents("finalize").refused("no-change").codes == {"no-change", "check-missing"}


def test_both_lists_of_checks_keep_their_order(tmp_path):
    project = with_bar(tmp_path, 'checks = ["./test", "./lint"]\nscope = "src"\n')
    opened = project.agents("intake --goal Work --check ./build --check ./test --check ./more")
    assert commands(opened) == ["./build", "./test", "./lint", "./more"]
    changed = project.agents("amend --why Renamed --check-drop C1 --check-add ./make --check-add ./last")
    assert commands(changed) == ["./make", "./test", "./lint", "./more", "./last"]
    project.agents("amend --why Slip --check-drop C1").refused("unknown-id")
    assert list(project.agents("check --only C2")["runs"]) == ["C2"]


def test_every_fault_is_named_by_its_line_and_mending_it_is_enough(tmp_path):
    project = with_bar(tmp_path, 'chekcs = ["true"]\ncommits = "yes"\nproof = "soon"\nforbid = ["../x"]\n[tool]\n')
    gaps = project.agents("intake --goal Work").refused("project-invalid")["gaps"]
    places = {gap["subject"].removeprefix("coding-agents.toml:") for gap in gaps}
    assert places == {"1 chekcs", "2 commits", "3 proof", "4 forbid", "5 tool"}
    assert gaps[0]["fix"] == "Did you mean checks?"
    project.write({"coding-agents.toml": "\ufeff" + BAR.replace("\n", "\r\n").replace("false", '"2m"')})
    opened = project.agents("intake --goal Work").ok()
    assert opened["contract"]["proof"] == 120 and "read from disk" in opened["text"]


def test_it_is_read_from_disk_before_the_first_commit(tmp_path):
    project = Project(tmp_path)
    project.write({"coding-agents.toml": BAR})
    assert commands(project.agents("intake --goal Work")) == ["test -f src/ok"]


def test_a_branch_is_held_to_the_file_at_its_base(team):
    team.git("switch -qc feature")
    team.write({"coding-agents.toml": 'checks = ["true"]\n'})
    team.commit()
    assert commands(team.agents("intake --goal Work --base main")) == ["test -f src/ok"]
