"""Recording a milestone's outcome in its plan. Every other byte stays as it is."""

import re

from coding_agents.briefs import inline, plan, plan_notes, status
from coding_agents.briefs.blocks import Block
from coding_agents.briefs.outline import read_blocks
from coding_agents.briefs.plan_outline import plan_outline
from coding_agents.briefs.stage import Stage, match
from control_plane_schema.documents.reply import refusal

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
_CELL = re.compile(r"(?:\\.|[^|\\])*+\\?")
_HEDGE = "(?:not|yet|partially|partly|mostly|almost|nearly) "
_STATUS = re.compile(
    rf"(?P<marks>[\W_]*?)(?:{_HEDGE})*(?P<words>{status.STATUS_WORDS.pattern})",
    re.IGNORECASE,
)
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
    root = plan_outline(read_blocks(text), text)
    stages = plan.find_stages(root, text) or [plan.whole_plan(root, text)]
    stage = match(stages, milestone_id) or match(plan.single_tasks(root, text), milestone_id)
    if not stage:
        message = f"The plan no longer has a milestone {milestone_id}."
        raise refusal("unknown-milestone", message, "Put it back in the plan.", subject=milestone_id)

    pairs = _LINE.findall(text.removeprefix(bom))
    lines, endings = [line for line, _ in pairs], [ending for _, ending in pairs]
    _mark(lines, stage, done)
    facts = [("Owner", owner), *([("Blocker", blocker)] if blocker else [])]
    facts += [("Validation", result) for result in validation]
    facts += [("Finding", finding) for finding in findings] or [("Findings", "none")]
    note = plan_notes.write(stage.id, "done" if done else "blocked", facts)

    newline = endings[0] or "\n"
    pieces = [line + ending for line, ending in zip(lines, endings, strict=True)]
    if old := stage.note:
        pieces[old.line : old.end] = [newline.join(note) + endings[old.end - 1]]
    else:
        last = _last_line(lines, stage)
        pieces[last] += newline.join(["", *note]) + newline if endings[last] else newline.join(["", "", *note])
    return (bom + "".join(pieces)).encode(errors="surrogateescape")


def _last_line(lines: list[str], stage: Stage) -> int:
    """The note goes before the blank lines and the rule that part a milestone from the next."""
    last = min(stage.note_line, len(lines)) - 1
    while last > stage.body.line + 1 and _RULE.fullmatch(lines[last]):
        last -= 1
    return last - 1 if last > stage.body.line and not lines[last].strip() else last


def _mark(lines: list[str], stage: Stage, done: bool) -> None:
    if done:
        boxed = [block.line for block in (*stage.boxes(), *stage.marks) if block.box is not None]
        for number in boxed + ([stage.body.line] if stage.body.box is not None else []):
            lines[number] = inline.BOX.sub(_ticked, lines[number], count=1)
    for block in stage.status_lines():
        line = lines[block.line]
        if (start := line.rfind(block.text)) >= 0:
            lines[block.line] = line[:start] + _restated(line[start:], done)
        else:
            found = status.STATUS_WORDS.search(line)
            lines[block.line] = line[: found.start()] + _restated(line[found.start() :], done) if found else line
    rows = [(row, status.row_status(row.cells) or "") for row in stage.task_rows()]
    unfinished = [row for row, said in rows if done and status.state_of(said) is not status.State.DONE]
    for row in stage.marks + unfinished:
        lines[row.line] = _restated_row(lines[row.line], row, done)
    title = lines[stage.body.line]
    if stage.body.title and stage.body.box is None and (found := status.IN_TITLE.search(title.rstrip(" \t*"))):
        start, end = found.span("words")
        lines[stage.body.line] = title[:start] + _restated(found["words"], done) + title[end:]


def _ticked(box: re.Match[str]) -> str:
    if status.state_of(f"[{box['sign'] or box['mark']}]") is status.State.DONE:
        return box[0]
    if box["sign"]:
        return "✅" if box["sign"] == "⬜" else "☑"
    return ("[completed]" if len(box["mark"]) > 1 else "[x]") + box[0].partition("]")[2]


def _restated(text: str, done: bool) -> str:
    """A status with its first words replaced, in the author's manner."""
    found = _STATUS.match(text)
    old = found["words"] if found else text.strip()
    if old.startswith("[") or old in ("☐", "□", "⬜"):
        return inline.BOX.sub(_ticked, text, count=1) if done else text
    new = "Done" if done else "Blocked"
    new = new.lower() if old.islower() else new.upper() if old.isupper() else new
    if found:
        return found["marks"] + new + text[found.end() :]
    new += f" (was: {old})" if len(old.split()) > 3 else ""
    return text.replace(old, new, 1) if old else f" {new} "


def _restated_row(line: str, row: Block, done: bool) -> str:
    column = status.status_column(row.cells)
    if column is None:
        return line
    start = line.index("|") + 1 if line.lstrip(" \t>").startswith("|") else 0
    for _ in range(column):
        start += len(_CELL.findall(line, start)[0]) + 1 if start <= len(line) else 0
    if start > len(line):  # The row is short of that cell; the note says enough.
        return line
    cell = _CELL.findall(line, start)[0]
    return line[:start] + _restated(cell, done) + line[start + len(cell) :]
