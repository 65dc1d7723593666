"""Building, sharing and clearing the launcher's environment, outside any sandbox."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from support.plugins import PLUGINS, cache_folder


@pytest.mark.parametrize("plugin", PLUGINS)
def test_first_use_builds_and_says_so_once(machine, plugin):
    launcher = machine.install(plugin)
    first = machine.run(launcher, "status", "two words")
    assert "First use" in first.stderr
    assert json.loads(first.stdout)["argv"] == [plugin, "status", "two words"]
    assert json.loads(first.stdout)["cwd"] == str(machine.project)
    assert not machine.user_bin.exists()

    before = machine.files()
    assert machine.run(launcher, "--fail", status=7).stderr == ""
    assert machine.files() == before


def test_without_network_in_codex_first_use_only_prints_the_setup_command(machine):
    launcher = machine.install()
    before = machine.files()
    reply = machine.probe(launcher, "status", "--json", status=3, CODEX_SANDBOX_NETWORK_DISABLED="1")
    assert [gap["code"] for gap in reply["gaps"]] == ["setup-needed"]
    assert machine.files() == before

    machine.run("sh", "-c", reply["next"], CODEX_SANDBOX_NETWORK_DISABLED="1")
    assert machine.probe("coding-agents")["dependency"] == "1"


def test_setup_is_the_verb_only_where_a_verb_stands(machine):
    launcher = machine.install()
    assert machine.probe(launcher, "-C", ".", "--json", "setup")["next"] == "coding-agents status"
    for arguments in (["-C", "setup", "status"], ["--task", "setup", "status"], ["take", "setup"]):
        assert machine.probe(launcher, *arguments)["argv"][1:] == arguments


def test_concurrent_first_uses_share_one_environment(machine):
    launchers = [machine.install(plugin) for plugin in PLUGINS]
    processes = [machine.start(launcher) for launcher in launchers * 3]
    assert [json.loads(process.communicate()[0])["dependency"] for process in processes] == ["1"] * 6
    assert len(machine.environments()) == 1


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.killpg, signal.SIGKILL), (os.kill, signal.SIGKILL)]
)
def test_an_interrupted_setup_is_started_afresh(machine, send, number):
    launcher = machine.install()
    process = machine.start(launcher, "setup")
    while not list(machine.runtime.glob("env-*/scratch/pip-*")):
        assert process.poll() is None
        time.sleep(0.002)
    send(process.pid, number)
    assert "Traceback" not in process.communicate()[1]
    assert not list(machine.runtime.glob("env-*/ready"))
    assert machine.probe(launcher)["dependency"] == "1"
    assert not list(machine.runtime.glob("env-*/scratch"))


def test_a_wheel_with_another_hash_is_refused(machine):
    launcher = machine.install()
    machine.make_wheel("1", code="CHANGED = True")
    refused = machine.run(launcher, "setup", status=3).stdout
    assert "setup-failed" in refused
    assert "DO NOT MATCH THE HASHES" in refused
    assert not machine.environments()


def test_no_index_gives_the_cause_and_a_way_out(machine):
    launcher = machine.install()
    shutil.rmtree(machine.index)
    (gap,) = machine.probe(launcher, "status", "--json", status=3)["gaps"]
    assert "dependency==1" in gap["message"]
    assert "network" in gap["fix"]


def test_nothing_is_taken_from_the_project(machine):
    project, ran = machine.project, machine.folder / "ran"
    for module in ("pip", "json", "dependency", "sitecustomize", "launcher"):
        (project / f"{module}.py").write_text(f"open({str(ran)!r}, 'w')")
    for folder in (project / ".venv/bin", project / "tools"):
        folder.mkdir(parents=True)
        for program in (folder / name for name in ("python3", "rustc", "readlink")):
            program.write_text(f'#!/bin/sh\ntouch "{ran}"\n')
            program.chmod(0o755)
    (project / "pip.conf").write_text("[install]\nrequirement = missing.txt\n")
    (project / "src").mkdir()
    settings = {
        "PATH": f"{project}/.venv/bin:../tools::{project}/tools:{machine.env['PATH']}",
        "PYTHONPATH": str(project),
        "PIP_CONFIG_FILE": str(project / "pip.conf"),
        "PIP_PREFIX": str(project),
        "TMPDIR": str(project / "src"),
    }
    launcher = machine.install()
    machine.run(launcher, "setup", cwd=project / "src", **settings)
    (machine.folder / "linked").symlink_to(launcher)
    assert machine.probe(machine.folder / "linked", **settings)["dependency"] == "1"
    assert not ran.exists()
    assert not list((project / "src").iterdir())


def test_the_users_own_pip_habits_do_not_redirect_the_install(machine):
    settings = machine.home / ".config/pip/pip.conf"
    settings.parent.mkdir(parents=True)
    settings.write_text("[global]\nrequire-virtualenv = true\n[install]\nuser = true\nno-compile = true\n")
    assert machine.probe(machine.install())["dependency"] == "1"
    assert list(machine.runtime.glob("env-*/site-packages/__pycache__/dependency.*"))


def test_an_update_with_the_same_dependencies_needs_no_download(machine):
    machine.run(machine.install(), "setup")
    shutil.rmtree(machine.index)
    source = machine.release / "coding-agents/src/coding_agents/cli.py"
    source.write_text(source.read_text().replace('"argv"', '"args"'))
    machine.install(version="0.2.0")
    seen = machine.probe("coding-agents")
    assert "/0.2.0/" in seen["file"]
    assert "args" in seen


def test_a_running_command_outlives_its_folder(machine):
    running = machine.start(machine.install(), "--wait")
    running.stdout.readline()
    machine.install(version="0.2.0")
    assert running.communicate()[0] == "imported late\n"


def test_an_environment_is_cleared_once_no_plugin_or_command_uses_it(machine):
    launchers = [machine.install(plugin) for plugin in PLUGINS]
    machine.run(launchers[0], "setup")
    (old,) = machine.environments()
    machine.pin("2")
    assert machine.probe(machine.install("coding-agents", "0.2.0"))["dependency"] == "2"
    assert machine.probe("agentic-runner")["dependency"] == "1"

    running = machine.start("agentic-runner", "--wait")
    running.stdout.readline()
    machine.run(machine.install("agentic-runner", "0.2.0"), "setup")
    assert old in machine.environments()
    running.communicate()
    machine.run("agentic-runner", "setup")
    assert len(machine.environments()) == 1
    assert old not in machine.environments()


def test_bytecode_is_built_by_setup_outside_the_plugins_folder(machine):
    launcher = machine.install()
    plugin_files = machine.files()
    machine.run(launcher, "setup")
    cached = {path: path.stat().st_mtime_ns for path in machine.runtime.glob("env-*/bytecode/*")}
    assert len(cached) == len(list(machine.release.glob("*/src/*/*.py")))
    machine.probe(machine.install("agentic-runner"))
    assert {path: path.stat().st_mtime_ns for path in machine.runtime.glob("env-*/bytecode/*")} == cached
    assert set(cache_folder(machine.codex_home, "coding-agents").rglob("*.pyc")) <= set(plugin_files)

    for path in cached:
        path.write_bytes(path.read_bytes()[:20])
    assert machine.probe(launcher)["dependency"] == "1"


def test_remove_undoes_it_all(machine):
    launchers = [machine.install(plugin) for plugin in PLUGINS]
    before = machine.files()
    machine.run(launchers[0], "setup")
    running = machine.start("coding-agents", "--wait")
    running.stdout.readline()
    assert "still running" in machine.run("coding-agents", "setup", "--remove", status=3).stdout
    running.communicate()
    machine.run("coding-agents", "setup", "--remove")
    assert machine.files() == before
    machine.run(launchers[0], "setup", "--remove")
    assert not machine.runtime.exists()


def test_the_users_files_in_a_folder_of_the_same_name_are_kept(machine):
    for name in ("README.md", "env-notes/mine.txt"):
        (machine.runtime / name).parent.mkdir(parents=True, exist_ok=True)
        (machine.runtime / name).write_text("mine")
    launcher = machine.install()
    before = machine.files()
    machine.run(launcher, "setup")
    machine.run(launcher, "setup", "--remove")
    assert machine.files() == before


def test_remove_spares_a_plugin_that_was_set_up_too(machine):
    for plugin in PLUGINS:
        machine.run(machine.install(plugin), "setup")
    shutil.rmtree(machine.index)
    machine.run("coding-agents", "setup", "--remove")
    assert [stub.name for stub in machine.user_bin.iterdir()] == ["agentic-runner"]
    assert machine.probe("agentic-runner")["dependency"] == "1"
    machine.run("agentic-runner", "setup", "--remove")
    assert not machine.runtime.exists()


def test_a_clone_runs_without_codex(machine):
    link = machine.folder / "linked"
    link.symlink_to(machine.release / "coding-agents/bin/coding-agents")
    spelling = machine.probe(link)["spelling"]
    assert machine.probe("sh", "-c", spelling["agentic-runner"])["argv"] == ["agentic-runner"]
    assert machine.probe("sh", "coding-agents", cwd=link.resolve().parent)["dependency"] == "1"
    assert not machine.user_bin.exists()


def test_a_clones_commands_run_it_until_the_plugin_is_installed(machine):
    for plugin in PLUGINS:
        machine.run(machine.release / plugin / "bin" / plugin, "setup")
    for plugin in PLUGINS:
        seen = machine.probe(plugin)
        assert (seen["spelling"][plugin], "/release/" in seen["file"]) == (plugin, True)

    machine.install()
    assert "/plugins/cache/" in machine.probe("coding-agents")["file"]
    spelling = machine.probe(machine.release / "coding-agents/bin/coding-agents")["spelling"]
    assert "/release/" in machine.probe("sh", "-c", spelling["coding-agents"])["file"]

    machine.run("coding-agents", "setup", "--remove")
    assert machine.run("agentic-runner").stderr == ""
    machine.run("agentic-runner", "setup", "--remove")
    assert not machine.runtime.exists()
    assert not list(machine.user_bin.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="The Python that runs the tests would be found")
def test_with_no_recent_python_the_message_is_plain(machine):
    old = machine.folder / "old/python3"
    old.parent.mkdir()
    old.write_text("#!/bin/sh\necho 'AssertionError' >&2; exit 1\n")
    old.chmod(0o755)
    launcher = machine.install()
    refused = machine.run(launcher, status=3, PATH=str(old.parent))
    assert "coding-agents needs Python 3.11" in refused.stdout
    assert refused.stdout.endswith("&& ~/.local/bin/uv python install 3.13\n")
    shutil.copy(old, old.parent / "brew")
    (gap,) = machine.probe(launcher, "status", "--json", status=3, PATH=str(old.parent))["gaps"]
    assert (gap["code"], gap["fix"].rpartition(": ")[2]) == ("setup-needed", "brew install python@3.13")

    (old.parent / "python3.99").symlink_to(os.path.realpath(sys.executable))
    assert machine.probe(launcher, PATH=str(old.parent))["python"] == os.path.realpath(sys.executable)


@pytest.mark.parametrize("folder", [".local/share/uv/python/cpython-3.13.1-macos/bin", "brew/opt/python@3.13/bin"])
def test_python_is_found_where_uv_and_homebrew_put_it(machine, folder):
    python = machine.home / folder / "python3.13"
    python.parent.mkdir(parents=True)
    python.symlink_to(os.path.realpath(sys.executable))
    machine.run(machine.install(), "setup", PATH=str(machine.index), HOMEBREW_PREFIX=str(machine.home / "brew"))
    assert (machine.runtime / "python").readlink() == python


def test_launch_py_explains_itself_to_an_old_python(machine):
    pretend = "import runpy, sys; sys.version_info = (3, 9); runpy.run_path(sys.argv[1], run_name='__main__')"
    refused = subprocess.run([sys.executable, "-c", pretend, machine.release / "launch.py"], capture_output=True)
    assert refused.returncode == 3
    assert refused.stderr.startswith(b"Python 3.11 or later is needed")


def test_a_python_without_pip_will_do(machine):
    bare = machine.folder / "bare"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", bare], check=True)
    machine.run(bare / "bin/python", machine.install().parents[2] / "launch.py", "coding-agents", "setup")
    shutil.rmtree(bare)
    assert machine.probe("coding-agents", PATH=str(machine.user_bin))["dependency"] == "1"
