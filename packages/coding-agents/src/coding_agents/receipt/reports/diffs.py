"""The task's diff, file by file, as lines for the page."""

import codecs
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from coding_agents.measure.changes import take_snapshot
from coding_agents.measure.contents import Contents
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.tree import Changes, Tree
from control_plane_schema.journal.journal import Journal

LINES_PER_FILE, LINES_IN_ALL, LINE_WIDTH = 2_000, 30_000, 1_000
_KINDS = {"+": "added", "-": "removed", "@": "hunk"}


class FileDiff(NamedTuple):
    added: int
    removed: int
    lines: list[tuple[str, str]]  # Kind and text.
    left_out: int


def of_changes(call: Call, journal: Journal[Task], changes: Changes) -> dict[str, FileDiff]:
    """Leaves out what is binary, large, secret or not kept. A file is read from disk only if its id is the one due."""
    try:
        contents = Contents(call.store, take_snapshot(call, journal))
    except Refusal:
        contents = Contents(call.store, Tree(heads={"": ""}))
    diffs, room = {}, LINES_IN_ALL
    for path, hunks in _by_file(contents.diff(changes, renames=False)):
        lines = call.scrub(hunks.decode(errors="replace")).replace("\r\n", "\n").split("\n")[:-1]
        kinds = [_KINDS.get(line[:1], "") for line in lines]
        shown = [(kind, _cut(line)) for kind, line in zip(kinds, lines[: min(room, LINES_PER_FILE)], strict=False)]
        diffs[path] = FileDiff(kinds.count("added"), kinds.count("removed"), shown, len(lines) - len(shown))
        room -= len(shown)
    return diffs


def _by_file(patch: bytes) -> Iterator[tuple[str, bytes]]:
    for part in re.split(rb"(?m)^diff --git ", patch)[1:]:
        names, _, rest = part.partition(b"\n")
        name = names[len(names) // 2 + 1 :]  # Without renames, both halves name the same file.
        if name.startswith(b'"'):
            name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
        start = rest.find(b"\n@@ ")
        yield os.fsdecode(name[2:]), rest[start + 1 :] if start >= 0 else b""


def _cut(line: str) -> str:
    return line if len(line) <= LINE_WIDTH else f"{line[:LINE_WIDTH]}…"
