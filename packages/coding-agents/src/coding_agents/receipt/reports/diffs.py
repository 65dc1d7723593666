"""The task's diff, file by file, as lines for the page."""

import codecs
import os
import re
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from coding_agents.measure.changes import take_snapshot
from coding_agents.measure.contents import Contents
from coding_agents.receipt.reports.proof_sections import answer_to
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.receipt import StatedDoubt
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.tree import Changes, Tree
from control_plane_schema.journal.journal import Journal

# Cut: Lines of one file's diff in an HTML report.
# Cut: Lines of the whole diff in an HTML report.
# Cut (characters): One line of that diff.
LINES_PER_FILE, LINES_IN_ALL, LINE_WIDTH = 2_000, 30_000, 1_000
_HUNK = re.compile(r"@@ \S+ \+(?P<start>\d+)")
_KINDS = {"+": "added", "-": "removed", "@": "hunk"}


class FileDiff(NamedTuple):
    added: int
    removed: int
    lines: list[tuple[str, str]]  # Kind and text.
    left_out: int


def of_changes(call: Call, journal: Journal[Task], changes: Changes, doubts: list[StatedDoubt]) -> dict[str, FileDiff]:
    """Leaves out what is binary, large, secret or not kept. A file is read from disk only if its id is the one due."""
    try:
        contents = Contents(call.store, take_snapshot(call, journal))
    except Refusal:
        contents = Contents(call.store, Tree(heads={"": ""}))
    diffs, room = {}, LINES_IN_ALL
    for path, hunks in _by_file(contents.diff(changes, renames=False)):
        lines = call.scrub(hunks.decode(errors="replace")).replace("\r\n", "\n").split("\n")[:-1]
        most = min(room, LINES_PER_FILE, len(lines))
        diffs[path] = _file_diff(lines, most, [doubt for doubt in doubts if doubt.path == path])
        room -= most
    return diffs


def _file_diff(lines: list[str], most: int, doubts: list[StatedDoubt]) -> FileDiff:
    kinds, shown = [], []
    for position, line in enumerate(lines):
        kind = _KINDS.get(line[:1], "")
        kinds.append(kind)
        if position < most:
            shown.append((kind, _cut(line)))
    return FileDiff(kinds.count("added"), kinds.count("removed"), _with_doubts(shown, doubts), len(lines) - most)


def _with_doubts(lines: list[tuple[str, str]], doubts: list[StatedDoubt]) -> list[tuple[str, str]]:
    """Each doubt follows its line or, where the diff does not show that, the next one that it does show."""
    waiting = sorted(doubts, key=attrgetter("line"))
    merged, number = [], 0
    for kind, text in lines:
        merged.append((kind, text))
        hunk = _HUNK.match(text)
        if hunk:
            number = int(hunk["start"]) - 1
        elif kind != "removed":
            number += 1
            while waiting and waiting[0].line <= number:
                merged.append(_doubt_line(waiting.pop(0)))
    return [*merged, *map(_doubt_line, waiting)]


def _doubt_line(doubt: StatedDoubt) -> tuple[str, str]:
    return "doubt", f"{doubt.id} {doubt.kind}: {doubt.text} {answer_to(doubt)}"


def _by_file(patch: bytes) -> Iterator[tuple[str, bytes]]:
    for part in re.split(rb"(?m)^diff --git ", patch)[1:]:
        names, _, rest = part.partition(b"\n")
        name = names[len(names) // 2 + 1 :]  # Without renames, both halves name the same file.
        if name.startswith(b'"'):
            name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
        _header, first_mark, hunks = rest.partition(b"\n@@ ")
        _side, _, path = name.partition(b"/")
        yield os.fsdecode(path), first_mark.lstrip(b"\n") + hunks


def _cut(line: str) -> str:
    return line if len(line) <= LINE_WIDTH else f"{line[:LINE_WIDTH]}…"
