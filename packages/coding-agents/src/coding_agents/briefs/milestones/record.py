"""Recording a milestone's outcome in its plan. Every other byte stays as it is."""

import re

from coding_agents.briefs import inline
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.choice import choose
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.milestones.notes import write_note
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.milestones.status import STATUS_WORDS, MilestoneState, state_of
from coding_agents.briefs.node import Node

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
_HEDGE = "(?:not|yet|partially|partly|mostly|almost|nearly) "
_STATUS = re.compile(rf"(?P<marks>[\W_]*?)(?:{_HEDGE})*(?P<words>{STATUS_WORDS.pattern})", re.IGNORECASE)
_RULE = re.compile(r"\s*(?:[-*_]\s*){3,}|\s*")


def record_milestone(
    data: bytes,
    milestone_id: str,
    *,
    done: bool,
    owner: str,
    findings: list[str],
    validation: list[str],
    blocker: str = "",
) -> bytes:
    text = data.decode(errors="surrogateescape")
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    document = BriefDocument(text)
    milestone = choose(document, find_milestones(document), milestone_id)
    lines, endings = map(list, zip(*_LINE.findall(text.removeprefix(bom)), strict=True))
    _mark(lines, milestone, done)

    facts = [("Owner", owner)]
    if blocker:
        facts.append(("Blocker", blocker))
    facts += [("Validation", result) for result in validation]
    facts += [("Finding", finding) for finding in findings] or [("Findings", "none")]
    newline = endings[0] or "\n"
    note = newline.join(write_note(milestone.id, "done" if done else "blocked", facts))

    pieces = [line + ending for line, ending in zip(lines, endings, strict=True)]
    last = _last_line(lines, milestone)
    if milestone.note:
        pieces[milestone.note.line : milestone.note.end] = [note + endings[milestone.note.end - 1]]
    elif endings[last]:
        pieces[last] += newline + note + newline
    else:
        pieces[last] += newline + newline + note
    return (bom + "".join(pieces)).encode(errors="surrogateescape")


def _mark(lines: list[str], milestone: Milestone, done: bool) -> None:
    for node in milestone.boxes():
        if done and inline.BOX.search(f"[{node.box}]"):  # An unknown word may be a tag.
            lines[node.line] = inline.BOX.sub(_ticked, lines[node.line], count=1)
    for status in milestone.statuses():
        lines[status.line] = _with_status(lines[status.line], status, done)


def _last_line(lines: list[str], milestone: Milestone) -> int:
    """The note goes before the blank lines and the rule that part a milestone from the next."""
    first = milestone.node.line
    last = min(milestone.note_line(), len(lines)) - 1
    while last > first + 1 and _RULE.fullmatch(lines[last]):
        last -= 1
    return last - 1 if last > first and not lines[last].strip() else last


def _ticked(box: re.Match[str]) -> str:
    if state_of(f"[{box['sign'] or box['mark']}]") is MilestoneState.DONE:
        return box[0]
    if box["sign"]:
        return "☑"
    ticked = "[completed]" if len(box["mark"]) > 1 else "[x]"
    return ticked + box[0].partition("]")[2]


def _with_status(line: str, status: Node, done: bool) -> str:
    cell = status.parent
    if cell and cell.kind == "cell" and cell.parent:
        cells = re.split(r"(?<!\\)\|", line)
        column = cell.parent.children.index(cell) + line.lstrip(" \t>").startswith("|")
        cells[column : column + 1] = [_restated(text, done) for text in cells[column : column + 1]]
        return "|".join(cells)
    said = STATUS_WORDS.search(line)
    start = line.rfind(status.text) if status.text in line or not said else said.start()
    return line[:start] + _restated(line[start:], done) if start >= 0 else line


def _restated(text: str, done: bool) -> str:
    """A status with its first words replaced, in the author's manner."""
    found = _STATUS.match(text)
    old = found["words"] if found else text.strip()
    if old.startswith(("[", "☐", "□", "⬜")):
        return inline.BOX.sub(_ticked, text, count=1).replace("⬜", "✅", 1) if done else text
    new = "Done" if done else "Blocked"
    if old.islower():
        new = new.lower()
    elif old.isupper():
        new = new.upper()
    if found:
        return found["marks"] + new + text[found.end() :]
    if len(old.split()) > 3:
        new += f" (was: {old})"
    return text.replace(old, new, 1) if old else f" {new} "
