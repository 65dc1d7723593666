"""Hooks run outside the sandbox, in every session, on files that the repository controls."""

import json
import os

import pytest

from support.plugins import PLUGINS


def replies(hooks, **fields):
    events = [hooks.send(name, **fields) for name in ("SessionStart", "Stop")]
    events += [hooks.send("SubagentStop", agent_id="child", **fields), hooks.denial("elsewhere.py", **fields)]
    return [reply for reply in events if reply]


def files(*folders):
    return {path: path.lstat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


@pytest.mark.parametrize("plugin", PLUGINS)
def test_silent_and_still_where_the_session_has_nothing_open(hooks, plugin):
    assert replies(hooks, plugin=plugin) == []
    hooks.open(plugin, sessions=["an earlier root"], workers={"child": hooks.worker("src")})
    hooks.open(next(other for other in PLUGINS if other != plugin))
    assert replies(hooks, plugin=plugin) == []
    assert not hooks.data.exists()


def test_replies_quote_nothing_and_only_the_data_folder_is_written(hooks):
    worker = {**hooks.worker("QUOTED"), "name": "QUOTED"}
    hooks.open(name="QUOTED", scope=["QUOTED"], workers={"child": worker})
    before = files(hooks.project, hooks.codex_home)
    spoken = replies(hooks)
    assert len(spoken) == 4
    assert "QUOTED" not in json.dumps(spoken)
    assert files(hooks.project, hooks.codex_home) == before


def test_nothing_in_the_repository_runs(hooks):
    hooks.open(workers={"child": hooks.worker("src")})
    ran, tools = hooks.folder / "ran", hooks.project / ".venv/bin"
    tools.mkdir(parents=True)
    for name in ("python3", "git", "sh", "dirname"):
        (tools / name).write_text(f"#!/bin/sh\n: > '{ran}'\n")
        (tools / name).chmod(0o755)
    for name in ("json", "sitecustomize", "launcher"):
        (hooks.project / f"{name}.py").write_text(f"open({str(ran)!r}, 'w')")
    hooks.env |= {"PATH": f"{tools}:.venv/bin:{hooks.env['PATH']}", "PYTHONPATH": str(hooks.project)}
    assert len(replies(hooks)) == 4
    assert not ran.exists()


def test_the_projects_python_is_known_under_another_name(hooks):
    hooks.open()
    python = hooks.project / "tools/python3"
    python.parent.mkdir()
    python.write_text("#!/bin/sh\nexit 1\n")
    python.chmod(0o755)
    (hooks.folder / "alias").symlink_to(hooks.project)
    hooks.env["PATH"] = f"{hooks.folder}/alias/tools:{hooks.env['PATH']}"
    assert hooks.send("Stop")["decision"] == "block"


def test_with_no_python_hooks_are_silent(hooks):
    hooks.open()
    hooks.env["PATH"] = str(hooks.folder)
    assert replies(hooks) == []


@pytest.mark.parametrize("content", [b"", b'{"sessions": ["ro', b"\xff\x00", b"[]", b"[" * 100_000], ids=range(5))
def test_a_damaged_summary_is_passed_over(hooks, content):
    hooks.open(name="T1").write_bytes(content)
    assert hooks.send("Stop") is None
    hooks.open(name="T2")
    assert hooks.send("Stop")["decision"] == "block"


@pytest.mark.parametrize(
    "fields",
    [{"sessions": "root"}, {"scope": "src"}, {"forbid": [1]}, {"workers": []}, {"size": None}, {"leads": None}],
    ids=str,
)
def test_a_summary_of_the_wrong_shape_denies_nothing(hooks, fields):
    hooks.open(**fields)
    assert hooks.denial("elsewhere.py") is None


def test_links_pipes_and_huge_files_are_not_read(hooks):
    summary = hooks.open()
    kept = summary.rename(hooks.folder / "summary")
    summary.symlink_to(kept)
    os.mkfifo(summary.with_name("pipe"))
    hooks.open(name="huge", padding=" " * 5_000_000)
    assert hooks.send("Stop") is None

    hooks.open(name="T2")
    state = hooks.project / ".coding-agents"
    state.symlink_to(state.rename(hooks.folder / "state"))
    assert hooks.send("Stop") is None


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"cwd": 1}'])
def test_an_event_that_makes_no_sense_goes_through(hooks, text):
    hooks.open()
    assert hooks.send_text("Stop", "coding-agents", text) is None
    assert hooks.send("Stop", last_assistant_message=1) is None
