"""How `codex-v1` treats the process that it starts. A small program stands in for Codex, to misbehave on demand."""

import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from coding_agents.codex.binary import LAST_TESTED
from coding_agents.codex.v1.arguments import with_option

MODEL = {"slug": "m", "supported_reasoning_levels": [], "multi_agent_version": "v2"}
STAND_IN = """
import json, os, signal, sys, time

words = sys.argv[1:]
catalog = [json.loads(word.partition("=")[2]) for word in words if word.startswith("model_catalog_json=")]
if words == ["--version"]:
    print("codex-cli 9.9.9")
elif words[:2] == ["debug", "models"]:
    print(open(catalog[-1]).read() if catalog else os.environ["CATALOG"])
else:
    exec(words[-1])
"""
WAIT = "print('ready', flush=True); time.sleep(30)"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "codex").write_text(f"#!{sys.executable}{STAND_IN}")
    (tmp_path / "codex").chmod(0o755)

    def start(*arguments, catalog=None, before="", **options):
        printed = json.dumps({"models": [MODEL]} if catalog is None else catalog)
        env = {**os.environ, "PATH": str(tmp_path), "CODEX_HOME": str(tmp_path / "home"), "CATALOG": printed}
        command = [sys.executable, "-c", f"{before}from coding_agents.codex.v1.cli import main; main()", *arguments]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(command, env=env, text=True, start_new_session=True, **(pipes | options))

    return start


def catalogs(folder):
    return list(folder.rglob("catalog.json"))


def test_input_output_and_status_pass_through(start, tmp_path):
    process = start("print(input().upper()); sys.exit(7)")
    assert process.communicate("hello") == ("HELLO\n", "")
    assert process.returncode == 7
    assert catalogs(tmp_path) == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_reaches_codex_and_ends_both_alike(start, tmp_path, number):
    process = start(f"signal.signal({int(number)}, signal.SIG_DFL); {WAIT}")
    process.stdout.readline()
    process.send_signal(number)
    process.communicate(timeout=20)
    assert process.returncode == -number
    assert catalogs(tmp_path) == []


def test_ctrl_c_on_the_terminal_arrives_once(start):
    keyboard, terminal = pty.openpty()
    count = (
        "seen = []; signal.signal(2, lambda *_: seen.append(1)); print(os.isatty(0), flush=True)\n"
        "while not seen: time.sleep(0.01)\n"
        "time.sleep(0.3); sys.exit(40 + len(seen))"
    )
    process = start(count, stdin=terminal, before="import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY); ")
    assert process.stdout.readline() == "True\n"
    os.write(keyboard, b"\x03")
    process.communicate(timeout=20)
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 41


def test_a_killed_runs_catalog_is_swept_once_its_codex_has_ended(start, tmp_path):
    process = start("print('ready', flush=True); input()")
    process.stdout.readline()
    process.kill()
    start("pass").communicate()
    assert len(catalogs(tmp_path)) == 1
    process.communicate("\n")
    start("pass").communicate()
    assert catalogs(tmp_path) == []


@pytest.mark.parametrize("command", ["print('started')", "hold"])
@pytest.mark.parametrize(
    "catalog",
    [
        [MODEL],
        {"models": []},
        {"models": ["m"]},
        {"models": [{**MODEL, "multi_agent_version": "v3"}]},
        {"models": [{**MODEL, "multi_agent_version": None}]},
    ],
)
def test_an_unknown_catalog_fails_closed(start, tmp_path, catalog, command):
    process = start(command, catalog=catalog)
    output, report = process.communicate(timeout=20)
    assert (process.returncode, output) == (3, "")
    assert all(part in report for part in ("9.9.9", LAST_TESTED, "holds no change of ours", "Next:"))
    assert "unknown shape" in (tmp_path / "home/codex-v1/failures.log").read_text()
    assert not (tmp_path / "home/config.toml").exists()


def test_without_codex_it_says_how_to_get_one(start, tmp_path):
    (tmp_path / "codex").unlink()
    process = start()
    assert "Install Codex" in process.communicate()[1]
    assert process.returncode == 3


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("exec hi", "--config OURS exec hi"),
        ("-c a=1 exec hi", "-c a=1 --config OURS exec hi"),
        ("exec -ca=1 resume --config=b=2 ID", "exec -ca=1 resume --config=b=2 --config OURS ID"),
        ("sandbox -- sh -c true", "--config OURS sandbox -- sh -c true"),
    ],
)
def test_our_option_follows_the_users_last(given, expected):
    assert with_option(given.split(), "OURS", "--config", "-c") == expected.split()
