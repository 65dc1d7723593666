"""The calls that only POSIX has: locks, signals, process groups and owners. `run/warden.py` is POSIX as a whole.

Each entry point imports this first, so that on Windows it ends with one message.
"""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

WINDOWS = "Agentic Control Plane does not run on Windows itself. Use it and Codex inside WSL: `wsl --install`."

if sys.platform == "win32":
    print(WINDOWS, file=sys.stderr)
    sys.exit(3)
else:
    import fcntl

FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
FROM_OUTSIDE = (signal.SIGTERM, signal.SIGHUP)
ENDING = (*FROM_KEYBOARD, *FROM_OUTSIDE)
FORWARDED = (*ENDING, signal.SIGUSR1, signal.SIGUSR2)


def lock(descriptor: int, shared: bool = False, wait: bool = True) -> None:
    """Locks a file or folder until the descriptor is closed. Raises BlockingIOError where it may not wait."""
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    fcntl.flock(descriptor, mode if wait else mode | fcntl.LOCK_NB)


def open_folder(folder: Path) -> int:
    """A descriptor for a real folder: a link is refused."""
    return os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)


def user_id() -> int:
    return os.getuid()


def set_alarm(seconds: int, action: Callable[[], object]) -> None:
    signal.signal(signal.SIGALRM, lambda *_: action())
    signal.alarm(seconds)


def cancel_alarm() -> None:
    signal.alarm(0)


def hold_ending_signals() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, ENDING)


def wait_for_ending_signal() -> None:
    signal.sigwait(ENDING)


def end_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that has only zombies.
        os.killpg(leader, signal.SIGKILL)


def has_the_keyboard() -> bool:
    """Whether the terminal sends its signals to our process group."""
    with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
