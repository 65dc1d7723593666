"""The launcher's pinned wheels in a local folder, so that the real `setup` can run offline."""

import fcntl
import hashlib
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
REQUIREMENTS = CHECKOUT / "packages/launcher/requirements.txt"


def launcher_wheels():
    """Downloaded once for each set of pins and each Python."""
    pins = hashlib.sha256(REQUIREMENTS.read_bytes()).hexdigest()[:12]
    folder = CHECKOUT / ".nox/wheels" / f"{sys.implementation.cache_tag}-{pins}"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
            subprocess.run([*pip, "--requirement", REQUIREMENTS, "--dest", folder], check=True)
            (folder / "complete").touch()
    return folder


def serve_wheels_to(home):
    """Make them this user's only index."""
    settings = home / ".config/pip/pip.conf"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(f"[global]\nno-index = true\nfind-links = {launcher_wheels()}\n")
