"""`codex-v1 [CODEX ARGUMENTS]`: one run of Codex on V1, with config.toml untouched."""

import os
import signal
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType

from coding_agents.codex import toml_file
from coding_agents.codex.binary import Codex
from coding_agents.codex.v1 import folders
from coding_agents.codex.v1.arguments import last_value, uses, with_option
from coding_agents.codex.v1.catalog import setting_for, write_v1_catalog
from coding_agents.codex.v1.traces import CATALOG_KEY
from control_plane_schema import posix
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.reply import refusal


def launch(codex: Codex, arguments: list[str]) -> int:
    """Run Codex and return its status, which is negative if a signal ended it."""
    if last_value(arguments, "--remote"):
        fix = "Start the server with `codex-v1 app-server`, and connect with plain `codex`."
        raise refusal("remote", "With --remote, the server chooses the runtime.", fix, status=2)
    project = Path(last_value(arguments, "--cd", "-C") or ".").resolve()
    if not project.is_dir():
        project = codex.folder
    with _run_folder() as (folder, lock):
        catalog = folder / "catalog.json"
        write_v1_catalog(Codex(codex.program, project), catalog, _catalog_flags(arguments))
        arguments = with_option(arguments, setting_for(catalog), "--config", "-c")
        arguments = with_option(arguments, "multi_agent_v2", "--disable")
        return _run([codex.program, *arguments], lock)


def _catalog_flags(arguments: list[str]) -> list[str]:
    """The flags under which `debug models`, which takes no profile, lists the catalog that this run would have had."""
    settings = [use.value for use in uses(arguments, "--config", "-c") if use.value.startswith("model_")]
    profile = last_value(arguments, "--profile", "-p")
    if profile:
        named = toml_file.read(codex_home() / f"{profile}.config.toml").get(CATALOG_KEY)
        if isinstance(named, str):
            settings.insert(0, setting_for(codex_home() / os.path.expanduser(named)))
    flags = []
    for setting in settings:
        flags += ["-c", setting]
    return flags


@contextmanager
def _run_folder() -> Iterator[tuple[Path, int]]:
    """A folder for this run, locked while it is in use. The folders of killed runs are swept away first."""
    runs = folders.private_folder() / "runs"
    runs.mkdir(exist_ok=True)
    with folders.locked(runs, wait=True):
        for old in runs.iterdir():
            with suppress(OSError), folders.locked(old):
                folders.delete(old)
        folder = runs / uuid.uuid4().hex
        folder.mkdir()
        lock = folders.lock(folder)
    try:
        yield folder, lock
    finally:
        folders.delete(folder)
        os.close(lock)


def _run(command: list[str], lock: int) -> int:
    # Codex shares the lock, so that its catalog is not swept if only this process is killed.
    child = subprocess.Popen(command, pass_fds=[lock])

    def forward(number: int, _frame: FrameType | None) -> None:
        # The terminal has signalled Codex already, and a second Ctrl-C would mean something else.
        if number not in posix.FROM_KEYBOARD or not posix.has_the_keyboard():
            child.send_signal(number)

    for number in posix.FORWARDED:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, forward)
    return child.wait()
