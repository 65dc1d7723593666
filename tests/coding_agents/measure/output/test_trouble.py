import subprocess
import sys

import pytest

from coding_agents.measure.output.trouble import failure_tail, in_sandbox, is_missing_program, sandbox_cause


@pytest.mark.parametrize(
    ("command", "missing"),
    [
        ("no-such-program", True),
        (f"{sys.executable} -m no_such_runner", True),
        (f"{sys.executable} no_such_script.py", True),
        (f"{sys.executable} -c 'import no_such_module'", False),
        (f"{sys.executable} -c 'open(\"absent\")'", False),
        ("no-such-program; true", False),
    ],
)
def test_missing_program(tmp_path, command, missing):
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert is_missing_program(done.returncode, done.stderr) == missing


@pytest.mark.parametrize(
    ("output", "missing"),
    [
        ('npm error Missing script: "test"\nnpm error\n', True),
        ("make: *** No rule to make target 'test'.  Stop.", True),
        ("make: *** [Makefile:2: test] Error 127", True),
        ("Could not find '/repo/absent.test.js'", True),
        ("Error: Cannot find module '/repo/absent.js'\n  requireStack: []\n}", True),
        ("Error: Cannot find module './lib'\n  requireStack: [ '/repo/a.js' ]\n}", False),
        ("error: no such command: `nextest`", True),
        ("error: Failed to spawn: `pytest`", True),
        ("make: *** [Makefile:2: test] Error 1", False),
        ("E   ModuleNotFoundError: No module named 'slugify'\n1 error in 0.1s", False),
        ("/usr/bin/python: No module named slugify\nFAILED test_cli.py::test_main\n1 failed in 0.1s", False),
    ],
)
def test_missing_program_behind_another(output, missing):
    assert is_missing_program(1, output) == missing


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("failed to create directory `.cache/uv`: Read-only file system (os error 30)", "a read-only folder"),
        ("FileNotFoundError: [Errno 2] No usable temporary directory found in []", "a read-only folder"),
        ("npm error code EROFS", "a read-only folder"),
        ("listen EPERM: operation not permitted 127.0.0.1", "no network"),
        ("    _socket.socket.__init__(self)\nE   PermissionError: [Errno 1] Operation not permitted", "no network"),
        ("Failed to establish a new connection: [Errno 1] Operation not permitted", "no network"),
        ("cause: tcp open error\ncause: Operation not permitted (os error 1)", "no network"),
        ("[Errno 8] nodename nor servname provided, or not known", "no network"),
        ("dial tcp: lookup example.invalid: no such host", "no network"),
        ("[Errno -3] Temporary failure in name resolution", "no network"),
        ("    os.chown(path, 0, 0)\nPermissionError: [Errno 1] Operation not permitted", None),
        ("AssertionError: the field is read-only", None),
        ("    if error.errno == errno.EROFS:\nE   assert 1 == 2", None),
    ],
)
def test_sandbox_cause(output, cause):
    assert sandbox_cause(output) == cause


@pytest.mark.parametrize(
    "output",
    [
        "error: failed to open file `/Users/me/.cache/uv/sdists-v9/.git`: Operation not permitted (os error 1)",
        "open /Users/me/Library/Caches/go-build/0a/0a-d: operation not permitted",
        "dial tcp: lookup proxy.example: no such host",
        "npm error code EPERM",
        "java.io.FileNotFoundException: /Users/me/.gradle/wrapper/gradle.zip.lck (Operation not permitted)",
        "java.net.UnknownHostException: services.example",
        "sandbox-exec: sandbox_apply: Operation not permitted",
        "error: You don\u2019t have permission to save the file in the folder",
    ],
)
def test_what_seatbelt_denies_to_uv_go_npm_gradle_and_swift(output):
    assert sandbox_cause(output, is_seatbelt=True)


def test_seatbelt_denies_a_write_in_other_words():
    output = "failed to open file `.cache/uv/.git`: Operation not permitted (os error 1)"
    assert (sandbox_cause(output), sandbox_cause(output, is_seatbelt=True)) == (None, "a denied operation")


@pytest.mark.parametrize(
    ("marked", "codex_home", "expected"),
    [("1", "/unwritable", True), ("1", "/var/tmp", False), ("", "/unwritable", False)],
)
def test_only_a_marked_command_that_was_not_approved_is_in_the_sandbox(monkeypatch, marked, codex_home, expected):
    monkeypatch.setenv("CODEX_HOME", codex_home)
    assert in_sandbox({"CODEX_SANDBOX_NETWORK_DISABLED": marked}) == expected


def test_tail_has_no_colour_or_rulers():
    output = "x" * 5000 + "\n\x1b[31m===== FAILURES =====\x1b[0m\n-----\nE   assert 1 == 2\n==== 1 failed ====\n"
    assert failure_tail(output, 100) == "FAILURES\nE   assert 1 == 2\n1 failed"
