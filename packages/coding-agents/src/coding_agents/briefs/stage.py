"""One milestone: its id, the places in the plan that speak of it, and how it stands."""

import re
import unicodedata
from dataclasses import dataclass, field

from coding_agents.briefs import plan_notes
from coding_agents.briefs.blocks import Block, source_lines
from coding_agents.briefs.names import Role, normal
from coding_agents.briefs.outline import ASIDES, JUDGED, Section
from coding_agents.briefs.status import State, is_status_column, says_open, state_in_title, state_of, without_state

# By rank: where a plan has both milestones and steps, the steps are parts of the milestones.
_WORDS = (
    "milestone|里程碑|マイルストーン|마일스톤",
    "phase|阶段|階段|フェーズ|단계",
    "stage|sprint|iteration|wave|slice|week|part|chunk|epic",
    "task|step|story|任务|步骤|タスク|ステップ",
)
_NUMBER = r"[A-Za-z]{0,2}-?\d{1,4}(?:\.\d{1,3}){0,3}[A-Za-z]?|[A-Z]|[IVX]{2,4}|[一二三四五六七八九十]{1,3}"
_NAMED = [
    re.compile(
        rf"\W{{0,4}}(?:[\d.]{{1,8}} )?"
        rf"(?:(?i:{words})[ #-]{{0,2}}({_NUMBER})(?![A-Za-z0-9])|第?({_NUMBER}) ?(?![a-zA-Z])(?:{words}))"
    )
    for words in _WORDS
]
_CODED = re.compile(r"\W{0,4}([A-Z]{1,4}-?\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?)(?![A-Za-z0-9])")
_NUMBERED = re.compile(r"(\d{1,3}(?:\.\d{1,3}){0,3})[.):]?(?:\s|$)")
_STAMP = re.compile(
    r"^[(\[]?\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z| ?UTC| ?[+-]\d\d:?\d\d| [A-Z]{2,3}T)?)?[)\]]?[\s:—-]*"
)
PART_RANK = 2  # From here on, a word may as well name a part of something else.
CODE_RANK = len(_WORDS)  # An id such as US-001, with no word before it.
NO_WORK = (Role.TEMPLATE, Role.QUESTIONS, *ASIDES, Role.DECISIONS, Role.NON_GOALS, Role.FORBID)


@dataclass(eq=False)
class Stage:
    """A milestone, with every place in the file that speaks of it."""

    id: str
    title: str
    body: Section
    note_line: int
    marks: list[Block] = field(default_factory=list)  # Its rows in status tables and items in progress lists.
    state: State = State.OPEN
    has_note: bool = False

    def boxes(self) -> list[Block]:
        parts = [part for part in self.body.walk() if part.role not in NO_WORK]
        return [item for part in parts for block in part.blocks for item in block.walk() if item.box is not None]

    def task_rows(self) -> list[Block]:
        parts = [part for part in self.body.walk() if part.role not in NO_WORK]
        return [block for part in parts for block in part.blocks if statuses(block)]

    def status_lines(self) -> list[Block]:
        return [block for part in self.body.children if part.role is Role.STATUS for block in part.blocks[:1]]


def with_states(stages: list[Stage], text: str) -> list[Stage]:
    noted = {note.milestone: State(note.state) for note in plan_notes.find(source_lines(text))}
    for stage in stages:
        stage.state, stage.has_note = _state(stage, noted.get(stage.id)), stage.id in noted
    return stages


def match(stages: list[Stage], wanted: str) -> Stage | None:
    exact = [stage for stage in stages if stage.id.casefold() == wanted.strip().casefold()]
    alike = [stage for stage in stages if id_key(stage.id) == id_key(split_title(wanted)[0] or wanted)]
    titled = [stage for stage in stages if normal(wanted) and normal(stage.title) == normal(wanted)]
    return next(iter(exact + alike + titled), None)


def _state(stage: Stage, noted: State | None) -> State:
    texts = [block.text for block in stage.status_lines()]
    texts += [text for row in stage.marks for name, text in row.cells if is_status_column(name)]
    written = [*map(state_of, texts), state_in_title(stage.body.title)]
    if State.DONE in written:
        return State.DONE
    if noted is State.BLOCKED or State.BLOCKED in written:
        return State.BLOCKED
    if any(map(says_open, texts)):
        return State.OPEN
    own = [box for box in (stage.body.box, *(mark.box for mark in stage.marks)) if box is not None]
    boxes = [state_of(f"[{box}]") for box in own] or [state_of(f"[{item.box}]") for item in _telling_boxes(stage)]
    boxes = boxes or [state for row in stage.task_rows() for state in statuses(row)]
    if State.BLOCKED in boxes:
        return State.BLOCKED
    if boxes:
        return State.DONE if set(boxes) == {State.DONE} else State.OPEN
    return noted or State.OPEN


def _telling_boxes(stage: Stage) -> list[Block]:
    """People also use ✅ as a bullet, for what is only wished for. It counts where each task has a sign."""
    boxes = stage.boxes()
    tasks = [block for part in stage.body.walk() if part.role not in (*JUDGED, *NO_WORK) for block in part.blocks]
    marks = [task.box for task in tasks if task.kind == "item"]
    return boxes if marks and None not in marks else [block for block in boxes if block.box != "✅"]


def statuses(row: Block) -> list[State]:
    return [state_of(text) for name, text in row.cells if is_status_column(name)][:1]


def id_key(own: str) -> str:
    return re.sub(r"^[mp]?-?0*(?=\d)", "", own.strip().casefold())


def split_title(title: str) -> tuple[str, str, int]:
    """A title's id, the rest of it, and the rank of the word that names it."""
    title = _STAMP.sub("", title)
    head = "".join(wide if len(wide := unicodedata.normalize("NFKC", char)) == 1 else char for char in title[:60])
    for rank, pattern in enumerate([*_NAMED, _CODED, _NUMBERED]):
        if found := pattern.match(head):
            own = found[found.lastindex or 1]
            rest = without_state(title[found.end() :]).lstrip(" :\uff1a.)]\u2013—-、").strip()
            return own, rest, 0 if re.fullmatch(r"M-?\d.*", own) else rank
    return "", without_state(title), CODE_RANK + 2
