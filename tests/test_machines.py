"""macOS and Windows, as far as Linux can imitate them."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from control_plane_schema.posix import WINDOWS
from support.plugins import PLUGINS
from support.project import Project
from support.wheels import CHECKOUT

PACKAGES = CHECKOUT / "packages"
AS_WINDOWS = "import runpy, signal, sys; sys.platform = 'win32'; sys.modules['fcntl'] = None; del signal.SIGHUP; "
POSIX_ONLY = re.compile(r"\bfcntl\b|os\.(killpg|getuid|tcgetpgrp)|signal\.(SIG(HUP|QUIT|ALRM|KILL|USR)|alarm|sigwait)")


def outcome(*command, **variables):
    done = subprocess.run(command, env=os.environ | variables, input="{}", capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("module", ["coding_agents.cli", "agentic_runner.cli", "coding_agents.codex.v1.cli"])
def test_on_windows_a_package_names_wsl(module):
    assert outcome(sys.executable, "-c", f"{AS_WINDOWS} from {module} import main; main()") == (3, f"{WINDOWS}\n")


def test_on_windows_a_plugin_names_wsl():
    launch = f"{AS_WINDOWS} runpy.run_path(sys.argv[1], run_name='__main__')"
    assert outcome(sys.executable, "-c", launch, PACKAGES / "launch.py") == (3, f"{WINDOWS}\n")
    for program in "coding-agents/bin/coding-agents", "coding-agents/bin/codex-v1", "agentic-runner/bin/agentic-runner":
        assert outcome(PACKAGES / program, "status", OS="Windows_NT") == (3, f"{WINDOWS}\n")
        assert r"launcher\windows.txt" in (PACKAGES / f"{program}.cmd").read_text()


@pytest.mark.parametrize("plugin", PLUGINS)
def test_on_windows_hooks_do_nothing(plugin):
    events = json.loads((PACKAGES / plugin / "hooks/hooks.json").read_text())["hooks"]
    assert {hook["commandWindows"] for (entry,) in events.values() for hook in entry["hooks"]} == {"exit 0"}


def test_posix_calls_stay_where_a_port_would_look():
    using = {file.name for file in PACKAGES.rglob("*.py") if POSIX_ONLY.search(file.read_text())}
    assert using == {"posix.py", "warden.py"}


def test_a_check_that_needs_python_is_offered_python3(tmp_path):
    project = Project(tmp_path, {"app.py": ""})
    tools = tmp_path / "tools"
    tools.mkdir()
    for name in "git", "bash", "python3":
        (tools / name).symlink_to(shutil.which(name))
    project.env["PATH"] = str(tools)
    project.agents("intake --solo --no-proof --goal Work --scope . --check 'python app.py'").ok()
    assert "--check-add 'python3 app.py'" in project.agents("check").refused().gap("check-failed")["fix"]
