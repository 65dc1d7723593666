import runpy
import subprocess

import pytest

from support.plugins import PLUGINS
from support.project import Project
from support.wheels import CHECKOUT

sparing_flags = runpy.run_path(str(CHECKOUT / "packages/launcher/cleaning.py"))["sparing_flags"]
STATE = [".coding-agents", ".agentic-runner"]
RECORDS = [f"{folder}/{name}" for folder in STATE for name in (".gitignore", "T1/logs/1.log")]


@pytest.fixture(params=["", ".coding-agents\n"], ids=["hidden by itself", "ignored by the project"])
def project(tmp_path, request):
    project = Project(tmp_path.resolve(), {"src/a.py": "", ".gitignore": f"build\n{request.param}"})
    project.write(dict.fromkeys([*RECORDS, "build/out"], "*\n"))
    return project


def flags_for(project, line):
    return sparing_flags(line, str(project.root), str(project.root), STATE)


def survives(project, line):
    subprocess.run(["bash", "-c", line], cwd=project.root, env=project.env, check=True, capture_output=True)
    return all((project.root / name).exists() for name in RECORDS)


@pytest.mark.parametrize(
    "line",
    [
        "git clean -fdx",
        "git clean -X -d --force",
        "git clean -fdX -e .coding-agents -e .agentic-runner",
        "git clean -xffd -e .coding-agents .",
        "git reset -q --hard&&git -c color.ui=no -C src/.. clean -dfx",
        "(cd src); LC_ALL=C env git clean -fdx 2>/dev/null",
        "cd src # not to stay\ngit clean \\\n -fdx ..",
    ],
)
def test_the_flags_spare_what_git_would_delete(project, line):
    spared = f"{line} {flags_for(project, line)}"
    assert flags_for(project, spared) == ""
    assert survives(project, spared) and not (project.root / "build").exists()
    assert not survives(project, line)


@pytest.mark.parametrize(
    "line",
    [
        "git clean -fd",
        "git clean -ndx",
        "git clean -fdx --dry-run",
        "git clean -fdx -- build src",
        "git -C src clean -fdX",
        "cd src && git clean -fdx",
        "git clean -fd -exyz",
        "git clean -fdx --exclude=/.coding-agents/ -e '.agentic*'",
        "echo git clean -fdx; git log --grep 'git clean -fdx'",
        "cat > note <<'END'\ngit clean -fdx\nEND",
    ],
)
def test_a_harmless_line_goes_through(project, line):
    assert flags_for(project, line) == ""
    assert survives(project, line)


@pytest.mark.parametrize("plugin", PLUGINS)
def test_the_hook_denies_it_only_while_work_is_open(hooks, plugin):
    def send(line):
        return hooks.send("PreToolUse", plugin, tool_name="Bash", tool_input={"command": line})

    assert send("git clean -fdx") is None
    hooks.open(plugin)
    denial = send("bash -lc 'git clean -fdx'")["hookSpecificOutput"]
    assert denial["permissionDecision"] == "deny" and denial["permissionDecisionReason"].endswith(f"-e .{plugin}")
    assert send("make clean") is None
