"""The command line. Everything but `hold` is Codex's own, so no parser may see it."""

import argparse
import os
import signal
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import FrameType

from coding_agents.codex.binary import INSTALL_CODEX, Codex
from coding_agents.codex.v1 import folders, hold
from coding_agents.codex.v1.launch import launch
from coding_agents.codex.v1.patch import ConfigPatch
from coding_agents.codex.v1.traces import config_names_hold_catalog, hold_was_cut_short
from control_plane_schema import posix
from control_plane_schema.documents.reply import Gap, Refusal, refusal
from control_plane_schema.documents.text import printable

HELP = """\
codex-v1 [CODEX ARGUMENTS]   Run Codex on the V1 subagent runtime; config.toml is untouched.
codex-v1 hold                Keep V1 in config.toml until Ctrl-C, for the desktop app.

One run gets a copy of Codex's catalog of models, with V1 in place of V2, and `--disable multi_agent_v2`.
The terminal, signals and exit status pass through. Failures are logged in $CODEX_HOME/codex-v1/.
"""
HOLD_HELP = """\
Keep V1 in config.toml until Ctrl-C. It sets `model_catalog_json` and `features.multi_agent_v2` for every session that
starts meanwhile, except in a trusted project that sets them itself. At the end it puts those two keys back, and leaves
other edits alone.

If one of them was edited, or the file is gone or invalid, nothing is overwritten: mend the file and use `--restore`,
or keep your values with `--keep-edits`. After a hold was killed, the next `codex-v1` restores the file. Do not delete
`$CODEX_HOME/codex-v1/hold/` while config.toml names the catalog there, since Codex cannot start without it.
"""


def main() -> None:
    for number in posix.ENDING:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _unwind)
    try:
        status = _dispatch(sys.argv[1:])
    except (Refusal, OSError) as error:
        status = _report(error)
    if status < 0:
        # End as Codex did, so that a calling shell sees the same signal.
        with suppress(OSError):  # SIGKILL has no handler to reset.
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["hold"]:
        options = _hold_parser().parse_args(arguments[1:])
        if options.restore or options.keep_edits:
            hold.restore(options.keep_edits)
        else:
            hold.recover_after_crash()
            hold.hold(_codex())
        return 0
    if arguments in (["--help"], ["-h"]):
        print(HELP, flush=True)
        if not Codex.find(Path()):
            return 0
    try:
        hold.recover_after_crash()
    except (Refusal, OSError) as error:
        _report(error)  # This run needs nothing of config.toml, so it goes on.
    return launch(_codex(), arguments)


def _hold_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("codex-v1 hold", description=HOLD_HELP)
    parser.add_argument("--restore", action="store_true", help="only undo a hold that was cut short")
    parser.add_argument("--keep-edits", action="store_true", help="restore; in a conflict, the file's value stays")
    return parser


def _codex() -> Codex:
    codex = Codex.find(Path.cwd())
    if codex is None:
        raise refusal("codex-missing", "There is no `codex` on PATH.", INSTALL_CODEX, status=3)
    return codex


def _unwind(number: int, _frame: FrameType | None) -> None:
    sys.exit(128 + number)


def _report(error: Refusal | OSError) -> int:
    """Tell and log the failure, with the state that it leaves config.toml in. Returns the exit status."""
    if isinstance(error, OSError):
        error = refusal("no-access", f"{error}.", "Make sure that you can read and write there.", status=3)
    gap = error.gaps[0]
    patch = ConfigPatch()
    state, step = _state_and_step(patch, gap)
    text = printable(f"codex-v1: {gap.message}\n{patch.config}: {state}.\nNext: {step}") + "\n"
    with suppress(OSError), (folders.private_folder() / "failures.log").open("a", errors="backslashreplace") as log:
        log.write(f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z}\n{text}\n")
        text += f"Logged in {log.name}\n"
    with suppress(OSError):
        sys.stderr.write(text)
    return error.status


def _state_and_step(patch: ConfigPatch, gap: Gap) -> tuple[str, str]:
    is_patched = os.path.exists(patch.record) or config_names_hold_catalog()
    if gap.code == "hold-running" or (is_patched and not hold_was_cut_short()):
        return "patched by a running hold, which restores it when it ends", gap.fix
    if not is_patched:
        return "holds no change of ours", gap.fix
    where = f"in {patch.folder}" if os.path.isdir(patch.folder) else "gone"
    state = f"not restored; the recovery files are {where}"
    if gap.code == "hold-conflict":
        return state, gap.fix
    return state, f"{gap.fix} Then run `codex-v1 hold --restore`."
