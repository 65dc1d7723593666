"""Acceptance criteria, in the forms that people write them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from coding_agents.briefs import checks, inline
from coding_agents.briefs.blocks import Block, joined
from coding_agents.briefs.names import Role, normal
from coding_agents.briefs.outline import JUDGED, LABEL, SCENARIO, Section

Entry = tuple[str | None, str]

_STEP = re.compile(
    r"[_*]?(?:(given|when|then|and|but)\b|(前提|假设|给定|当|もし|那么|则|ならば|并且|かつ))", re.IGNORECASE
)
_STEP_ORDER = {"given": 0, "前提": 0, "假设": 0, "给定": 0, "when": 1, "当": 1, "もし": 1}
_THEN = re.compile(r"\b(?:then|shall)\b|那么|则|ならば", re.IGNORECASE)
_ID_COLUMN = re.compile(r"(?:ac )?(?:id|no|ref)?|ac|编号|番号|번호")
_BOOKKEEPING = re.compile(r"status|done|owner|priority|met|pass|状态|状態|상태|优先级")
_LIKE_CRITERIA = re.compile(r"criteri|accept|checklist|success|expect|must|should|outcome|基準|条件|标准|기준")


@dataclass(frozen=True)
class Found:
    line: int
    id: str | None
    text: str
    source: str


def gather(section: Section, prose: list[str]) -> Iterator[Found]:
    """The criteria in and below a section. Prose that stands beside a list of them is added to `prose`."""
    source = section.origin().title
    if _is_one_criterion(section):
        own, title = inline.split_id(SCENARIO.sub("", section.title, count=1).strip())
        text = joined(title, _body(section))
        yield from _kept(section.line, own, text, "scenarios" if SCENARIO.match(section.title) else source)
        return
    if section.role in JUDGED:
        yield from from_blocks(section, source, prose)
    for child in section.children:
        yield from gather(child, prose)


def from_blocks(section: Section, source: str, prose: list[str]) -> Iterator[Found]:
    blocks = [piece for block in section.blocks for piece in _pieces(block)]
    if section.role is Role.PROOF:
        blocks = [block for block in blocks if not checks.is_only_commands(block)]
    has_list = any(_is_listed(block) for block in blocks) or any(
        block.kind in ("item", "row") for child in section.children if child.role in JUDGED for block in child.blocks
    )
    for block in _with_steps_joined(blocks):
        if _is_listed(block) or (block.kind == "text" and not has_list and not _leads_in(block)):
            yield from _kept(block.line, *entry(block), source)
        elif block.kind == "text" and not _leads_in(block) and not inline.is_placeholder(block.text):
            prose.append(block.text)


def entry(block: Block) -> Entry:
    if block.kind != "row":
        return inline.split_id(block.whole())
    cells = [(normal(name), text) for name, text in block.cells if inline.split_box(text)[1]]
    cells = [(name, text) for name, text in cells if not _BOOKKEEPING.fullmatch(name)]
    own = None
    if len(cells) > 1:
        first, rest = inline.split_id(f"{cells[0][1]}:")
        if (first and not rest) or (_ID_COLUMN.fullmatch(cells[0][0]) and len(cells[0][1]) < 6):
            own, cells = first, cells[1:]
    parts = [f"{name} {text}" if _STEP.fullmatch(name) else text for name, text in cells]
    said = [part for part, cell in zip(parts, cells, strict=True) if not checks.is_command_cell(*cell)] or parts
    text = "; ".join(said)
    return (own, text) if own else inline.split_id(text)


def unique(entries: list[Entry]) -> list[Entry]:
    """Ids that restart under each story get a suffix: AC1, AC1-2."""
    taken = {own.casefold() for own, _ in entries if own}
    uses: Counter[str] = Counter()
    result = []
    for own, text in entries:
        if own:
            key, first = own.casefold(), own
            uses[key] += 1
            while uses[key] > 1 and (own := f"{first}-{uses[key]}").casefold() in taken:
                uses[key] += 1
        result.append((own, text))
    return result


def lookalikes(section: Section) -> int:
    """How many items of a section that gave no criteria could be meant as such."""
    items = [block for block in section.blocks if block.kind in ("item", "row")]
    if section.role in JUDGED or (section.role is Role.UNKNOWN and _LIKE_CRITERIA.search(normal(section.title))):
        return len(items)
    if section.role in (Role.TEMPLATE, Role.TASKS, Role.MILESTONES, Role.REQUIREMENTS, Role.QUESTIONS):
        return 0
    return sum(is_marked(item) for item in items if not checks.is_only_commands(item))


def is_marked(block: Block) -> bool:
    """Whether a block has the look of a criterion wherever it stands."""
    own = inline.split_id(block.text)[0] or ""
    return block.box is not None or own.startswith("AC") or (_step(block) == 0 and bool(_THEN.search(block.whole())))


def _kept(line: int, own: str | None, text: str, source: str) -> Iterator[Found]:
    if not inline.is_placeholder(text):
        yield Found(line, own, text, source)


def _is_one_criterion(section: Section) -> bool:
    if section.role is Role.TEMPLATE:
        return False
    if SCENARIO.match(section.title):
        has_steps = any(_step(piece) is not None for block in section.blocks for piece in _pieces(block))
        return section.role in JUDGED or (section.role is not Role.MANUAL and has_steps)
    if section.role not in JUDGED or section.named:
        return False
    blocks = [block for part in section.walk() for block in part.blocks]
    if any(inline.split_id(block.text)[0] for block in blocks):
        return False
    if inline.split_id(section.title)[0]:
        return sum(block.box is not None for block in blocks) < 2
    if section.role is Role.PROOF or any(child.level < LABEL for child in section.children):
        return False
    steps = [_step(block) for block in blocks if block.kind in ("item", "row")]
    return not steps or (len(steps) > 1 and None not in steps and len(list(_with_steps_joined(blocks))) == 1)


def _body(section: Section) -> list[str]:
    parts = [(block.line, block.whole()) for block in section.blocks]
    parts += [(child.line, joined(child.title, _body(child))) for child in section.children]
    return [text for _, text in sorted(parts)]


def _pieces(block: Block) -> Iterator[Block]:
    """A paragraph or Gherkin fence, cut wherever a line starts a new criterion."""
    lines = block.text.splitlines() if block.kind == "code" else block.lines
    lines = [line.strip() for line in lines]
    if block.kind == "code":
        is_gherkin = any(line.lower().startswith(("given ", "when ")) or SCENARIO.match(line) for line in lines)
        if not is_gherkin:
            return
        lines = [line for line in lines if line and not line.lower().startswith(("#", "@", "feature:"))]
    elif block.kind == "item" and _is_group(block):
        yield from block.children
        return
    if not lines:
        yield block
        return
    groups: list[list[str]] = []
    is_complete = True
    for line in map(inline.plain, lines):
        starts = SCENARIO.match(line) or inline.split_id(line)[0] or (is_complete and line[:6].lower() == "given ")
        if starts or not groups:
            groups.append([])
            is_complete = False
        groups[-1].append(line)
        is_complete = is_complete or bool(_THEN.search(line))
    if block.kind == "text" and len(groups) == 1:
        yield block
        return
    for group in groups:
        yield replace(block, kind="item" if block.kind == "code" else "text", text=" ".join(group), lines=[])


def _is_group(item: Block) -> bool:
    """An item that only heads criteria with ids of their own."""
    ids = [inline.split_id(child.text)[0] for child in item.children]
    return bool(ids) and all(ids) and not inline.split_id(item.text)[0]


def _step(block: Block) -> int | None:
    """0 for Given, 1 for When, 2 for Then, And and But."""
    found = _STEP.match(block.text)
    return _STEP_ORDER.get((found[1] or found[2]).lower(), 2) if found else None


def _with_steps_joined(blocks: list[Block]) -> Iterator[Block]:
    """Given, When and Then on separate bullets are one criterion; so is a line with an id and the list below it."""
    head: Block | None = None
    is_complete = False
    for block in blocks:
        step = _step(block)
        heads_list = head and head.kind == "text" and inline.split_id(head.text)[0] and block.kind == "item"
        in_steps = head and step is not None and (_step(head) is not None or SCENARIO.match(head.text))
        joins = (heads_list and not inline.split_id(block.text)[0]) or (in_steps and (step == 2 or not is_complete))
        if head and joins and not (step == 1 and _step(head) == 1):
            head.children.append(block)
        else:
            yield from [head] if head else []
            head, is_complete = replace(block, children=list(block.children)), False
        is_complete = is_complete or bool(_THEN.search(block.whole()))
    yield from [head] if head else []


def _is_listed(block: Block) -> bool:
    if block.kind != "text":
        return block.kind in ("item", "row")
    return bool(inline.split_id(block.text)[0] or SCENARIO.match(block.text)) or _step(block) == 0


def _leads_in(block: Block) -> bool:
    return block.text.endswith(inline.COLONS)
