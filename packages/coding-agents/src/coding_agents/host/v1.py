"""The traces of `codex-v1` that `doctor` reads."""

import fcntl
import os
from pathlib import Path

from coding_agents.host.quick import codex_home


def v1_folder() -> Path:
    return codex_home() / "codex-v1"


def hold_folder() -> Path:
    return v1_folder() / "hold"


def hold_was_cut_short() -> bool:
    """Whether a hold's files are there though no hold has the lock."""
    if not os.path.isdir(hold_folder()):
        return False
    descriptor = os.open(v1_folder(), os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    finally:
        os.close(descriptor)
    return True
