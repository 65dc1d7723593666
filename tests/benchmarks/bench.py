"""The plugins as users get them, and repositories in which each command is metered."""

import os
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median

from support.plugins import PLUGINS, copy_to_cache, publish
from support.project import Project
from support.wheels import REQUIREMENTS, launcher_wheels, serve_wheels_to

METER = Path(__file__).with_name("meter.py")
MB = 1_000_000


@dataclass(frozen=True)
class Route:
    """One way to have the commands. Unless `folder` is on PATH, replies spell it out."""

    name: str
    folder: Path
    home: Path
    on_path: bool = True


@dataclass(frozen=True)
class Reading:
    ms: float  # CPU time, children included.
    mb: float  # The peak of the largest process.
    text: str

    @property
    def size(self):
        return len(self.text.encode())


class Bench:
    def __init__(self, scratch, rounds, repository):
        self.scratch, self.rounds, self.repository = scratch, rounds, repository
        self.home = scratch / "home"

    @cached_property
    def source(self):
        return publish(self.scratch / "source")

    @cached_property
    def installed(self):
        """A built wheel in a clean environment, with bytecode."""
        venv, wheels, pip = self.scratch / "venv", self.scratch / "wheels", [sys.executable, "-m", "pip", "--quiet"]
        install = [*pip, "--python", venv / "bin/python", "install", "--no-index", "--no-deps"]
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", wheels, self.source], check=True)
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
        subprocess.run([*install, "--find-links", launcher_wheels(), "--requirement", REQUIREMENTS], check=True)
        subprocess.run([*install, *wheels.iterdir()], check=True)
        (commands := self.scratch / "bin").mkdir()
        for name in PLUGINS:
            (commands / name).symlink_to(venv / "bin" / name)
        return Route("installed", commands, self.home)

    @property
    def python(self):
        return (self.installed.folder / PLUGINS[0]).resolve().with_name("python")

    @cached_property
    def launcher(self):
        """Both plugins in Codex's cache, after `setup`."""
        route = Route("launcher", self.home / ".local/bin", self.home)
        serve_wheels_to(self.home)
        roots = [copy_to_cache(self.home / ".codex", name, packages=self.source / "packages") for name in PLUGINS]
        site = self.site({}, route)
        for name, root in zip(PLUGINS, roots, strict=True):
            site.meter([root / name / "bin" / name, "setup"], who="")
        return route

    def site(self, files, route=None):
        return Site(tempfile.mkdtemp(dir=self.scratch), files, route or self.installed)

    def compare(self, *sides):
        """The median CPU time of each side. They take turns, so that the machine's noise falls on all alike."""
        turns = [[side(turn).ms for side in sides] for turn in range(self.rounds + 1)]
        return [median(times) for times in zip(*turns[1:], strict=True)]


class Site(Project):
    def __init__(self, folder, files, route):
        super().__init__(folder, files)
        self.env = {key: value for key, value in self.env.items() if not key.startswith(("PYTHON", "PIP_", "XDG_"))}
        self.use(route)

    def use(self, route):
        self.route, self.codex_home = route, route.home / ".codex"
        # The launcher takes no Python from a virtual environment, and a check needs the one that has pytest.
        pythons = [Path(sys.executable).parent, Path(sys.base_prefix, "bin")]
        path = os.pathsep.join(map(str, [*[route.folder] * route.on_path, *pythons, os.environ["PATH"]]))
        self.env |= {"PATH": path, "HOME": str(route.home), "CODEX_HOME": str(self.codex_home)}

    def agents(self, line, who="lead", status=0):
        return self.meter([self.route.folder / "coding-agents", *shlex.split(line)], who, status)

    def runner(self, line, who="lead", status=0):
        return self.meter([self.route.folder / "agentic-runner", *shlex.split(line)], who, status)

    def meter(self, command, who="lead", status=0, stdin=""):
        """A command that ends in another status than the expected one is no measurement. None accepts 0 and 1."""
        with tempfile.NamedTemporaryFile("r") as usage:
            metered = [sys.executable, "-I", "-S", METER, usage.name, *command]
            done = subprocess.run(metered, cwd=self.root, env=self._env(who), input=stdin.encode(), capture_output=True)
            text = (done.stdout + done.stderr).decode()
            assert done.returncode in ((0, 1) if status is None else (status,)), (command, done.returncode, text)
            assert "Traceback (most recent" not in done.stderr.decode(), text
            seconds, peak = usage.read().split()
        return Reading(float(seconds) * 1000, int(peak) / MB, text)

    def state_size(self):
        return sum(path.stat().st_size for path in (self.root / ".coding-agents").rglob("*") if path.is_file())


def ratio(ours, theirs):
    return f"{ours / theirs:.2f}x ({ours:.0f} against {theirs:.0f} ms)"
