"""The note that `finalize` leaves in a plan: how it is written, and how it is found again."""

import re
from typing import NamedTuple

from coding_agents.briefs.inline import CODE
from control_plane_schema.documents.text import markdown, one_line, printable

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
        *(f"> - {name}: {_escaped(value)}" for name, value in facts),
        "<!-- /coding-agents -->",
    ]


def _escaped(text: str) -> str:
    """One line that reads as no markup, but for its code spans."""
    spans_and_words = re.finditer(rf"{CODE.pattern}[:,.]?(?!\S)|\S+", printable(one_line(text)))
    return " ".join(found[0] if found[1] else markdown(found[0]) for found in spans_and_words)
