"""Runs one command: in the foreground, with a time-out, and leaving no process behind."""

import contextlib
import os
import re
import select
import signal
import subprocess
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import MASK, secrets

LOG_HEAD, LOG_TAIL = 12 << 20, 4 << 20
_MARKER = "CONTROL_PLANE_RUN"
# The inner subshell outlives a `kill -9` of the caller just long enough to end the whole group.
_SHELL = '( (read -r -u "$1"; kill -KILL 0) >/dev/null 2>&1 & ); exec bash -o pipefail -c "$0"'


def execute(
    command: str,
    root: Path,
    log: Path,
    timeout: float,
    stop: threading.Event | None = None,
    variables: Mapping[str, str] = os.environ,
) -> Run:
    """The outcome goes by exit status alone, and `tree` is left for the caller to fill."""
    marker = os.urandom(8).hex()
    environment = {**variables, "CI": "1", _MARKER: marker}
    started = time.monotonic()
    with contextlib.ExitStack() as cleanup:
        lifeline = os.pipe()
        for end in lifeline:
            cleanup.callback(os.close, end)
        output = cleanup.enter_context(contextlib.closing(_Log(log)))
        process = subprocess.Popen(
            ["bash", "-c", _SHELL, command, str(lifeline[0])],
            cwd=root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=lifeline[:1],
            start_new_session=True,
        )
        with process:
            try:
                finished = _follow(process, output, started + timeout, stop or threading.Event())
            finally:
                _end_all(process, marker)
    status = process.returncode
    return Run(
        command=command,
        tree="",
        outcome="timed-out" if not finished else "missing" if status == 127 else "failed" if status else "passed",
        exit=status,
        seconds=round(time.monotonic() - started, 2),
        ended=time.time(),
        log=os.path.relpath(log, root),
    )


def log_end(log: Path, size: int) -> str:
    """Without colour codes."""
    if not log.is_file():
        return ""
    with log.open("rb") as file:
        file.seek(max(os.fstat(file.fileno()).st_size - size, 0))
        return re.sub(r"\x1b\[[\d;]*m", "", file.read().decode(errors="replace"))


def _follow(process: "subprocess.Popen[bytes]", log: "_Log", deadline: float, stop: threading.Event) -> bool:
    """Waits for the shell and not for its pipe, which a background child may hold open."""
    assert process.stdout
    pipe = process.stdout.fileno()
    while time.monotonic() < deadline and not stop.is_set():
        exited = process.poll() is not None
        readable = select.select([pipe], [], [], 0 if exited else 0.05)[0]
        chunk = os.read(pipe, 1 << 20) if readable else b""
        log.write(chunk)
        if exited:
            return True
        if readable and not chunk:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
    return False


def _end_all(process: "subprocess.Popen[bytes]", marker: str) -> None:
    if process.poll() is None:
        import psutil

        # A child that started a session of its own is outside the group, but still carries the marker.
        for other in psutil.process_iter(["environ"]):
            if (other.info["environ"] or {}).get(_MARKER) == marker:
                with contextlib.suppress(psutil.Error):
                    other.kill()
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


class _Log:
    """Masks secrets before they reach the disk, and keeps only the start and the end of a flood."""

    def __init__(self, path: Path) -> None:
        self._file = open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb")  # noqa: SIM115
        self._secrets = [os.fsencode(secret) for secret in secrets(os.environ)]
        self._held = bytearray()

    def write(self, chunk: bytes) -> None:
        self._held += chunk
        if self._file.tell() < LOG_HEAD:
            masked = self._masked()
            # What could be the start of a secret waits for the next chunk.
            safe = max(len(masked) - len(self._secrets[0]), 0) if self._secrets else len(masked)
            self._file.write(masked[:safe])
            self._held = masked[safe:]
        elif len(self._held) > 2 * LOG_TAIL:
            self._cut()

    def close(self) -> None:
        with self._file:
            if len(self._held) > LOG_TAIL:
                self._cut()
            self._file.write(self._masked())

    def _cut(self) -> None:
        start = self._held.find(b"\n", -LOG_TAIL)
        self._held = bytearray(b"\n[output cut here]") + self._held[start if start >= 0 else -LOG_TAIL :]

    def _masked(self) -> bytearray:
        masked = self._held
        for secret in self._secrets:
            masked = masked.replace(secret, MASK.encode())
        return masked
