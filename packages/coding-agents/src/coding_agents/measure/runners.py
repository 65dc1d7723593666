"""The programs and test runners that a check starts, as its command and the scripts on disk show them."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from coding_agents.source.scripts.invocations import Invocation, invocations_of
from coding_agents.source.texts import UnreadableError
from control_plane_schema.tree.texts import text_on_disk

# With these a runner only builds or describes something, and is not meant to run a test.
_RUNS_NO_TEST = re.compile(r" (?:--help|-h|--no-run|-x test|--clearCache|--showConfig)(?: |$)|^go test.* -c(?: |$)")
# With these a runner runs no test either, yet sums up as if all had passed.
_PRETENDS = {"go": r"--?(?:test\.)?list(?:=.*)?", "mocha": "--dry-run", "rspec": "--dry-run"}
_OUTPUT_OPTION = re.compile(r"(?:--test-reporter-destination|--outputFile[\w.]*|--out|--output-log|output)[= ](\S+)")


def invocations_in(root: Path, command: str) -> list[Invocation]:
    """Empty where a script cannot be read."""
    try:
        return invocations_of(command, partial(text_on_disk, root))
    except (UnreadableError, RecursionError):
        return []


def runners_in(root: Path, command: str) -> list[Invocation]:
    """The calls of known test runners that are sure to be reached, and meant to run tests."""
    runners = []
    for call in invocations_in(root, command):
        if call.runner and not call.place.is_conditional and not _RUNS_NO_TEST.search(" ".join(call.words)):
            runners.append(call)
    return runners


def only_lists_tests(root: Path, command: str) -> bool:
    runners = [call for call in invocations_in(root, command) if call.runner]
    return bool(runners) and all(map(_pretends, runners))


def _pretends(call: Invocation) -> bool:
    return call.runner in _PRETENDS and any(re.fullmatch(_PRETENDS[call.runner], word) for word in call.words)


def text_behind(root: Path, command: str) -> str:
    """The command, and the whole of each file that it takes a script from."""
    texts = [command]

    def read_and_note(path: str) -> str | None:
        text = text_on_disk(root, path)
        texts.append(text or "")
        return text

    with suppress(UnreadableError, RecursionError):
        invocations_of(command, read_and_note)
    return "\n".join(texts)


def files_named_by(root: Path, runners: list[Invocation]) -> list[Path]:
    """Where the shell or an option sends their output."""
    files = []
    for call in runners:
        for name in (*call.place.outputs, *_OUTPUT_OPTION.findall(" ".join(call.words))):
            files.append(root / call.folder / os.path.expandvars(name))
    return list(dict.fromkeys(files))
