"""The one error boundary around a command, and showing its reply."""

import errno
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, NoReturn

from control_plane_schema import posix
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.fields import EXACT_FIELDS, map_texts
from control_plane_schema.documents.reply import Refusal, Reply, refusal
from control_plane_schema.documents.text import clip
from control_plane_schema.secrets.masking import Secrets

# Codex hands a running command back to the model after 10 s, and kills it when the session ends.
_SILENT_SECONDS = 7
_STILL_RUNNING = b"Still running. Keep polling until it exits, or its result may be lost.\n"


def answer(command: Callable[[], Reply]) -> Reply:
    for number in posix.FROM_OUTSIDE:
        signal.signal(number, signal.default_int_handler)
    if "CODEX_THREAD_ID" in os.environ:
        posix.set_alarm(_SILENT_SECONDS, lambda: _tell(_STILL_RUNNING))
    try:
        return command()
    except Refusal as error:
        refused = error
    except KeyboardInterrupt:
        refused = refusal("interrupted", "Stopped; all earlier records are kept", "Run it again", status=130)
    except OSError as error:
        refused = _cannot_work(error)
    except Exception as error:
        refused = _unexpected(error)
    finally:
        posix.cancel_alarm()
    return Reply(lines=refused.lines, gaps=refused.gaps, status=refused.status, data=refused.data)


def without_secrets(reply: Reply, secrets: Secrets) -> Reply:
    """For what a reply says that was never recorded, such as refused input. A document comes masked already."""
    if reply.verbatim:
        return reply
    masked: Reply = map_texts(reply, secrets.mask, EXACT_FIELDS | {"next"})
    return masked


def show(reply: Reply, as_json: bool) -> NoReturn:
    try:
        _print(reply, as_json)
    except BrokenPipeError:  # The reader has seen enough, as `head` has.
        _discard_output()
    sys.exit(reply.exit_status)


def live_step(label: str) -> AbstractContextManager[Callable[[str], None] | None]:
    """On a terminal, shows the label, and gives a function that shows what is being done now. Otherwise silent."""
    if not sys.stdout.isatty() or not sys.stderr.isatty():
        return nullcontext()
    from control_plane_schema.console.terminal import spinner

    return spinner(label)


def progress(checks: list[Check]) -> AbstractContextManager[Any]:
    return live_step("; ".join(f"{check.id} {clip(check.command, 60)}" for check in checks))


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Around the whole program: an output that is closed, full or no longer read ends it without a traceback."""
    # Opened in this order, each gets the number of the closed stream, which a file of ours would otherwise get.
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        _tell(f"Could not print the reply ({error.strerror}). What the command did is kept; see `status`.\n".encode())
        sys.exit(3)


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


def _unexpected(error: Exception) -> Refusal:
    import traceback

    cause = error.__context__
    if isinstance(cause, OSError) and cause.errno == errno.ELOOP:  # How pathlib reports a loop of links.
        return _cannot_work(cause)
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = [f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames]
    message = f"A fault of this program, at {' > '.join(places)}: {type(error).__name__}: {error}"
    return refusal("system-error", message, "Tell the user, who may report it; earlier records are kept", status=3)


def _print(reply: Reply, as_json: bool) -> None:
    if as_json or reply.verbatim or not sys.stdout.isatty():
        text = reply.as_json() if as_json else reply.as_text()
        sys.stdout.buffer.write(f"{text}\n".encode())
        sys.stdout.flush()
    else:
        from rich.console import Console

        from control_plane_schema.console.terminal import render

        Console(highlight=False).print(render(reply), crop=False)


def _tell(message: bytes) -> None:
    with suppress(OSError):
        os.write(2, message)


def _discard_output() -> None:
    """The last flush would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
