"""The command line. Everything but `hold` is Codex's own, so no parser may see it."""

import argparse
import os
import signal
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import FrameType

from coding_agents.codex.codex import INSTALL_CODEX, Codex
from coding_agents.codex.v1 import hold, store
from coding_agents.codex.v1.launch import launch
from coding_agents.codex.v1.patch import Patch
from coding_agents.codex.v1_state import config_names_hold_catalog, hold_was_cut_short
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.text import printable

HELP = """\
codex-v1 [CODEX ARGUMENTS]   Run Codex on the V1 subagent runtime; config.toml is untouched.
codex-v1 hold                Keep V1 in config.toml until Ctrl-C, for the desktop app.
"""


def main() -> None:
    for number in hold.ENDING:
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
    parser = argparse.ArgumentParser("codex-v1 hold", description="Keep V1 in config.toml until Ctrl-C.")
    parser.add_argument("--restore", action="store_true", help="only undo a hold that was cut short")
    parser.add_argument("--keep-edits", action="store_true", help="restore; in a conflict, the file's value stays")
    return parser


def _codex() -> Codex:
    if codex := Codex.find(Path.cwd()):
        return codex
    raise refusal("codex-missing", "There is no `codex` on PATH.", INSTALL_CODEX, status=3)


def _unwind(number: int, _frame: FrameType | None) -> None:
    sys.exit(128 + number)


def _report(error: Refusal | OSError) -> int:
    patch = Patch()
    patched = os.path.exists(patch.record) or config_names_hold_catalog()
    if isinstance(error, OSError):
        error = refusal("no-access", f"{error}.", "Make sure that you can read and write there.", status=3)
    gap = error.gaps[0]
    recovery = f"are in {patch.folder}" if os.path.isdir(patch.folder) else "are gone"
    state = f"not restored; the recovery files {recovery}" if patched else "holds no change of ours"
    step = gap.fix
    if gap.code == "hold-running" or (patched and not hold_was_cut_short()):
        state = "patched by a running hold, which restores it when it ends"
    elif patched and gap.code != "hold-conflict":
        step += " Then run `codex-v1 hold --restore`."
    text = printable(f"codex-v1: {gap.message}\n{patch.config}: {state}.\nNext: {step}") + "\n"
    with suppress(OSError), (store.folder() / "failures.log").open("a", errors="backslashreplace") as log:
        log.write(f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z}\n{text}\n")
        text += f"Logged in {log.name}\n"
    with suppress(OSError):
        sys.stderr.write(text)
    return error.status
