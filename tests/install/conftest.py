import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.plugins import CACHES, PLUGINS, copy_to_cache
from support.wheels import CHECKOUT

# Stands in for a plugin, to show what the launcher gave it. The real plugins run through it in tests/codex.
PROBE = """
import json, os, sys, dependency

def main(spelling=None):
    seen = {"argv": sys.argv, "spelling": spelling, "dependency": dependency.VERSION, "file": __file__}
    print(json.dumps({**seen, "cwd": os.getcwd(), "python": os.path.realpath(sys.executable)}), flush=True)
    if "--wait" in sys.argv:
        sys.stdin.read()
        __import__(__package__ + ".late")
    sys.exit(7 if "--fail" in sys.argv else 0)
"""
LATE = """
from importlib.resources import files

for file in files(__package__).iterdir():
    if file.name.endswith(".txt"):
        print(file.read_text("utf-8"))
"""


class Machine:
    """A user's home with a project, a local index of one small wheel, and a release of packages/ that pins it."""

    def __init__(self, folder):
        self.folder = folder
        self.home, self.project, self.index = folder / "home", folder / "project", folder / "index"
        self.codex_home, self.user_bin = self.home / ".codex", self.home / ".local/bin"
        self.runtime = self.codex_home / "agentic-control-plane"
        for path in (self.project / ".git", self.index, self.codex_home):
            path.mkdir(parents=True)
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(self.user_bin), str(Path(sys.base_prefix) / "bin"), os.defpath]),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": self.index.as_uri(),
        }
        self.release = folder / "release"
        shutil.copytree(CHECKOUT / "packages", self.release, ignore=lambda *seen: {"src", *CACHES(*seen)})
        for plugin in PLUGINS:
            package = self.release / plugin / "src" / plugin.replace("-", "_")
            package.mkdir(parents=True)
            (package / "__init__.py").touch()
            (package / "late.py").write_text(LATE)
            (package / "words.txt").write_text("imported late")
            (package / "cli.py").write_text(PROBE)
        self.pin("1")

    def pin(self, version):
        digest = hashlib.sha256(self.make_wheel(version).read_bytes()).hexdigest()
        (self.release / "launcher/requirements.txt").write_text(f"dependency=={version} --hash=sha256:{digest}\n")

    def make_wheel(self, version, code=""):
        path, info = self.index / f"dependency-{version}-py3-none-any.whl", f"dependency-{version}.dist-info"
        with zipfile.ZipFile(path, "w") as wheel:
            wheel.writestr("dependency.py", f"VERSION = {version!r}\n{code}")
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: dependency\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
        return path

    def install(self, plugin="coding-agents", version="0.1.0"):
        """Gives the plugin's launcher."""
        return copy_to_cache(self.codex_home, plugin, version, self.release) / plugin / "bin" / plugin

    def start(self, *command, cwd=None, **env):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            command, cwd=cwd or self.project, env=self.env | env, text=True, start_new_session=True, **pipes
        )

    def run(self, *command, status=0, **options):
        process = self.start(*command, **options)
        stdout, stderr = process.communicate(timeout=120)
        assert process.returncode == status, stdout + stderr
        return subprocess.CompletedProcess(command, status, stdout, stderr)

    def probe(self, *command, **options):
        return json.loads(self.run(*command, **options).stdout)

    def environments(self):
        return set(self.runtime.glob("env-*"))

    def files(self):
        return {path: path.lstat().st_mtime_ns for path in self.home.rglob("*") if not path.is_dir()}


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve() / "it's a machine")
