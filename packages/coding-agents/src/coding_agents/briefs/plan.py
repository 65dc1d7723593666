"""The milestones of a plan: headings, rows of a status table, or items of a list."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field, replace

from coding_agents.briefs import plan_notes
from coding_agents.briefs.blocks import Block, source_lines
from coding_agents.briefs.names import Role, normal, role_of
from coding_agents.briefs.outline import JUDGED, LABEL, Section, fill
from coding_agents.briefs.status import State, is_status_column, state_in_title, state_of, without_state

WHOLE_PLAN = "plan"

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
        rf"\W{{0,4}}(?:[\d.]{{1,8}} )?(?:(?i:{words})[ #-]{{0,2}}({_NUMBER})(?![A-Za-z0-9])|第?({_NUMBER}) ?(?![a-zA-Z])(?:{words}))"
    )
    for words in _WORDS
]
_CODED = re.compile(r"\W{0,4}([A-Z]{1,4}-?\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?)(?![A-Za-z0-9])")
_NUMBERED = re.compile(r"(\d{1,3}(?:\.\d{1,3}){0,3})[.):]?(?:\s|$)")
_STAMP = re.compile(
    r"^[(\[]?\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:Z| ?UTC| ?[+-]\d\d:?\d\d| [A-Z]{2,3}T)?)?[)\]]?[\s:—-]*"
)
_NO_WORK = (Role.TEMPLATE, Role.QUESTIONS, Role.OTHER, Role.DECISIONS, Role.NON_GOALS, Role.FORBID)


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
        parts = [part for part in self.body.walk() if part.role not in _NO_WORK]
        return [item for part in parts for block in part.blocks for item in block.walk() if item.box is not None]

    def status_lines(self) -> list[Block]:
        return [block for part in self.body.children if part.role is Role.STATUS for block in part.blocks[:1]]


def find_stages(root: Section, text: str) -> list[Stage]:
    sections = [section for section in root.walk() if section.role not in _NO_WORK]
    stages = _named_headings(sections) or _rows(sections) or _listed(sections, named=True)
    stages = stages or _other_headings(sections) or _listed(sections, named=False)
    seen: defaultdict[str, int] = defaultdict(int)
    for stage in stages:
        seen[stage.id] += 1
        stage.id += f"-{seen[stage.id]}" if seen[stage.id] > 1 else ""
    _attach_marks(stages, sections)
    return with_states(stages, text)


def single_tasks(root: Section, text: str) -> list[Stage]:
    """Boxes with ids of their own, such as T012, which can be taken alone."""
    items = [block for section in root.walk() for block in section.blocks if block.box is not None]
    return with_states([_from_item(item, "") for item in items if _split(item.text)[0]], text)


def whole_plan(root: Section, text: str) -> Stage:
    return with_states([Stage(WHOLE_PLAN, "", root, root.end)], text)[0]


def with_states(stages: list[Stage], text: str) -> list[Stage]:
    noted = {note.milestone: State(note.state) for note in plan_notes.find(source_lines(text))}
    for stage in stages:
        stage.state, stage.has_note = _state(stage, noted.get(stage.id)), stage.id in noted
    return stages


def match(stages: list[Stage], wanted: str) -> Stage | None:
    exact = [stage for stage in stages if stage.id.casefold() == wanted.strip().casefold()]
    alike = [stage for stage in stages if _key(stage.id) == _key(_split(wanted)[0] or wanted)]
    titled = [stage for stage in stages if normal(wanted) and normal(stage.title) == normal(wanted)]
    return next(iter(exact + alike + titled), None)


def _state(stage: Stage, noted: State | None) -> State:
    written = [state_of(block.text) for block in stage.status_lines()]
    written += [state_of(text) for row in stage.marks for name, text in row.cells if is_status_column(name)]
    written += [state_in_title(stage.body.title)]
    if State.DONE in written:
        return State.DONE
    if noted is State.BLOCKED or State.BLOCKED in written:
        return State.BLOCKED
    own = [box for box in (stage.body.box, *(mark.box for mark in stage.marks)) if box is not None]
    boxes = [state_of(f"[{box}]") for box in own or [block.box for block in stage.boxes()]]
    if State.BLOCKED in boxes:
        return State.BLOCKED
    if boxes:
        return State.DONE if set(boxes) == {State.DONE} else State.OPEN
    return noted or State.OPEN


def _key(own: str) -> str:
    return re.sub(r"^[mp]?-?0*(?=\d)", "", own.strip().casefold())


def _split(title: str) -> tuple[str, str, int]:
    """A title's id, the rest of it, and the rank of the word that names it."""
    title = _STAMP.sub("", title)
    head = "".join(wide if len(wide := unicodedata.normalize("NFKC", char)) == 1 else char for char in title[:60])
    for rank, pattern in enumerate([*_NAMED, _CODED, _NUMBERED]):
        if found := pattern.match(head):
            own = found[found.lastindex or 1]
            rest = without_state(title[found.end() :]).lstrip(" :\uff1a.)]\u2013—-、").strip()
            return own, rest, 0 if re.fullmatch(r"M-?\d.*", own) else rank
    return "", without_state(title), len(_NAMED) + 2


