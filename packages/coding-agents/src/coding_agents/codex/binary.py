"""The user's Codex binary, for questions that start no model turn."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from coding_agents.codex.redaction import redact
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import Refusal, refusal

OLDEST_TESTED, LAST_TESTED = "0.144.4", "0.177.4"
TIMEOUT = 30
INSTALL_CODEX = "Install Codex (`npm install -g @openai/codex`), or put it on PATH."


@dataclass(frozen=True)
class Codex:
    program: str
    folder: Path

    @classmethod
    def find(cls, folder: Path) -> "Codex | None":
        program = shutil.which("codex")
        return cls(os.path.abspath(program), folder) if program else None

    @cached_property
    def version(self) -> str:
        _name, _, number = self.output("--version").strip().rpartition(" ")
        return number

    @cached_property
    def has_agent_settings(self) -> bool:
        """Whether [agents] takes `enabled`, a default model and a limit for V2. Older versions cannot start on them."""
        return self.run("-c", "agents.enabled=true", "features", "list").returncode == 0

    def output(self, *arguments: str) -> str:
        finished = self.run(*arguments)
        if finished.returncode:
            cause = redact(finished.stderr, self.folder) or f"exit status {finished.returncode}"
            fix = "Correct that; `coding-agents doctor` checks Codex's settings."
            raise refusal("codex-failed", f"Codex refused: {cause}", fix)
        return finished.stdout

    def run(self, *arguments: str, home: Path | None = None) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                [self.program, *arguments],
                cwd=self.folder,
                env=environment(home),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            raise self.broken(f"no answer in {TIMEOUT} s") from None
        except OSError as error:
            raise self.broken(str(error.strerror)) from None

    def broken(self, cause: str) -> Refusal:
        return refusal("codex-failed", f"{self.program} does not work: {cause}.", INSTALL_CODEX, status=3)


def environment(home: Path | None) -> dict[str, str]:
    home = home or codex_home()
    return {**os.environ, "CODEX_HOME": str(home)} if home.is_dir() else dict(os.environ)
