"""Which checks may run in the copy, going by the programs that they start."""

import re
from functools import partial
from posixpath import basename

from coding_agents.proof.patch import Patch
from coding_agents.source.scripts.invocations import invocations_of
from coding_agents.source.scripts.programs import runner_call
from coding_agents.source.texts import Read, UnreadableError, both_sides
from control_plane_schema.tree.texts import text_on_disk

_INSTALLS = re.compile(
    r"(?:pip[\d.]*|uv pip|poetry|pdm|pipenv|conda|bundle|composer) install\b|(?:uv|uv pip|pdm|poetry|pipenv) sync\b"
    r"|(?:npm|pnpm|yarn|bun) (?:ci|i|install)(?: |$)|yarn$|maturin develop\b|python[\d.]* setup.py (?:develop|install)"
)
_SCRIPT_OF_TESTS = re.compile(r"(?:^|[_.-]|run)tests?(?:[_-]\w+)?\.\w+$")
_INTERPRETER = re.compile(r"python[\d.]*|node|tsx|ruby|perl|php")


def installs_packages(command: str, patch: Patch) -> bool:
    """Run in the copy, such a check would change what is installed for the work tree."""
    read_old, read_new = _readers(patch)
    programs = _programs(command, read_old) + _programs(command, read_new)
    return any(_INSTALLS.match(" ".join(words)) for words in programs)


def started_tests_at_baseline(command: str, patch: Patch) -> bool:
    read_old, _ = _readers(patch)
    return any(map(_starts_tests, _programs(command, read_old)))


def _starts_tests(words: tuple[str, ...]) -> bool:
    script = words[0]
    if len(words) > 1 and _INTERPRETER.fullmatch(script):
        script = words[1]
    return runner_call(words) is not None or bool(_SCRIPT_OF_TESTS.search(basename(script)))


def _readers(patch: Patch) -> tuple[Read, Read]:
    texts = {path: (patch.old_text(path), patch.new_text(path)) for path in patch.entries}
    return both_sides(texts, partial(text_on_disk, patch.root))


def _programs(command: str, read: Read) -> list[tuple[str, ...]]:
    """The words of each program that the check starts, also through scripts."""
    try:
        invocations = invocations_of(command, read)
    except UnreadableError:
        return []
    return [(basename(each.words[0]), *each.words[1:]) for each in invocations if each.words]
