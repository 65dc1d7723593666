"""Acceptance criteria, in the forms that people write them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from coding_agents.briefs import checks, inline
from coding_agents.briefs.blocks import Block, joined
from coding_agents.briefs.names import Role, normal
from coding_agents.briefs.outline import JUDGED, LABEL, SCENARIO, Section
from coding_agents.briefs.steps import STEP, THEN, pieces, step_of, typed_list, with_steps_joined

Entry = tuple[str | None, str]

_ID_COLUMN = re.compile(r"(?:ac )?(?:id|no|ref)?|ac|编号|番号|번호")
_BOOKKEEPING = re.compile(r"status|done|owner|priority|met|pass|状态|状態|상태|优先级")
_LIKE_CRITERIA = re.compile(r"^done$|criteri|accept|checklist|success|expect|must|should|outcome|基準|条件|标准|기준")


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
        yield Found(section.line, own, text, "scenarios" if SCENARIO.match(section.title) else source)
        return
    if section.role in JUDGED:
        yield from from_blocks(section, source, prose)
    for child in section.children:
        yield from gather(child, prose)


def from_blocks(section: Section, source: str, prose: list[str]) -> Iterator[Found]:
    blocks = [piece for block in section.blocks for piece in list(pieces(block)) or [block]]
    if section.role is Role.PROOF:
        blocks = [block for block in blocks if not checks.is_only_commands(block)]
    else:
        blocks = [line for block in blocks for line in typed_list(block, is_alone=len(blocks) == 1)]
    has_list = any(_is_listed(block) for block in blocks) or any(
        block.kind in ("item", "row") for child in section.children if child.role in JUDGED for block in child.blocks
    )
    for block in with_steps_joined(blocks):
        if _is_listed(block) or (block.kind == "text" and not has_list and not _leads_in(block)):
            yield Found(block.line, *entry(block), source)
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
    parts = [f"{name} {text}" if STEP.fullmatch(name) else text for name, text in cells]
    said = [part for part, cell in zip(parts, cells, strict=True) if not checks.is_command_cell(*cell)] or parts
    text = "; ".join(said)
    return (own, text) if own else inline.split_id(text)


def filled(found: list[Found]) -> list[Found]:
    return [one for one in found if not inline.is_placeholder(one.text)]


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


def lookalikes(section: Section, before: Section | None = None) -> int:
    """How many items of a section that gave no criteria could be meant as such."""
    items = [block for block in section.blocks if block.kind in ("item", "row")]
    # A label right after a labelled list of criteria may be a second group of them.
    follows_criteria = before and before.role in JUDGED and min(before.level, section.level) >= LABEL
    sounds_like = follows_criteria or _LIKE_CRITERIA.search(normal(section.title))
    is_among_criteria = section.parent and section.parent.role in JUDGED and section.level < LABEL
    is_aside = is_among_criteria and section.role is Role.NOTES  # "Links" may as well be their topic.
    if section.role in JUDGED or is_aside or (section.role is Role.UNKNOWN and sounds_like):
        return len(items)
    if section.role in (Role.TEMPLATE, Role.TASKS, Role.MILESTONES, Role.REQUIREMENTS, Role.QUESTIONS):
        return 0
    return sum(is_marked(item) for item in items if not checks.is_only_commands(item))


def is_marked(block: Block) -> bool:
    """Whether a block has the look of a criterion wherever it stands."""
    own = inline.split_id(block.text)[0] or ""
    return block.box is not None or own.startswith("AC") or (step_of(block) == 0 and bool(THEN.search(block.whole())))


def _is_one_criterion(section: Section) -> bool:
    if section.role is Role.TEMPLATE:
        return False
    if SCENARIO.match(section.title):
        has_steps = any(step_of(piece) is not None for block in section.blocks for piece in pieces(block))
        has_steps = has_steps or bool(THEN.search(section.title))  # Gherkin with no fence runs on from its label.
        return section.role in (*JUDGED, Role.REQUIREMENTS) or (section.role is not Role.MANUAL and has_steps)
    if section.role not in JUDGED or section.named:
        return False
    blocks = [block for part in section.walk() for block in part.blocks]
    if any(inline.split_id(block.text)[0] for block in blocks):
        return False
    if inline.split_id(section.title)[0]:
        return sum(block.box is not None for block in blocks) < 2
    if section.role is Role.PROOF or any(child.level < LABEL for child in section.children):
        return False
    steps = [step_of(block) for block in blocks if block.kind in ("item", "row")]
    return not steps or (len(steps) > 1 and None not in steps and len(with_steps_joined(blocks)) == 1)


def _body(section: Section) -> list[str]:
    parts = [(block.line, block.whole()) for block in section.blocks]
    parts += [(child.line, joined(child.title, _body(child))) for child in section.children]
    return [text for _, text in sorted(parts)]


def _is_listed(block: Block) -> bool:
    if block.kind != "text":
        return block.kind in ("item", "row")
    return bool(inline.split_id(block.text)[0] or SCENARIO.match(block.text)) or step_of(block) == 0


def _leads_in(block: Block) -> bool:
    return block.text.endswith(inline.COLONS)
