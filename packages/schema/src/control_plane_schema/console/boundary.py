"""The one error boundary around a command, and showing its reply."""

import errno
import os
import signal
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NoReturn

from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.reply import Refusal, Reply, refusal

# Codex hands a running command back to the model after 10 s, and kills it when the session ends.
_SILENT_SECONDS = 7
_STILL_RUNNING = b"Still running. Keep polling this command until it exits; ending your turn may kill it.\n"


def answer(command: Callable[[], Reply]) -> Reply:
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.default_int_handler)
    if "CODEX_THREAD_ID" in os.environ:
        signal.signal(signal.SIGALRM, lambda *_: os.write(2, _STILL_RUNNING))
        signal.alarm(_SILENT_SECONDS)
    try:
        return command()
    except Refusal as error:
        refused = error
    except KeyboardInterrupt:
        refused = refusal("interrupted", "Stopped; all earlier records are kept", "Run it again", status=130)
    except OSError as error:
        refused = _cannot_work(error)
    finally:
        signal.alarm(0)
    return Reply(lines=refused.lines, gaps=refused.gaps, status=refused.status, data=refused.data)


def show(reply: Reply, as_json: bool) -> NoReturn:
    if as_json or reply.verbatim or not sys.stdout.isatty():
        sys.stdout.buffer.write((reply.as_json() if as_json else reply.as_text()).encode() + b"\n")
        sys.stdout.flush()
    else:
        from rich.console import Console

        from control_plane_schema.console.terminal import render

        Console(highlight=False).print(render(reply), crop=False)
    sys.exit(reply.exit_status)


def live_step(label: str) -> AbstractContextManager[Callable[[str], None] | None]:
    """On a terminal, gives a function that shows what is being done now."""
    if not _is_on_terminal():
        return nullcontext()
    from control_plane_schema.console.terminal import live_status

    return live_status(label)


def _is_on_terminal() -> bool:
    return sys.stdout.isatty() and sys.stderr.isatty()


def progress(checks: list[Check]) -> AbstractContextManager[Any]:
    """Live on a terminal; otherwise silent."""
    if not _is_on_terminal():
        return nullcontext()
    from control_plane_schema.console.terminal import live_checks

    return live_checks(checks)


def _cannot_work(error: OSError) -> Refusal:
    message = f"{error.strerror}: {error.filename}" if error.filename else str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return refusal("disk-full", message, "Free some space and run it again; earlier records are kept", status=3)
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        fix = (
            "Run it with leave to write there (in Codex: workspace-write, started at the repository's root); "
            "`status`, `audit` and `handoff` need none"
        )
        return refusal("read-only", message, fix, status=3)
    return refusal("system-error", message, "Mend that and run it again", status=3)
