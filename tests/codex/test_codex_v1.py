"""`codex-v1` on the real Codex."""

import itertools
import json
import signal
import sys
import threading
import tomllib
from contextlib import contextmanager

import pytest

from support.codex import SCRIPTED_PROVIDER, idle
from support.model import Model, v1

V2_AS_SWITCH = '# Mine\nmodel = "gpt-5.6-sol"\n\n[features]\nmulti_agent_v2 = true  # on purpose\n'
V2_AS_TABLE = 'model = "gpt-5.6-sol"\n[features.multi_agent_v2]\nenabled = true\nmax_concurrent_threads_per_session = 3'
NO_PLUGINS = ["--disable", "plugins"]  # Offline, older versions wait seconds for a marketplace.
either_form = pytest.mark.parametrize("settings", [V2_AS_SWITCH, V2_AS_TABLE], ids=["switch", "table"])

# Runs a whole hold, and kills it just before its Nth change to a file.
KILLED_HOLD = """
import os, signal, sys
from coding_agents.codex.v1.cli import main

steps = int(sys.argv.pop())

def count(event, arguments):
    global steps
    if event == "subprocess.Popen":
        os.kill(os.getpid(), signal.SIGTERM)  # It waits until the hold is in place, and then ends it.
    existing = event == "os.remove" and (arguments[1] != -1 or os.path.exists(arguments[0]))
    if existing or event in ("os.rename", "os.rmdir", "subprocess.Popen"):
        steps -= 1
        if steps < 0:
            os.kill(os.getpid(), signal.SIGKILL)

sys.dont_write_bytecode = True
sys.addaudithook(count)
main()
"""


def configure(codex, settings):
    config = codex.codex_home / "config.toml"
    config.write_bytes(settings.encode())
    return config


def leftovers(codex):
    ours = [*(codex.codex_home / "codex-v1").rglob("*"), *codex.codex_home.glob(".config.toml*")]
    return [path.name for path in ours if path.is_file() and path.name != "failures.log"]


def spawn_on_v1(thread):
    child = yield from v1("spawn_agent", message="Remember the number 41")
    yield from v1("wait_agent", targets=[child["agent_id"]], timeout_ms=60_000)


@contextmanager
def holding(codex):
    with codex.start("codex-v1", "hold") as (process, _):
        assert "every Codex session started from now on gets V1" in process.stdout.readline(), process.stderr.read()
        yield process


def end(process, number=signal.SIGINT):
    process.send_signal(number)
    return process.communicate(timeout=30)


def turn_through_app_server(codex, lead):
    """One turn as the desktop app would run it. Returns the threads that the model saw."""
    flags = [word for setting in SCRIPTED_PROVIDER for word in ("-c", setting)]
    with codex.start(codex.binary, "app-server", *flags) as (process, listener):
        model = Model(listener, lead, idle)
        threading.Thread(target=model.serve_forever, args=[0.02], daemon=True).start()
        messages = map(json.loads, process.stdout)

        def call(method, **params):
            print(json.dumps({"id": method, "method": method, "params": params}), file=process.stdin, flush=True)
            return next(message for message in messages if message.get("id") == method)["result"]

        call("initialize", clientInfo={"name": "test", "version": "1"})
        thread = call("thread/start", cwd=str(codex.project))["thread"]["id"]
        call("turn/start", threadId=thread, input=[{"type": "text", "text": "Delegate"}])
        next(m for m in messages if m.get("method") == "turn/completed" and m["params"]["threadId"] == thread)
        model.shutdown()
    assert not model.failures
    return list(model.threads.values())


@either_form
def test_a_run_is_on_v1_and_its_child_can_be_resumed(any_codex, settings):
    config = configure(any_codex, settings)
    any_codex.trust_project()
    before = config.read_bytes()
    assert not any_codex.exec("Plain", flags=NO_PLUGINS).lead.is_v1

    child = any_codex.exec("Delegate", spawn_on_v1, flags=NO_PLUGINS, command=["codex-v1"]).threads[1]
    resumed = any_codex.exec("Which number?", flags=NO_PLUGINS, resume=child.id, command=["codex-v1"]).lead
    assert resumed.id == child.id
    assert "Remember the number 41" in resumed.context
    assert config.read_bytes() == before
    assert leftovers(any_codex) == []


