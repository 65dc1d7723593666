"""How printed commands name each program: the shortest way that runs as printed, survives an update, and that an agent
cannot point at other code before the user approves it."""

import os
import shlex
from functools import cache
from pathlib import Path

from launcher import stubs
from launcher.places import (
    CODEX_HOME,
    IN_CACHE,
    PLUGIN_OF,
    RUNTIME,
    USER_BIN,
    copies,
    in_sandbox,
    is_writable,
    own_path,
)


def spell(program: str, workspace: Path | None) -> str:
    """`workspace` is the folder that an agent works in, or None for a person at a terminal."""
    private, public = RUNTIME / program, USER_BIN / program
    if not os.path.exists(private) or (not IN_CACHE and copies(PLUGIN_OF[program])):
        return for_shell(own_path(program))
    if IN_CACHE:
        stub_that_leads_here, long_way = private.read_bytes(), private
    else:
        stub_that_leads_here, long_way = stubs.text(program, or_this_clone=True), own_path(program)
    if not stubs.holds(public, stub_that_leads_here) or is_exposed(public, workspace):
        return for_shell(long_way)
    if comes_first_on_path(public, workspace):
        return program
    return for_shell(public)


def comes_first_on_path(stub: Path, workspace: Path | None) -> bool:
    for folder in map(Path, os.get_exec_path()):
        candidate = folder / stub.name
        if not folder.is_absolute() or is_exposed(candidate, workspace):
            return False
        if os.path.exists(candidate):
            return candidate.samefile(stub)
    return False


def is_exposed(path: Path, workspace: Path | None) -> bool:
    """Whether an agent could put its own file there, when it could not simply rewrite the plugin."""
    if workspace is None:
        return False
    if in_sandbox() and is_writable(path):
        return True
    real = path.resolve()
    return not real.is_relative_to(CODEX_HOME) and any(map(real.is_relative_to, writable_roots(workspace)))


@cache
def writable_roots(workspace: Path) -> list[Path]:
    """What workspace-write opens, for a command that was approved and so cannot test it."""
    temporary = {Path(folder).resolve() for folder in ("/tmp", os.environ.get("TMPDIR") or "/tmp")}
    return [project_root(workspace), *(folder for folder in temporary if not CODEX_HOME.is_relative_to(folder))]


def project_root(folder: Path) -> Path:
    for candidate in (folder, *folder.parents):
        if os.path.exists(candidate / ".git"):
            return candidate
    return folder


def agent_workspace() -> Path | None:
    return Path.cwd() if "CODEX_THREAD_ID" in os.environ or in_sandbox() else None


def for_shell(path: Path) -> str:
    if path.is_relative_to(Path.home()):
        return "~/" + shlex.quote(str(path.relative_to(Path.home())))
    return shlex.quote(str(path))
