"""No process of a check outlives it."""

import subprocess
import sys

import psutil
import pytest

from control_plane_schema.run import process
from control_plane_schema.run.process import execute
from support.machines import needs_setsid
from support.waiting import until

SLEEPER = "sh -c 'echo $$ > draft; mv draft pid; exec sleep 300'"
STARTED = "until [ -e pid ]; do sleep 0.02; done"
HIDING = ["", "timeout 300", "setsid", "env -i setsid -f"]
WITHOUT_ADOPTION = "import sys; sys.modules['ctypes'] = None\n"
WITHOUT_A_LIST = """\
import sys, types
def denied(): raise PermissionError(1, "Operation not permitted")
sys.modules["psutil"] = types.SimpleNamespace(pids=denied)
"""

pytestmark = needs_setsid


def is_gone(folder):
    try:
        return psutil.Process(int((folder / "pid").read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class OnceStarted:
    """Stops a run as a time-out does, but not before the sleeper is there."""

    def __init__(self, folder):
        self.is_set = (folder / "pid").exists


def as_on_a_mac(monkeypatch, prelude):
    source = process._warden_source()
    monkeypatch.setattr(process, "_warden_source", lambda: prelude + source)


@pytest.mark.parametrize("hiding", HIDING)
def test_after_a_normal_end(tmp_path, hiding):
    assert execute(f"{hiding} {SLEEPER} & {STARTED}", tmp_path, tmp_path / "log", 60).outcome == "passed"
    assert is_gone(tmp_path)


@pytest.mark.parametrize("hiding", HIDING)
def test_after_a_time_out(tmp_path, hiding):
    run = execute(f"{hiding} {SLEEPER}; sleep 300", tmp_path, tmp_path / "log", 60, OnceStarted(tmp_path))
    assert run.outcome == "timed-out" and is_gone(tmp_path)


@pytest.mark.parametrize("hiding", HIDING[1:])
def test_after_the_caller_is_killed(tmp_path, hiding):
    program = f"import sys, pathlib, {process.__name__} as p; p.execute(sys.argv[1], *map(pathlib.Path, '.l'), 300)"
    with subprocess.Popen([sys.executable, "-c", program, f"{hiding} {SLEEPER}; sleep 300"], cwd=tmp_path) as caller:
        until((tmp_path / "pid").exists)
        caller.kill()
    until(lambda: is_gone(tmp_path))


@pytest.mark.parametrize("hiding", ["env -i timeout 300", "setsid"])
def test_where_orphans_cannot_be_adopted(tmp_path, monkeypatch, hiding):
    as_on_a_mac(monkeypatch, WITHOUT_ADOPTION)
    assert execute(f"{hiding} {SLEEPER} & {STARTED}", tmp_path, tmp_path / "log", 60).outcome == "passed"
    until(lambda: is_gone(tmp_path))


@pytest.mark.parametrize("command", [f"{SLEEPER} & wait", f"timeout 300 {SLEEPER}"])
def test_a_time_out_where_processes_cannot_be_listed(tmp_path, monkeypatch, command):
    as_on_a_mac(monkeypatch, WITHOUT_ADOPTION + WITHOUT_A_LIST)
    assert execute(command, tmp_path, tmp_path / "log", 60, OnceStarted(tmp_path)).outcome == "timed-out"
    until(lambda: is_gone(tmp_path))


@pytest.mark.parametrize(
    ("command", "status"), [("setsid sh -c 'exit 3'", 3), ("kill -SEGV $$", 139), ("yes | :", 141)]
)
def test_the_status_is_the_commands_own(tmp_path, command, status):
    assert execute(command, tmp_path, tmp_path / "log", 60).exit == status
