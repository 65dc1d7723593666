"""Runs one command: in the foreground, with a time-out, and leaving no process behind."""

import contextlib
import math
import os
import re
import select
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Literal

from control_plane_schema.documents.contract import Run
from control_plane_schema.secrets.known import known_secrets
from control_plane_schema.secrets.masking import Secrets, settled_length

# Cut (bytes): The start of a check's log. Counts cover what is kept, and a cut log allows no waiver by name.
# Cut (bytes): The end of a check's log. What lies between the two is dropped.
LOG_HEAD, LOG_TAIL = 12 << 20, 4 << 20


def execute(
    command: str,
    root: Path,
    log: Path,
    timeout: float,
    stop: threading.Event | None = None,
    variables: Mapping[str, str] = os.environ,
) -> Run:
    """The outcome goes by exit status alone, and `tree` is left for the caller to fill."""
    warden = [sys.executable, "-I", "-S", "-c", _warden_source(), _as_script(command), *filter(None, sys.path)]
    environment = {**variables, "CI": "1", **_naming_go_tests(command, root, variables)}
    started_at, started = time.time(), time.monotonic()
    with contextlib.closing(_Log(log, known_secrets(root))) as output:
        process = subprocess.Popen(
            warden,
            cwd=root,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        with process:  # Leaving closes the warden's input, and waits until it has ended every process.
            finished = _follow(process, output, started + timeout, stop or threading.Event())
    seconds = math.floor((time.monotonic() - started) * 100) / 100
    from control_plane_schema.run.idle import cannot_fail  # Slow to import.

    return Run(
        command=command,
        tree="",
        outcome=_outcome(process.returncode) if finished else "timed-out",
        exit=process.returncode,
        seconds=seconds,
        ended=started_at + seconds,
        log=os.path.relpath(log, root),
        cannot_fail=process.returncode == 0 and cannot_fail(command),
    )


def _warden_source() -> str:
    """Not its path: an update may delete the plugin's folder between two checks."""
    return (resources.files(__package__) / "warden.py").read_text("utf-8")


def _as_script(command: str) -> str:
    if not re.search(r"[\n;]|(?<![&>])&(?![&>])|\bwait\b|sh\s+-", command):
        return command
    from control_plane_schema.run.strict import failing_with_any_line  # Only this needs the parser.

    return failing_with_any_line(command)


def _naming_go_tests(command: str, root: Path, variables: Mapping[str, str]) -> dict[str, str]:
    """Unless it is verbose, `go test` prints the same for a package whose tests passed and one that skipped them."""
    if not re.search(r"\bgo test\b", command) and not any((root / name).exists() for name in ("go.mod", "go.work")):
        return {}
    return verbose_go(variables)


def verbose_go(variables: Mapping[str, str]) -> dict[str, str]:
    try:  # The variable would hide the flags that `go env -w` has stored.
        asked = subprocess.run(["go", "env", "GOFLAGS"], cwd="/", env=variables, capture_output=True, check=True)
        flags = os.fsdecode(asked.stdout).strip()
    except (OSError, subprocess.CalledProcessError):
        flags = variables.get("GOFLAGS", "")
    return {"GOFLAGS": f"-test.v {flags}".strip()}


def _outcome(status: int) -> Literal["passed", "failed", "missing"]:
    if status == 0:
        return "passed"
    return "missing" if status == 127 else "failed"


def log_end(log: Path, size: int) -> str:
    """Without colour codes."""
    if not log.is_file():
        return ""
    with log.open("rb") as file:
        file.seek(max(os.fstat(file.fileno()).st_size - size, 0))
        uncoloured = bytearray()
        while lines := file.readlines(1 << 16):  # In pieces, which takes far less memory.
            uncoloured += re.sub(rb"\x1b\[[\d;]*m", b"", b"".join(lines))
    return uncoloured.decode(errors="replace")


def _follow(process: "subprocess.Popen[bytes]", log: "_Log", deadline: float, stop: threading.Event) -> bool:
    """Waits for the warden and not for its pipe, which a process that cannot be ended may hold open."""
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


class _Log:
    """Masks secrets before they reach the disk, and keeps only the start and the end of a flood."""

    def __init__(self, path: Path, secrets: Secrets) -> None:
        self._file = open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb")  # noqa: SIM115
        self._secrets = secrets
        self._held = bytearray()

    def write(self, chunk: bytes) -> None:
        self._held += chunk
        if self._file.tell() < LOG_HEAD:
            settled = settled_length(self._held)
            self._file.write(self._secrets.mask_bytes(self._held[:settled]))
            del self._held[:settled]
        elif len(self._held) > 2 * LOG_TAIL:
            self._cut()

    def close(self) -> None:
        with self._file:
            if len(self._held) > LOG_TAIL:
                self._cut()
            self._file.write(self._secrets.mask_bytes(self._held))

    def _cut(self) -> None:
        start = self._held.find(b"\n", -LOG_TAIL)
        self._held = bytearray(b"\n[output cut here]") + self._held[start if start >= 0 else -LOG_TAIL :]
