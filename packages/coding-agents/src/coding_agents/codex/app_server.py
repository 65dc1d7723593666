"""A short conversation with `codex app-server`, which is how Codex tells what it makes of its settings."""

import json
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from coding_agents.codex.binary import TIMEOUT, Codex, environment
from control_plane_schema import posix


class CallFailed(Exception):
    """Codex answered with an error, or stopped. The text is not yet redacted."""


class AppServer:
    def __init__(self, requests: IO[str], answers: IO[str], errors: IO[bytes]) -> None:
        self._requests, self._answers, self._errors = requests, answers, errors
        self.warnings: list[dict[str, Any]] = []

    def greet(self) -> None:
        self.call("initialize", clientInfo={"name": "coding-agents", "version": "1"})
        self._send(method="initialized")

    def call(self, method: str, **params: Any) -> dict[str, Any]:
        self._send(id=method, method=method, params=params)
        for line in self._answers:
            # A wrapper script around Codex may print lines of its own.
            message = json.loads(line) if line.startswith("{") else {}
            if message.get("method") == "configWarning":
                self.warnings.append(message["params"])
            elif message.get("id") == method and "error" in message:
                raise CallFailed(message["error"]["message"])
            elif message.get("id") == method:
                return dict(message["result"])
        self._errors.seek(0)
        raise CallFailed(self._errors.read().decode(errors="replace").strip() or "The app-server gave no answer.")

    def _send(self, **message: Any) -> None:
        with suppress(BrokenPipeError):
            print(json.dumps(message), file=self._requests, flush=True)


@contextmanager
def start(codex: Codex, home: Path, *flags: str) -> Iterator[AppServer]:
    """Run the server in `codex.folder`. It keeps its databases in `home`, whatever the settings say."""
    elsewhere = ["-c", f"sqlite_home={home}", "-c", f"log_dir={home}"]
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            [codex.program, "app-server", *elsewhere, *flags],
            cwd=codex.folder,
            env=environment(home),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        deadline = threading.Timer(TIMEOUT, _end, [process])
        deadline.start()
        with process:
            try:
                yield AppServer(process.stdin, process.stdout, errors)
            finally:
                deadline.cancel()
                _end(process)
                with suppress(BrokenPipeError):
                    process.stdin.close()


def _end(process: subprocess.Popen[str]) -> None:
    """The whole group, since npm's `codex` is a wrapper around the real one."""
    posix.end_group(process.pid)
