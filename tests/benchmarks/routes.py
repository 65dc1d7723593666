"""The two ways in which users get the commands: an installed wheel, and the launcher in Codex's cache."""

import io
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from support.plugins import PLUGINS, commit_all, copy_to_cache
from support.wheels import CHECKOUT, REQUIREMENTS, launcher_wheels, serve_wheels_to


@dataclass(frozen=True)
class Route:
    """`folder` holds the commands. Unless it is on PATH, replies spell it out."""

    name: str
    folder: Path
    home: Path
    on_path: bool = True


def source_at(commit, target):
    """A git repository with this project's files as they were at that commit."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(target, filter="data")
    subprocess.run(["git", "init", "--quiet"], cwd=target, check=True)
    commit_all(target)
    return target


def install_wheel(source, folder):
    """A built wheel in a clean environment, with bytecode."""
    venv, wheels, commands = folder / "venv", folder / "wheels", folder / "bin"
    pip = [sys.executable, "-m", "pip", "--quiet"]
    install = [*pip, "--python", venv / "bin/python", "install", "--no-index", "--no-deps"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", wheels, source], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    subprocess.run([*install, "--find-links", launcher_wheels(), "--requirement", REQUIREMENTS], check=True)
    subprocess.run([*install, *wheels.iterdir()], check=True)
    commands.mkdir()
    for name in PLUGINS:
        (commands / name).symlink_to(venv / "bin" / name)
    return Route("installed", commands, folder / "home")


def install_plugins(source, folder, site_for):
    """Both plugins in Codex's cache, after `setup`. `site_for` gives a place to run that, by a route."""
    home = folder / "home"
    route = Route("launcher", home / ".local/bin", home)
    serve_wheels_to(home)
    site = site_for({}, route)
    for name in PLUGINS:
        root = copy_to_cache(home / ".codex", name, packages=source / "packages")
        site.meter([root / name / "bin" / name, "setup"], who="")
    return route
