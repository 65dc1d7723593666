"""The note that `finalize` leaves in a plan: how it is written, and how it is found again."""

import re
from dataclasses import dataclass

from control_plane_schema.documents.text import markdown

_OPEN = re.compile(r"<!-- coding-agents milestone (?P<id>.{1,80}): (?P<state>done|blocked) -->")
_CLOSE = "<!-- /coding-agents -->"


@dataclass(frozen=True)
class Note:
    milestone: str
    state: str
    line: int
    end: int


def find_notes(lines: list[str]) -> list[Note]:
    notes = []
    for start, line in enumerate(lines):
        opening = _OPEN.fullmatch(line.strip())
        if not opening:
            continue
        end = start + 1
        while end < len(lines) and (lines[end].startswith(">") or not lines[end].strip()):
            end += 1
        if end < len(lines) and lines[end].strip() == _CLOSE:
            end += 1
        notes.append(Note(opening["id"], opening["state"], start, end))
    return notes


def write_note(milestone: str, state: str, facts: list[tuple[str, str]]) -> list[str]:
    return [
        f"<!-- coding-agents milestone {milestone}: {state} -->",
        f"> **Milestone {markdown(milestone)}: {state}**",
        *(f"> - {name}: {markdown(value)}" for name, value in facts),
        _CLOSE,
    ]
