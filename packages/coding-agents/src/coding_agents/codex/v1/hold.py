"""`codex-v1 hold`: V1 for programs that take no flags, for as long as this command runs."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coding_agents.codex import catalog, toml_file
from coding_agents.codex.binary import Codex
from coding_agents.codex.runtime import V2_SWITCH
from coding_agents.codex.settings import PROJECT_CONFIG
from coding_agents.codex.v1 import folders
from coding_agents.codex.v1.catalog import write_v1_catalog
from coding_agents.codex.v1.patch import ConfigPatch
from coding_agents.codex.v1.traces import CATALOG_KEY, hold_was_cut_short
from control_plane_schema import posix
from control_plane_schema.documents.reply import Refusal, refusal


def hold(codex: Codex) -> None:
    patch = ConfigPatch()
    # Asked from a folder with no project in it, Codex answers for the user's own settings.
    codex = Codex(codex.program, folders.private_folder())
    with _sole_holder():
        _recover(patch)
        posix.hold_ending_signals()
        try:
            write_v1_catalog(codex, patch.catalog, [])
            patch.apply()
            _confirm(codex)
            _announce(patch)
            posix.wait_for_ending_signal()
        finally:
            patch.restore()
    say(f"Restored {patch.config}. Restart the desktop app to leave V1.")


def restore(keep_edits: bool) -> None:
    patch = ConfigPatch()
    with _sole_holder():
        if patch.restore(keep_edits):
            say(f"Restored {patch.config}.")
        else:
            say(f"{patch.config} holds no change of ours.")


def recover_after_crash() -> None:
    if hold_was_cut_short():
        with suppress(BlockingIOError), folders.locked(folders.private_folder()):
            _recover(ConfigPatch())


def say(text: str) -> None:
    with suppress(OSError):  # The terminal may be gone by now.
        print(text, flush=True)


def _recover(patch: ConfigPatch) -> None:
    if patch.restore():
        print(f"codex-v1: restored {patch.config} after a hold that was cut short.", file=sys.stderr)


@contextmanager
def _sole_holder() -> Iterator[None]:
    try:
        lock = folders.lock(folders.private_folder())
    except BlockingIOError:
        raise refusal("hold-running", "Another `codex-v1 hold` is running.", "Use it, or end it with Ctrl-C.") from None
    try:
        yield
    finally:
        os.close(lock)


def _confirm(codex: Codex) -> None:
    still_v2 = any(model.runtime == "v2" for model in catalog.load(codex).models.values())
    if still_v2 or _is_v2_switched_on(codex):
        message = "A setting that outranks config.toml keeps Codex on V2."
        raise refusal("hold-outranked", message, "Ask whoever manages Codex on this machine.")


def _is_v2_switched_on(codex: Codex) -> bool:
    for line in codex.output("features", "list").splitlines():
        match line.split():
            case ["multi_agent_v2", *_, "true"]:
                return True
    return False


def _announce(patch: ConfigPatch) -> None:
    lines = [f"Holding V1 in {patch.config}: every Codex session started from now on gets V1, in the CLI too."]
    lines += [f"Except where {path} outranks it." for path in _outranking_projects(patch.config)]
    say("\n".join([*lines, "Start or restart the desktop app now. Ctrl-C here restores the file."]))


def _outranking_projects(config: Path) -> Iterator[Path]:
    for project, entry in toml_file.read(config).get("projects", {}).items():
        path = Path(project, PROJECT_CONFIG)
        with suppress(Refusal, OSError):
            settings = toml_file.read(path) if entry.get("trust_level") == "trusted" else {}
            switches = [toml_file.lookup(settings, key) for key in V2_SWITCH]
            if (CATALOG_KEY in settings or True in switches) and not path.samefile(config):
                yield path
