"""A repository in which each command is metered."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from support.project import Project

METER = Path(__file__).with_name("meter.py")
MB = 1_000_000
ANY_VERDICT = (0, 1)


@dataclass(frozen=True)
class Reading:
    ms: float  # CPU time, children included.
    elapsed_ms: float
    mb: float  # The peak of the largest process.
    text: str  # Standard output.

    @property
    def size(self):
        return len(self.text.encode())


class Site(Project):
    """Its commands have a temporary folder of their own, `temporary`, so that a proof's kept copy goes with it."""

    def __init__(self, folder, files, route):
        super().__init__(folder, files)
        self.temporary = Path(folder, "tmp")
        self.temporary.mkdir()
        self.env = {key: value for key, value in self.env.items() if not key.startswith(("PYTHON", "PIP_", "XDG_"))}
        self.env["TMPDIR"] = str(self.temporary)
        self.use(route)

    def use(self, route):
        self.route, self.codex_home = route, route.home / ".codex"
        # The launcher takes no Python from a virtual environment, and a check needs the one that has pytest.
        folders = [Path(sys.executable).parent, Path(sys.base_prefix, "bin"), os.environ["PATH"]]
        if route.on_path:
            folders.insert(0, route.folder)
        path = os.pathsep.join(map(str, folders))
        self.env |= {"PATH": path, "HOME": str(route.home), "CODEX_HOME": str(self.codex_home)}

    def agents(self, line, who="lead", **options):
        return self.command("coding-agents", line, who, **options)

    def runner(self, line, who="lead", **options):
        return self.command("agentic-runner", line, who, **options)

    def command(self, program, line, who="lead", **options):
        return self.meter([self.route.folder / program, *shlex.split(line)], who, **options)

    def meter(self, command, who="lead", exits=(0,), stdin=""):
        """A command that ends with a status outside `exits` is no measurement."""
        with tempfile.NamedTemporaryFile("r") as usage:
            metered = [sys.executable, "-I", "-S", METER, usage.name, *command]
            began = time.monotonic()
            done = subprocess.run(metered, cwd=self.root, env=self._env(who), input=stdin.encode(), capture_output=True)
            elapsed = time.monotonic() - began
            text, errors = done.stdout.decode(), done.stderr.decode()
            assert done.returncode in exits, (command, done.returncode, text, errors)
            assert "Traceback (most recent" not in errors, errors
            seconds, peak = usage.read().split()
        return Reading(float(seconds) * 1000, elapsed * 1000, int(peak) / MB, text)

    def state_size(self):
        return sum(path.stat().st_size for path in (self.root / ".coding-agents").rglob("*") if path.is_file())
