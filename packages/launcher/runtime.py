"""Builds and clears the private folder that holds the plugins' dependencies."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from launcher import importer, posix, stubs
from launcher.places import PACKAGES, PLUGIN_OF, REQUIREMENTS, RUNTIME, copies, environment, ready_mark
from launcher.spelling import project_root

# Only what says how to reach an index. The hashes decide what is installed.
KEPT_PIP_SETTINGS = {
    *("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS", "PIP_NO_INDEX", "PIP_TRUSTED_HOST", "PIP_PROXY"),
    *("PIP_CERT", "PIP_CLIENT_CERT", "PIP_KEYRING_PROVIDER", "PIP_RETRIES", "PIP_TIMEOUT", "PIP_DEFAULT_TIMEOUT"),
    "PIP_CONFIG_FILE",
}
PIP_FLAGS = (
    *("--require-hashes", "--only-binary=:all:", "--no-deps", "--compile", "--no-user"),
    *("--no-cache-dir", "--no-input", "--disable-pip-version-check", "--quiet"),
)


class BuildError(Exception):
    """Its arguments are the cause and the way out."""


@contextmanager
def locked() -> Iterator[int]:
    """One `setup` at a time. Gives the lock's descriptor."""
    while True:
        RUNTIME.mkdir(parents=True, exist_ok=True)
        with (RUNTIME / "lock").open("a") as lock:
            posix.lock(lock.fileno())
            if os.fstat(lock.fileno()).st_nlink:  # Else `setup --remove` deleted it while we waited.
                yield lock.fileno()
                return


def build(lock: int) -> None:
    """Bring the folder up to date. Interrupted at any point, it leaves nothing that counts as ready."""
    target = environment()
    if not ready_mark(target).exists():
        shutil.rmtree(target, ignore_errors=True)
        try:
            install_dependencies(target, lock)
        except BaseException:
            shutil.rmtree(target, ignore_errors=True)
            raise
    in_use = [PACKAGES, *copies()]
    importer.refresh_bytecode(target, [copy for copy in in_use if environment(copy) == target])
    pin_python()
    for program in PLUGIN_OF:
        stubs.write(RUNTIME / program)
    ready_mark(target).touch()
    for unused in environments() - set(map(environment, in_use)):
        clear(unused)


def environments() -> set[Path]:
    return set(RUNTIME.glob("env-*-" + "[0-9a-f]" * 16))


def remove(*marks: Path) -> None:
    """Only what `setup` wrote: the folder has the repository's name, so it may be the user's clone as well."""
    for folder in environments():
        if not clear(folder):
            raise BuildError("A command of these plugins is still running.", "Run this again when it has ended.")
    for mark in marks:
        mark.unlink(missing_ok=True)
    for name in (*PLUGIN_OF, "python", "lock"):
        (RUNTIME / name).unlink(missing_ok=True)
    with suppress(OSError):
        RUNTIME.rmdir()


def install_dependencies(target: Path, lock: int) -> None:
    scratch = target / "scratch"  # In place of the temporary folder, which the sandbox can write.
    scratch.mkdir(parents=True)
    settings = pip_environment() | {"TMPDIR": str(scratch), "PIP_REQUIRE_VIRTUALENV": "0"}

    def python(*arguments: str | Path, executable: str | Path = sys.executable) -> subprocess.CompletedProcess[str]:
        # The child shares the lock, so if we are killed, the next `setup` waits until it has stopped writing.
        return subprocess.run(
            [executable, "-I", *arguments],
            cwd=scratch,
            env=settings,
            pass_fds=[lock],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )

    with_pip: str | Path = sys.executable
    if python("-c", "import pip").returncode:
        with_pip = scratch / "venv/bin/python"
        if python("-m", "venv", scratch / "venv").returncode:
            raise BuildError(
                f"{sys.executable} has neither pip nor venv.",
                "Install one of them (on Debian and Ubuntu: sudo apt install python3-venv), then run this again.",
            )
    places = (f"--requirement={PACKAGES / REQUIREMENTS}", f"--target={target / 'site-packages'}")
    pip = python("-m", "pip", "install", *PIP_FLAGS, *places, executable=with_pip)
    if pip.returncode:
        raise BuildError(
            "pip could not install the dependencies:\n" + "\n".join(pip.stderr.strip().splitlines()[-8:]),
            "Check the network and pip's own settings (`python3 -m pip config list`), then run this again.",
        )
    shutil.rmtree(scratch)


def pip_environment() -> dict[str, str]:
    """The user's settings, less those through which a project could choose what pip runs or where it writes."""
    kept = {}
    for name, value in os.environ.items():
        if name in KEPT_PIP_SETTINGS or not name.startswith("PIP_"):
            kept[name] = value
    # pip runs what it finds on PATH, such as `rustc --version` for its user agent.
    for name in ("PATH", "PIP_CONFIG_FILE", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS"):
        paths = kept.pop(name, "").split(os.pathsep)
        outside = [path for path in paths if is_outside_project(Path(path))]
        if outside:
            kept[name] = os.pathsep.join(outside)
    return kept


def is_outside_project(path: Path) -> bool:
    project = project_root(Path.cwd())
    if not path.is_absolute():
        return False
    if Path.home().resolve().is_relative_to(project):  # The home folder is no project.
        return True
    return not path.resolve().is_relative_to(project)


def pin_python() -> None:
    """Later calls and hooks use this interpreter, whatever a project puts first on PATH."""
    link, partial = RUNTIME / "python", RUNTIME / "python.partial"
    executable = Path(sys.executable)
    if executable.parent.resolve() == RUNTIME:
        return
    in_venv = (executable.parents[1] / "pyvenv.cfg").exists()
    partial.unlink(missing_ok=True)
    partial.symlink_to(executable.resolve() if in_venv else executable)
    partial.replace(link)


def clear(folder: Path) -> bool:
    """Delete an environment, unless a command is running from it."""
    with suppress(FileNotFoundError), ready_mark(folder).open("r+") as mark:
        if not posix.lock(mark.fileno(), wait=False):
            return False
        ready_mark(folder).unlink()
    shutil.rmtree(folder)
    return True
