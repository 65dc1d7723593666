"""The milestones of a plan: headings, rows of a status table, or items of a list."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from coding_agents.briefs.blocks import Block
from coding_agents.briefs.names import Role, role_of
from coding_agents.briefs.outline import ASIDES, JUDGED, LABEL, Section, fill
from coding_agents.briefs.stage import CODE_RANK, NO_WORK, PART_RANK, Stage, id_key, split_title, statuses, with_states
from coding_agents.briefs.status import is_status_column

WHOLE_PLAN = "plan"

# A second heading on a milestone, such as "Phase 2 results".
_REPORT = re.compile(r"(?:results?|verification|validation|notes|status|log|summary|outcomes?)\b")
_GUIDANCE = re.compile(
    r"\b(?:(?:each|every|an?) (?:exec ?)?plans? (?:must|should)|(?:use|write|writing) an? (?:exec ?)?plan"
    r"|plan is required|how to write)\b",
    re.IGNORECASE,
)
_OPEN_ROLES = (Role.UNKNOWN, Role.TASKS, Role.STATUS)


def find_stages(root: Section, text: str) -> list[Stage]:
    sections = [section for section in root.walk() if section.role not in NO_WORK]
    finders = [_named_headings, _headings_with_status, _rows, _named_items, _other_headings, _boxed_items]
    if not is_guide(text):  # A guide has plain lists and numbered headings too.
        finders += [_plain_items, _numbered_headings]
    stages = next(filter(None, (find(sections) for find in finders)), [])
    seen: defaultdict[str, int] = defaultdict(int)
    for stage in stages:
        seen[stage.id] += 1
        stage.id += f"-{seen[stage.id]}" if seen[stage.id] > 1 else ""
    _attach_marks(stages, sections)
    return with_states(stages, text)


def is_guide(text: str) -> bool:
    """Whether the file tells how to write plans. It may hold one as well."""
    return bool(_GUIDANCE.search(text))


def single_tasks(root: Section, text: str) -> list[Stage]:
    """Boxes with ids of their own, such as T012, which can be taken alone."""
    items = [block for section in root.walk() for block in section.blocks if block.box is not None]
    return with_states([_from_item(item, "") for item in items if split_title(item.text)[0]], text)


def whole_plan(root: Section, text: str) -> Stage:
    return with_states([Stage(WHOLE_PLAN, "", root, root.end)], text)[0]


def _from_headings(headings: list[Section]) -> list[Stage]:
    split = [(heading, *split_title(heading.title)) for heading in headings]
    return [Stage(own or str(n), title, part, part.end) for n, (part, own, title, _) in enumerate(split, 1)]


def _named_headings(sections: list[Section]) -> list[Stage]:
    groups: defaultdict[tuple[int, int], list[Section]] = defaultdict(list)
    for section in sections:
        rank = split_title(section.title)[2]
        if rank <= CODE_RANK and section.origin().role not in (*JUDGED, Role.CHECKS, Role.REQUIREMENTS):
            groups[rank, section.level].append(section)
    # Alone, "# Phase 2: Billing" is the plan's own title, and "## S3 bucket" is no milestone.
    ranked = [group for (rank, level), group in sorted(groups.items()) if group[1:] or (level > 1 and rank < PART_RANK)]
    stages = _from_headings(next((group for group in ranked if len(group) > 1), ranked[0] if ranked else []))
    uses = Counter(stage.id for stage in stages)
    return [stage for stage in stages if uses[stage.id] == 1 or not _REPORT.match(stage.title)]


def _headings_with_status(sections: list[Section]) -> list[Stage]:
    """One plan after another, each with a status line."""
    headings = [part for part in sections if 0 < part.level < LABEL and not part.named]
    return _shallowest([part for part in headings if any(child.role is Role.STATUS for child in part.children)], 2)


def _shallowest(headings: list[Section], least: int) -> list[Stage]:
    groups = ([part for part in headings if part.level == level] for level in range(1, LABEL))
    return _from_headings(next((group for group in groups if len(group) >= least), []))


def _other_headings(sections: list[Section]) -> list[Stage]:
    headings = [part for part in sections if 0 < part.level < LABEL and part.role not in JUDGED]
    below = [part for part in headings if not part.named and part.parent and part.parent.role is Role.MILESTONES]
    # "4. Verification" is a milestone where it has boxes; "Validation" is the plan's own section.
    free = [part for part in headings if split_title(part.title)[0] or (not part.named and part.role in _OPEN_ROLES)]
    return _shallowest(below, 1) or _shallowest([part for part in free if part.box is not None or _has_boxes(part)], 2)


def _has_boxes(section: Section) -> bool:
    return any(block.box is not None for part in section.walk() for block in part.blocks)


def _rows(sections: list[Section]) -> list[Stage]:
    for section in sections:
        rows = [row for row in section.blocks if statuses(row)]
        if rows and section.role not in (*JUDGED, Role.CHECKS, Role.TESTS, Role.REQUIREMENTS):
            return [_from_row(row, str(number)) for number, row in enumerate(rows, 1)]
    return []


def _row_cells(row: Block) -> list[tuple[str, str]]:
    return [(name, text) for name, text in row.cells if text and not is_status_column(name)] or [("", "")]


def _from_row(row: Block, number: str) -> Stage:
    (_, first), *cells = _row_cells(row)
    own, title, _ = split_title(first)
    if not title and cells and role_of(cells[0][0]) not in (*JUDGED, Role.CHECKS, Role.TESTS, *ASIDES):
        title = cells.pop(0)[1]
    body = Section("", LABEL, row.line, row.end)
    for name, text in cells:
        body.add(name, LABEL + 1, row).blocks += [
            Block("item", piece.strip(), row.line, row.end) for piece in re.split(r"<br ?/?>", text)
        ]
    return Stage(own or number, title, body, row.outer_end, [row])


def _numbered_headings(sections: list[Section]) -> list[Stage]:
    if any(part.role in JUDGED and part.parent and part.parent.level <= 1 for part in sections):
        return []  # A brief with numbered sections.
    return _shallowest([part for part in sections if split_title(part.title)[0] and not part.named], 2)


def _items(sections: list[Section], *roles: Role) -> list[Block]:
    return [block for part in sections if part.role in roles for block in part.blocks if block.kind == "item"]


def _named_items(sections: list[Section]) -> list[Stage]:
    """Items such as "Milestone 1". Where a list under "Milestones" describes them, that list."""
    listed = _items(sections, Role.MILESTONES)
    named = [item for item in _items(sections, *_OPEN_ROLES) if split_title(item.text)[2] < PART_RANK]
    is_marked = any(item.box is not None or split_title(item.text)[0] for item in listed)
    return _from_items(listed if is_marked or (listed and named) else named)


def _boxed_items(sections: list[Section]) -> list[Stage]:
    return _from_items([item for item in _items(sections, *_OPEN_ROLES) if item.box is not None])


def _plain_items(sections: list[Section]) -> list[Stage]:
    return _from_items(_items(sections, Role.MILESTONES))


def _from_items(chosen: list[Block]) -> list[Stage]:
    tops: list[Block] = []
    for item in chosen:  # 2.1 belongs to 2, indented or not.
        if tops and (above := split_title(tops[-1].text)[0]) and split_title(item.text)[0].startswith(f"{above}."):
            tops[-1].children.append(item)
        else:
            tops.append(replace(item, children=list(item.children)))
    return [_from_item(item, str(number)) for number, item in enumerate(tops, 1)]


def _from_item(item: Block, number: str) -> Stage:
    own, title, _ = split_title(item.text)
    body = Section(item.text, LABEL - 1, item.line, item.end)
    fill(body, item.children)
    return Stage(own or number, title, body, item.outer_end, [replace(item, children=[])])


def _attach_marks(stages: list[Stage], sections: list[Section]) -> None:
    """A plan with a heading for each milestone often keeps their status in a table or list of its own."""
    headed = [stage for stage in stages if not any(mark.cells or mark.box is not None for mark in stage.marks)]
    by_key = {id_key(stage.id): stage for stage in headed}
    inside = {part for stage in headed for part in stage.body.walk()}
    for block in (block for section in sections if section not in inside for block in section.blocks):
        is_row = bool(statuses(block))
        own, _, rank = split_title(_row_cells(block)[0][1] if is_row else block.text)
        if (is_row or (block.box is not None and rank <= CODE_RANK)) and (stage := by_key.get(id_key(own))):
            stage.marks.append(block)