def _from_headings(headings: list[Section]) -> list[Stage]:
    split = [(heading, *_split(heading.title)) for heading in headings]
    return [Stage(own or str(n), title, part, part.end) for n, (part, own, title, _) in enumerate(split, 1)]


def _named_headings(sections: list[Section]) -> list[Stage]:
    groups: defaultdict[tuple[int, int], list[Section]] = defaultdict(list)
    for section in sections:
        rank = _split(section.title)[2]
        if rank <= len(_NAMED) and section.origin().role not in (*JUDGED, Role.CHECKS, Role.REQUIREMENTS):
            groups[rank, section.level].append(section)
    # "# Phase 2: Billing", alone at the top, is the plan's own title.
    ranked = [group for (_, level), group in sorted(groups.items()) if len(group) > 1 or level > 1]
    return _from_headings(next((group for group in ranked if len(group) > 1), ranked[0] if ranked else []))


def _other_headings(sections: list[Section]) -> list[Stage]:
    headings = [section for section in sections if 0 < section.level < LABEL and not section.named]
    below = [part for part in headings if part.parent and part.parent.role is Role.MILESTONES]
    boxed = [part for part in headings if part.box is not None or _has_boxes(part)]
    boxed = [part for part in boxed if part.role in (Role.UNKNOWN, Role.TASKS)]
    for level in range(1, LABEL):
        group = [part for part in below or boxed if part.level == level]
        if len(group) > 1 or (group and (below or (level > 1 and len(boxed) == 1))):
            return _from_headings(group)
    return []


def _has_boxes(section: Section) -> bool:
    return any(block.box is not None for part in section.walk() for block in part.blocks)


def _rows(sections: list[Section]) -> list[Stage]:
    for section in sections:
        rows = [row for row in section.blocks if any(is_status_column(name) for name, _ in row.cells)]
        if rows and section.role not in (*JUDGED, Role.CHECKS, Role.TESTS, Role.REQUIREMENTS):
            return [_from_row(row, str(number)) for number, row in enumerate(rows, 1)]
    return []


def _row_cells(row: Block) -> list[tuple[str, str]]:
    return [(name, text) for name, text in row.cells if text and not is_status_column(name)] or [("", "")]


def _from_row(row: Block, number: str) -> Stage:
    (_, first), *cells = _row_cells(row)
    own, title, _ = _split(first)
    if not title and cells and role_of(cells[0][0]) not in (*JUDGED, Role.CHECKS, Role.TESTS, Role.OTHER):
        title = cells.pop(0)[1]
    body = Section("", LABEL, row.line, row.end)
    for name, text in cells:
        body.add(name, LABEL + 1, row).blocks += [
            Block("item", piece.strip(), row.line, row.end) for piece in re.split(r"<br ?/?>", text)
        ]
    return Stage(own or number, title, body, row.outer_end, [row])


def _listed(sections: list[Section], *, named: bool) -> list[Stage]:
    chosen: list[Block] = []
    for section in sections:
        items = [block for block in section.blocks if block.kind == "item"]
        if named and section.role is Role.MILESTONES:
            chosen += items
        elif section.role in (Role.UNKNOWN, Role.TASKS, Role.STATUS):
            chosen += [item for item in items if (_split(item.text)[2] < 2 if named else item.box is not None)]
    return [_from_item(item, str(number)) for number, item in enumerate(chosen, 1)]


def _from_item(item: Block, number: str) -> Stage:
    own, title, _ = _split(item.text)
    body = Section(item.text, LABEL - 1, item.line, item.end)
    fill(body, item.children)
    return Stage(own or number, title, body, item.outer_end, [replace(item, children=[])])


def _attach_marks(stages: list[Stage], sections: list[Section]) -> None:
    """A plan with a heading for each milestone often keeps their status in a table or list of its own."""
    headed = [stage for stage in stages if not stage.marks]
    by_key = {_key(stage.id): stage for stage in headed}
    inside = {part for stage in headed for part in stage.body.walk()}
    for block in (block for section in sections if section not in inside for block in section.blocks):
        is_row = any(is_status_column(name) for name, _ in block.cells)
        own, _, rank = _split(_row_cells(block)[0][1] if is_row else block.text)
        if (is_row or (block.box is not None and rank <= len(_NAMED))) and (stage := by_key.get(_key(own))):
            stage.marks.append(block)
