"""Hooks on the summaries that the real commands write."""

import pytest

from support.project import Project

BRANCH = '[branch.{0}]\nowner = "a writer"\nwhy = "Knows the style"\ngoal = "Write it"\noutputs = ["src/{0}"]\n'


@pytest.fixture
def project(hooks):
    plan = 'goal = "Publish"\n' + "".join(map(BRANCH.format, "abc"))
    project = Project(hooks.folder, {"src/a": "", "plan.toml": plan}, name="project")
    project.env["CODEX_SESSION_ID"] = "root"
    return project


def test_a_worker_with_several_assignments_may_patch_each(hooks, project):
    project.agents("intake --goal Publish --scope src --check true", "root").ok()
    for name, terms in {"a": "--scope src/a", "b": "--scope src/b", "look": "--role explorer"}.items():
        project.agents(f"assign {name} --goal Part {terms}", "root").ok()
        project.agents(f"take {name}", "child").ok()
    assert hooks.denial("src/a", "src/b", agent_id="child") is None
    assert hooks.denial("src/c", agent_id="child")


def test_an_owner_of_several_branches_may_patch_each(hooks, project):
    project.runner("plan plan.toml", "root").ok()
    for name in "ab":
        project.runner(f"take {name}", "child").ok()
    assert hooks.denial("src/a", "src/b", agent_id="child", plugin="agentic-runner") is None
    assert hooks.denial("src/c", agent_id="child", plugin="agentic-runner")


def test_an_explorer_that_has_reported_edits_nothing_until_it_is_given_work(hooks, project):
    project.agents("intake --goal Publish --scope src --check true", "root").ok()
    project.agents("assign look --goal Look --role explorer", "root").ok()
    project.agents("take look", "child").ok()
    project.agents("collect look --summary Seen", "child").ok()
    assert "edits nothing" in hooks.denial("src/a", agent_id="child")
    project.agents("assign a --goal Part --scope src/a", "root").ok()
    project.agents("take a", "child").ok()
    assert hooks.denial("src/a", agent_id="child") is None


@pytest.mark.parametrize("linked", [False, True])
def test_a_task_of_another_branch_holds_no_turn_and_denies_no_patch(hooks, project, linked):
    project.git("branch hotfix")
    if linked:
        project.git("worktree add -q ../linked")
        hooks.project = project.root = hooks.folder / "linked"
    project.agents("intake --no-proof --goal Publish --scope src --check true", "root").ok()
    project.git("switch -q hotfix")
    assert hooks.send("Stop") is None
    assert hooks.denial("plan.toml") is None
    assert hooks.send("PreToolUse", tool_name="Bash", tool_input={"command": "git clean -fdx"})
    project.git("switch -q -")
    assert hooks.send("Stop")["decision"] == "block"

    project.git("switch -qc inheriting")
    project.agents("assign a --goal Part --scope src/a", "root").ok()
    assert hooks.denial("plan.toml")