def test_the_catalog_differs_only_in_the_runtime(any_codex):
    expected = json.loads(any_codex("debug", "models").stdout.replace('_version":"v2"', '_version":"v1"'))
    assert json.loads(any_codex.run("codex-v1", "debug", "models").stdout) == expected


@pytest.mark.parametrize("before", [True, False], ids=["before", "after"])
def test_the_users_flags_hold_on_either_side_of_the_subcommand(any_codex, before):
    configure(any_codex, V2_AS_SWITCH)
    flags, command = ["--disable", "shell_tool", "-c", "features.memories=true"], ["features", "list"]
    listed = any_codex.run("codex-v1", *(flags + command if before else command + flags)).stdout
    features = {line.split()[0]: line.split()[-1] for line in listed.splitlines()}
    assert (features["multi_agent_v2"], features["shell_tool"], features["memories"]) == ("false", "false", "true")


@either_form
def test_a_hold_gives_v1_through_the_app_server(any_codex, settings):
    config = configure(any_codex, settings)
    any_codex.trust_project()
    before = config.read_bytes()
    with holding(any_codex) as hold:
        assert len(turn_through_app_server(any_codex, spawn_on_v1)) == 2
        end(hold)
    assert hold.returncode == 0
    assert config.read_bytes() == before
    assert leftovers(any_codex) == []
    assert not turn_through_app_server(any_codex, idle)[0].is_v1


def test_a_hold_survives_being_killed_at_every_step(any_codex):
    config = configure(any_codex, "\ufeff" + V2_AS_SWITCH.replace("\n", "\r\n"))
    original, patched = config.read_bytes(), 0
    for step in itertools.count():
        run = any_codex.run(sys.executable, "-c", KILLED_HOLD, "hold", step, check=False)
        if run.returncode == 0:
            break
        assert run.returncode == -signal.SIGKILL, run.stderr
        patched += config.read_bytes() != original
        any_codex("debug", "models")
        any_codex.run("codex-v1", "hold", "--restore")
        assert config.read_bytes() == original
        assert leftovers(any_codex) == []
    assert 0 < patched < step - 4


def test_the_next_start_recovers_and_keeps_what_was_edited(codex):
    config = configure(codex, V2_AS_SWITCH)
    with holding(codex) as hold:
        codex("features", "enable", "memories")
        end(hold, signal.SIGKILL)
    assert "restored" in codex.run("codex-v1", "--version").stderr
    assert config.read_text() == V2_AS_SWITCH + "memories = true\n"
    assert leftovers(codex) == []


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
def test_a_config_that_did_not_exist_is_gone_again(codex, number):
    with holding(codex) as hold:
        end(hold, number)
    assert not (codex.codex_home / "config.toml").exists()


def test_a_conflict_overwrites_nothing_and_has_a_way_out(codex):
    config = configure(codex, "# Mine\n")
    with holding(codex) as hold:
        codex("features", "enable", "multi_agent_v2")
        edited = config.read_bytes()
        _, report = end(hold)
    assert hold.returncode == 1
    assert "not restored" in report
    assert config.read_bytes() == edited
    assert "config.toml.backup" in leftovers(codex)
    assert "features.multi_agent_v2" in (codex.codex_home / "codex-v1/failures.log").read_text()
    codex("debug", "models")

    codex.run(*report.split("Next:")[1].split("`")[1].split())
    assert tomllib.loads(config.read_text()) == {"features": {"multi_agent_v2": True}}
    assert leftovers(codex) == []


def test_other_starts_leave_a_running_hold_alone(codex):
    config = configure(codex, V2_AS_SWITCH)
    with holding(codex):
        patched = config.read_bytes()
        second = codex.run("codex-v1", "hold", check=False)
        assert second.returncode == 1
        assert "is running" in second.stderr
        codex.run("codex-v1", "--version")
        assert config.read_bytes() == patched


def test_a_hold_names_the_projects_that_outrank_it(codex):
    codex.trust_project()
    (codex.project / ".codex").mkdir()
    (codex.project / ".codex/config.toml").write_text(V2_AS_TABLE)
    with holding(codex) as hold:
        assert str(codex.project) in hold.stdout.readline()
