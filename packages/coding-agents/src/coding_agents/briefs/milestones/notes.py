"""The note that `finalize` leaves in a plan: how it is written, and how it is found again."""

import re
from typing import NamedTuple

from control_plane_schema.documents.text import markdown

_NOTE = re.compile(
    r"^<!-- coding-agents milestone (?P<id>.{1,80}): (?P<state>done|blocked) --> *"
    r"(?:\n(?:>.*| *)$)*+(?:\n<!-- /coding-agents --> *$)?",
    re.MULTILINE,
)


class Note(NamedTuple):
    milestone: str
    state: str
    line: int
    end: int


def find_notes(lines: list[str]) -> list[Note]:
    notes, text = [], "\n".join(lines)
    for found in _NOTE.finditer(text):
        line = text.count("\n", 0, found.start())
        notes.append(Note(found["id"], found["state"], line, line + found[0].count("\n") + 1))
    return notes


def write_note(milestone: str, state: str, facts: list[tuple[str, str]]) -> list[str]:
    return [
        f"<!-- coding-agents milestone {milestone}: {state} -->",
        f"> **Milestone {markdown(milestone)}: {state}**",
        *(f"> - {name}: {markdown(value)}" for name, value in facts),
        "<!-- /coding-agents -->",
    ]
