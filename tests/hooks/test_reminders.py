import os

import pytest

from support.plugins import PLUGINS, copy_to_cache

each_plugin = pytest.mark.parametrize("plugin", PLUGINS)


@each_plugin
def test_session_start_says_how_to_run_status_from_any_subfolder(hooks, plugin):
    hooks.open(plugin)
    reply = hooks.send("SessionStart", plugin, source="compact", cwd=str(hooks.project / "src/deep"))
    assert reply["hookSpecificOutput"]["hookEventName"] == "SessionStart"
    assert f"/{plugin} status`" in reply["hookSpecificOutput"]["additionalContext"].replace("'", "")
    assert hooks.send("SessionStart", plugin, source="startup") is None


@each_plugin
def test_stop_reminds_once_for_each_state(hooks, plugin):
    hooks.open(plugin)
    assert hooks.send("Stop", plugin)["decision"] == "block"
    assert hooks.send("Stop", plugin) is None
    summary = hooks.open(plugin, size=2)
    assert hooks.send("Stop", plugin, stop_hook_active=True) is None
    assert hooks.send("Stop", plugin)["decision"] == "block"
    hooks.open(plugin, size=3)
    summary.unlink()
    assert hooks.send("Stop", plugin) is None


@pytest.mark.parametrize(
    "message",
    [
        "Done so far.\n\nMay I widen the scope? It needs the lockfile.",
        "**Which do you want?**\n\n1. Widen the scope\n2. Drop the criterion",
        "続けますか\uff1f",
        "I\u2019m blocked: the database is down.",
        "Half is written.\n\n**Blocked:** no credentials.",
    ],
)
def test_an_agent_that_asks_or_is_blocked_is_never_held_up(hooks, message):
    hooks.open(workers={"child": hooks.worker("src")})
    assert hooks.send("Stop", last_assistant_message=message) is None
    assert hooks.send("SubagentStop", agent_id="child", last_assistant_message=message) is None
    claim = "Why? Because.\n\nAll done: bad requests are now blocked."
    assert hooks.send("Stop", last_assistant_message=claim)["decision"] == "block"


def test_a_paused_job_may_stop_with_its_tasks_open(hooks):
    hooks.open("agentic-runner", paused=True)
    hooks.open("coding-agents")
    assert [hooks.send("Stop", plugin) for plugin in PLUGINS] == [None, None]


def test_a_reminder_that_cannot_be_remembered_is_not_given(hooks):
    hooks.open()
    hooks.data.touch()
    assert hooks.send("Stop") is None


def test_old_reminders_are_forgotten(hooks):
    hooks.open(sessions=["root", "later"])
    hooks.send("Stop")
    (old,) = hooks.data.glob("*/*/*")
    os.utime(old, (0, 0))
    hooks.send("Stop", session_id="later")
    assert not old.exists()


@each_plugin
def test_subagent_stop_reminds_only_a_worker_that_has_not_handed_in(hooks, plugin):
    hooks.open(plugin, workers={"busy": hooks.worker("src"), "finished": hooks.worker("src", is_open=False)})
    assert hooks.send("SubagentStop", plugin, agent_id="finished") is None
    assert hooks.send("SubagentStop", plugin, agent_id="stranger") is None
    assert "not handed in" in hooks.send("SubagentStop", plugin, agent_id="busy")["reason"]
    assert hooks.send("SubagentStop", plugin, agent_id="busy") is None
    assert hooks.send("Stop", plugin)["decision"] == "block"


def test_of_two_plugins_one_speaks_at_stop(hooks):
    def speakers():
        return [plugin for plugin in PLUGINS if hooks.send("Stop", plugin)]

    hooks.open("coding-agents")
    job = hooks.open("agentic-runner")
    assert speakers() == ["agentic-runner"]
    assert speakers() == []
    hooks.open("coding-agents", size=2)
    assert speakers() == ["agentic-runner"]
    job.unlink()
    assert speakers() == ["coding-agents"]


def test_a_job_left_by_a_removed_plugin_does_not_silence_the_other(hooks):
    hooks.codex_home = hooks.folder / "codex"
    copy_to_cache(hooks.codex_home, "coding-agents")
    for plugin in PLUGINS:
        hooks.open(plugin)
    assert hooks.send("Stop")["decision"] == "block"
