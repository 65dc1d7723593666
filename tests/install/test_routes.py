"""Installs as Python packages, outside the checkout. There is no index, so a look-up of a name of ours would fail."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from support.plugins import PLUGINS, commit_all, publish
from support.wheels import download, launcher_wheels

PROJECTS = {"root": PLUGINS, **{plugin: (plugin,) for plugin in PLUGINS}}
IMPORT_EVERYTHING = """
import importlib, pkgutil, sys
package = importlib.import_module(sys.argv[1])
for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
print(package.__path__[0])
"""
WRITER_PLAN = """
goal = "Publish notes"
[branch.notes]
owner = "a writer"
why = "Knows the style"
goal = "Write the notes"
outputs = ["notes.md"]
"""
PAIRED_PLAN = """
goal = "Greet"
[branch.code]
owner = "coding-agents"
why = "It is code"
goal = "Add a greeting"
scope = ["greeting.txt"]
checks = ["grep -q hello greeting.txt"]
"""


class User:
    """Has an empty virtual environment, an empty folder for `uv tool`, and nothing of ours."""

    def __init__(self, folder):
        self.folder, self.venv = folder, folder / "venv"
        links = [launcher_wheels(), download("build", "hatchling", "editables")]
        self.env = {
            "HOME": str(folder),
            "PATH": os.pathsep.join([str(self.venv / "bin"), str(folder / ".local/bin"), os.environ["PATH"]]),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": " ".join(link.as_uri() for link in links),
            "UV_FIND_LINKS": ",".join(link.as_uri() for link in links),
        }
        self.python = self.venv / "bin/python"
        self.run(sys.executable, "-m", "venv", "--without-pip", self.venv)

    def run(self, *command, cwd=None):
        done = subprocess.run(command, cwd=cwd or self.folder, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def pip(self, *arguments):
        return self.run(sys.executable, "-m", "pip", "--python", self.python, *arguments)

    def uv_tool(self, *arguments):
        self.run(find_uv_bin(), "tool", "install", "--no-index", "--python", sys.executable, *arguments)
        (self.python,) = self.folder.glob(".local/share/uv/tools/*/bin/python")

    def has(self, program):
        return any((folder / program).exists() for folder in (self.venv / "bin", self.folder / ".local/bin"))

    def new_project(self, name, plan=""):
        project = self.folder / name
        self.run("git", "init", "--quiet", project)
        (project / "plan.toml").write_text(plan)
        commit_all(project)
        return project

    def use(self, plugin):
        assert self.has(plugin)
        {"coding-agents": self.finish_a_task, "agentic-runner": self.finish_a_job}[plugin]()

    def finish_a_task(self):
        project = self.new_project("task")
        terms = ["--goal", "Add a greeting", "--scope", "greeting.txt", "--check", "grep -q hello greeting.txt"]
        self.run("coding-agents", "intake", "--solo", *terms, cwd=project)
        self.write_greeting(project)
        self.finalize("coding-agents", "finalize", cwd=project)
        assert self.has("codex-v1")

    def finish_a_job(self):
        project = self.new_project("job", WRITER_PLAN)
        self.run("agentic-runner", "plan", "plan.toml", cwd=project)
        self.run("agentic-runner", "take", "notes", cwd=project)
        (project / "notes.md").write_text("Notes\n")
        self.run("agentic-runner", "deliver", "notes", cwd=project)
        self.finalize("agentic-runner", "converge", cwd=project)

    def write_greeting(self, project):
        (project / "greeting.txt").write_text("hello\n")
        self.run("coding-agents", "check", cwd=project)

    def finalize(self, *command, cwd):
        receipt = cwd / json.loads(self.run(*command, "--json", cwd=cwd))["receipt"]
        assert json.loads(receipt.read_text())["subject"]


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("clone"))


@pytest.fixture(scope="session")
def source(clone, tmp_path_factory):
    """Gives `source(project, route)`: what an installer is told."""
    builder = User(tmp_path_factory.mktemp("builder"))

    def arguments(project, route):
        folder = clone if project == "root" else clone / "packages" / project
        if route == "git":
            return [f"git+{clone.as_uri()}" + ("" if project == "root" else f"#subdirectory=packages/{project}")]
        if route in ("folder", "editable"):
            return ["--editable", folder] if route == "editable" else [folder]
        built = builder.folder / project / route
        if not built.exists():
            builder.run(find_uv_bin(), "build", "--no-index", f"--{route}", "--out-dir", built, folder)
        return list(built.glob("[!.]*"))

    return arguments


def files_in(package):
    return {path.relative_to(package) for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("project", PROJECTS)
@pytest.mark.parametrize(
    ("installer", "route"),
    [
        *((installer, route) for installer in ("pip", "uv-tool") for route in ("wheel", "sdist", "git")),
        *(("pip", "editable"), ("uv-tool", "folder")),
    ],
)
def test_each_route_gives_whole_working_plugins_and_no_other(user, source, clone, project, installer, route):
    if installer == "pip":
        user.pip("install", "--no-compile", *source(project, route))
    else:
        user.uv_tool(*source(project, route))
    assert {plugin for plugin in PLUGINS if user.has(plugin)} == set(PROJECTS[project])
    for plugin in PROJECTS[project]:
        name = plugin.replace("-", "_")
        installed = Path(user.run(user.python, "-I", "-c", IMPORT_EVERYTHING, name).strip())
        assert installed.is_relative_to(clone if route == "editable" else user.folder)
        assert files_in(installed) >= files_in(clone / "packages" / plugin / "src" / name)
        user.use(plugin)


def test_the_pair_finishes_a_job_together(user, source):
    user.pip("install", "--no-compile", *(wheel for plugin in PLUGINS for wheel in source(plugin, "wheel")))
    project = user.new_project("pair", PAIRED_PLAN)
    user.run("agentic-runner", "plan", "plan.toml", cwd=project)
    order = json.loads(user.run("agentic-runner", "take", "code", "--json", cwd=project))["order"]
    user.run("coding-agents", "intake", "--solo", "--order", order, cwd=project)
    user.write_greeting(project)
    user.finalize("coding-agents", "finalize", cwd=project)
    user.run("agentic-runner", "deliver", "code", cwd=project)
    user.finalize("agentic-runner", "converge", cwd=project)


@pytest.mark.parametrize(("removed", "survivor"), [PLUGINS, PLUGINS[::-1]])
def test_uninstalling_one_leaves_the_other_working(user, source, removed, survivor):
    user.pip("install", "--no-compile", *source(removed, "wheel"), *source(survivor, "wheel"))
    user.pip("uninstall", "--yes", f"codex-{removed}")
    assert not user.has(removed)
    user.use(survivor)
