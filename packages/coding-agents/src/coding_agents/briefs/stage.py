"""One milestone: its id, the places in the plan that speak of it, and how it stands."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field, replace

from coding_agents.briefs import plan_notes
from coding_agents.briefs.blocks import Block, source_lines
from coding_agents.briefs.names import Role, normal
from coding_agents.briefs.outline import ASIDES, JUDGED, Section
from coding_agents.briefs.status import IN_TITLE, State, is_state, row_status, says_open, state_in_title, state_of
from coding_agents.briefs.titles import id_key, split_title

NO_WORK = (Role.TEMPLATE, Role.QUESTIONS, *ASIDES, Role.DECISIONS, Role.NON_GOALS, Role.FORBID)

_STATUS_FIELD = re.compile(r"[|·,;] ?status: ?([^|·,;]+)", re.IGNORECASE)  # "Owner: me | Status: done"


@dataclass(eq=False)
class Stage:
    """A milestone, with every place in the file that speaks of it."""

    id: str
    title: str
    body: Section
    note_line: int
    marks: list[Block] = field(default_factory=list)  # Its rows in status tables and items in progress lists.
    state: State = State.OPEN
    note: plan_notes.Note | None = None

    def work(self) -> list[Block]:
        return [block for part in self.body.walk() if part.role not in NO_WORK for block in part.blocks]

    def boxes(self) -> list[Block]:
        return [item for block in self.work() for item in block.walk() if item.box is not None]

    def task_rows(self) -> list[Block]:
        return [block for block in self.work() if row_status(block.cells) is not None]

    def status_lines(self) -> list[Block]:
        """Where words say how it stands, each cut down to those words."""
        listed = [(mark, IN_TITLE.search(mark.text)) for mark in self.marks if mark.box is None and not mark.cells]
        said = [replace(mark, text=found["words"]) for mark, found in listed if found and mark.line != self.body.line]
        return _status_lines(self.body) + said


def with_states(stages: list[Stage], text: str) -> list[Stage]:
    """Makes the ids unique too: a file may hold several plans, each with a milestone 1."""
    by_id: defaultdict[str, list[Stage]] = defaultdict(list)
    for stage in stages:
        (alike := by_id[stage.id]).append(stage)
        stage.id += f"-{len(alike)}" if alike[1:] else ""
    unique = {stage.id: stage for stage in stages}
    for note in plan_notes.find(source_lines(text)):
        # By its place, since a plan added above it takes over the plain ids.
        alike = by_id.get(note.milestone) or by_id.get(note.milestone.rpartition("-")[0], [])
        if count := bisect_right(alike, note.line, key=lambda stage: stage.body.line):
            last, named = alike[count - 1], unique.get(note.milestone)
            (named if named and named.note_line == last.note_line else last).note = note
    groups: dict[Section, bool] = {}
    for stage in stages:
        stage.state = _state(stage) or (State.DONE if _is_filed_as_done(stage.body.parent, groups) else State.OPEN)
    return stages


def match(stages: list[Stage], wanted: str) -> Stage | None:
    key, name = id_key(split_title(wanted)[0] or wanted), normal(wanted)
    exact = [stage for stage in stages if stage.id.casefold() == wanted.strip().casefold()]
    alike = [stage for stage in stages if id_key(stage.id) == key]
    titled = [stage for stage in stages if name and normal(stage.title) == name]
    return next(iter(exact + alike + titled), None)


def _status_lines(section: Section) -> list[Block]:
    lines = [block for part in section.children if part.role is Role.STATUS for block in part.blocks[:1]]
    lines += [block for block in section.blocks[:1] if block.kind == "text" and is_state(block.text)]
    fields = section.blocks[:1] + [block for part in section.children[:3] for block in part.blocks[:1]]
    found = [(block, _STATUS_FIELD.search(block.text)) for block in fields if block.kind == "text"]
    return lines + [replace(block, text=said[1].strip()) for block, said in found if said]


def _state(stage: Stage) -> State | None:
    """None where nothing of its own says."""
    noted = State(stage.note.state) if stage.note else None
    texts = [block.text for block in stage.status_lines()]
    texts += [text for row in stage.marks if (text := row_status(row.cells))]
    written = [*map(state_of, texts), state_in_title(stage.body.title)]
    if State.DONE in written:
        return State.DONE
    if noted is State.BLOCKED or State.BLOCKED in written:
        return State.BLOCKED
    if any(map(says_open, texts)):
        return State.OPEN
    own = [box for box in (stage.body.box, *(mark.box for mark in stage.marks)) if box is not None]
    states = [state_of(f"[{box}]") for box in own] or _task_states(stage)
    if State.BLOCKED in states:
        return State.BLOCKED
    if states:
        return State.DONE if set(states) == {State.DONE} else State.OPEN
    return noted


def _task_states(stage: Stage) -> list[State]:
    """People also use ✅ as a bullet, for what is only wished for. It counts where each task has a sign."""
    parts = [part for part in stage.body.walk() if part.role not in (*JUDGED, *NO_WORK)]
    tasks = [block for part in parts for block in part.blocks if block.kind == "item"]
    are_all_marked = bool(tasks) and all(task.box is not None for task in tasks)
    if boxes := [item.box for item in stage.boxes() if are_all_marked or item.box != "✅"]:
        return [state_of(f"[{box}]") for box in boxes]
    if tasks and all(state_in_title(task.text) is State.DONE for task in tasks):
        return [State.DONE]
    return [state_of(row_status(row.cells) or "") for row in stage.task_rows()]


def _is_filed_as_done(group: Section | None, known: dict[Section, bool]) -> bool:
    """Below a heading such as "Completed", or in one of several plans that is done."""
    if not group or not group.parent or (group.level == 1 and len(group.parent.children) == 1):
        return False
    if group not in known:
        texts = [block.text for block in _status_lines(group)]
        texts += [group.title] if is_state(group.title.removesuffix(" milestones")) else []
        states = [*map(state_of, texts), state_in_title(group.title)]
        known[group] = State.DONE in states or _is_filed_as_done(group.parent, known)
    return known[group]
