"""What both command lines do around a command: shared options, the one error boundary, and showing the reply."""

import errno
import inspect
import os
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NoReturn

from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.reply import Refusal, Reply, refusal

TEXT_LIMIT = 20_000
# Codex hands a running command back to the model after 10 s, and kills it when the session ends.
_SILENT_SECONDS = 7
_STILL_RUNNING = b"Still running. Keep polling this command until it exits; ending your turn may kill it.\n"


def bind(command: Callable[..., Reply], common: Callable[..., Any]) -> Any:
    """A callback with the options of both functions. `common` makes the first argument of `command`."""
    own = list(inspect.signature(command).parameters.values())[1:]
    shared = list(inspect.signature(common).parameters.values())

    def callback(**options: Any) -> None:
        call = common(**{parameter.name: options.pop(parameter.name) for parameter in shared})
        show(answer(lambda: command(call, **_within_limit(options))), call.as_json)

    callback.__doc__ = command.__doc__
    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in own + shared]
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return callback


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


def progress(checks: list[Check]) -> AbstractContextManager[Any]:
    """Live on a terminal; otherwise silent."""
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        return nullcontext()
    from control_plane_schema.console.terminal import live_checks

    return live_checks(checks)


def id_list(values: Iterable[str] | None) -> list[str]:
    """Lists of ids take commas or a repeated flag."""
    return list(dict.fromkeys(word for value in values or () for word in value.replace(",", " ").split()))


def stated(text: str, flag: str) -> str:
    if not text.strip():
        raise refusal("usage", "must not be empty", "Run it again with a few words there", flag, status=2)
    return text.strip()


def _within_limit(options: dict[str, Any]) -> dict[str, Any]:
    texts = [text for value in options.values() for text in (value if isinstance(value, list) else [value])]
    if any(isinstance(text, str) and len(text) > TEXT_LIMIT for text in texts):
        raise refusal("too-large", f"A text is over {TEXT_LIMIT:,} characters", "Put it in a file, and name the file")
    return options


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


def refuse_usage(message: str, program: str) -> NoReturn:
    """With --json, even a usage error is one object."""
    show(Reply(gaps=refusal("usage", message, f"{program} --help").gaps, status=2), as_json=True)


def verb_first(arguments: list[str]) -> list[str]:
    """Lets the shared options stand before the verb, as `git -C DIR status` has taught people."""
    position = 0
    while position < len(arguments) and arguments[position] in ("--json", "-C", "--as", "--task"):
        position += 1 if arguments[position] == "--json" else 2
    return arguments[position : position + 1] + arguments[:position] + arguments[position + 1 :]
