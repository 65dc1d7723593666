"""Recording a milestone's outcome in its plan. Every other byte stays as it is."""

import re
from collections.abc import Sequence

from coding_agents.briefs import inline
from coding_agents.briefs.document import read_document
from coding_agents.briefs.milestones.choice import choose
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.milestones.notes import write_note
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.milestones.titles import BLOCKED, DONE, STATE_WORDS, WAS, state_of
from coding_agents.briefs.node import Node
from control_plane_schema.documents.reply import refusal

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SIGNS = {DONE: "✅", BLOCKED: "⛔"}
_GOES_ON = re.compile(rf"(?!{WAS}),? [^\W\d]")  # As "Ready for review" does.
_RULE = re.compile(r"\s*(?:[-*_]\s*){3,}|\s*")


def record_milestone(
    data: bytes, milestone_id: str, state: str, facts: list[tuple[str, str]], set_aside: Sequence[str] = ()
) -> bytes:
    """`state` is "done" or "blocked", and `facts` are the names and values for the note.

    Boxes that the caller pointed at with `set_aside` stay open: nobody did or judged that work.
    """
    text = data.decode(errors="surrogateescape")
    milestone = _milestone_in(text, milestone_id)
    lines = _LINE.findall(text)
    boxes = {node.line for node in milestone.boxes()}
    left_open = boxes & read_document(text).lines_set_aside(set_aside)
    if state == DONE:
        for number in boxes - left_open:
            lines[number] = inline.BOX.sub(_ticked, lines[number], count=1)
    for status in milestone.statuses():
        lines[status.line] = _with_status(lines[status.line], status, state)
    _put_note(lines, milestone, write_note(milestone.id, state, facts))
    recorded = "".join(lines)
    if _milestone_in(recorded, milestone_id).state() != state and not left_open:
        raise refusal("brief-unreadable", f"It would not read as {state} afterwards.", "Mark it by hand.")
    return recorded.encode(errors="surrogateescape")


def is_finished(data: bytes) -> bool:
    document = read_document(data.decode(errors="surrogateescape"))
    return all(milestone.state() == DONE for milestone in find_milestones(document))


def _milestone_in(text: str, own: str) -> Milestone:
    document = read_document(text)
    return choose(document, find_milestones(document), own)


def _put_note(lines: list[str], milestone: Milestone, note: list[str]) -> None:
    """In place of the last one, or before the blank lines and the rule that part a milestone from the next."""
    newline = lines[0].removeprefix(lines[0].rstrip("\r\n")) or "\n"
    text = newline.join(note) + newline
    if milestone.note:
        lines[milestone.note.line : milestone.note.end] = [text]
        return
    last = min(max(milestone.node.end, milestone.node.outer.stop), len(lines)) - 1
    while last > milestone.node.line + 1 and _RULE.fullmatch(lines[last]) and _RULE.fullmatch(lines[last - 1]):
        last -= 1
    if not lines[last].strip():
        last -= 1
    elif not lines[last].endswith(("\r", "\n")):
        lines[last] += newline
    lines.insert(last + 1, newline + text)


def _ticked(box: re.Match[str]) -> str:
    if state_of(box[0]) == DONE:
        return box[0]
    return "[completed]" if len(box[1]) > 1 else "[x]"


def _with_status(line: str, status: Node, state: str) -> str:
    """In a row, only the status's own cell changes."""
    cell = status.parent
    if not (cell and cell.kind == "cell" and cell.parent):
        return _restated(line, status.text, state)
    cells = re.split(r"(?<!\\)\|", line.rstrip())
    column = cell.parent.children.index(cell) + line.lstrip("\ufeff \t>").startswith("|")
    cells[column : column + 1] = [_restated(text, status.text, state) for text in cells[column : column + 1]]
    return "|".join(cells) + line.removeprefix(line.rstrip())


def _restated(text: str, status: str, state: str) -> str:
    """The text with the first words of its status replaced. If those are not known, they stay behind the new one."""
    status = status.strip("_*`")
    new = state if status.islower() else state.title()
    if not status:
        return f" {new} "
    if inline.BOX.match(status):
        return inline.BOX.sub(_ticked, text, count=1) if state == DONE else text
    start = text.rfind(status) if status in text else text.find(status.split()[0])  # Bold marks may stand within it.
    known = STATE_WORDS.match(text, start)
    if not known or (status[0].isalnum() and _GOES_ON.match(status, len(known[0]))):
        return f"{text[:start]}{new}{WAS}{text[start:]}"
    if not status[0].isalnum():  # In a title, only a sign is a status by itself.
        new = _SIGNS[state]
    return text[:start] + new + text[known.end() :]
