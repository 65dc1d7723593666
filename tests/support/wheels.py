"""Wheels in local folders, so that real installs can run with no index."""

import fcntl
import hashlib
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
REQUIREMENTS = CHECKOUT / "packages/launcher/requirements.txt"


def download(key, *requirements):
    """A folder with these wheels, fetched once for each key and Python."""
    folder = CHECKOUT / ".nox/wheels" / f"{sys.implementation.cache_tag}-{key}"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:", "--dest", folder]
            subprocess.run([*pip, *requirements], check=True)
            (folder / "complete").touch()
    return folder


def launcher_wheels():
    return download(hashlib.sha256(REQUIREMENTS.read_bytes()).hexdigest()[:12], "--requirement", REQUIREMENTS)


def serve_wheels_to(home):
    """Make the launcher's wheels this user's only index."""
    settings = home / ".config/pip/pip.conf"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(f"[global]\nno-index = true\nfind-links = {launcher_wheels()}\n")
