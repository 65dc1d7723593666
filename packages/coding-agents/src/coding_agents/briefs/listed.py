"""Milestones that are rows of a table or items of a list."""

import re
from dataclasses import replace

from coding_agents.briefs.blocks import Block
from coding_agents.briefs.names import Role, normal, role_of
from coding_agents.briefs.outline import ASIDES, JUDGED, LABEL, Section, fill
from coding_agents.briefs.stage import Stage
from coding_agents.briefs.status import is_state, row_status, status_column
from coding_agents.briefs.titles import PART_RANK, split_title

OPEN_ROLES = (Role.UNKNOWN, Role.TASKS, Role.STATUS)

Placed = tuple[Section, Block]


def rows(sections: list[Section]) -> list[Stage]:
    """The first table with a status column, and those with the same columns; else a table of milestones."""
    parts = [part for part in sections if part.role not in (*JUDGED, Role.CHECKS, Role.TESTS, Role.REQUIREMENTS)]
    every = [(part, row) for part in parts for row in part.blocks if row.cells]
    found = [(part, row) for part, row in every if row_status(row.cells) is not None]
    if not found and not any(part.parent and part.parent.role is Role.MILESTONES for part in parts):
        found = [(part, row) for part, row in every if part.role is Role.MILESTONES or _lists_milestones(row)]
    found = [(part, row) for part, row in (every if found else []) if _columns(row) == _columns(found[0][1])]
    return [_from_row(row, str(number), part) for number, (part, row) in enumerate(found, 1)]


def row_cells(row: Block) -> list[tuple[str, str]]:
    """Those that say something besides its status."""
    status = status_column(row.cells)
    return [cell for number, cell in enumerate(row.cells) if cell[1] and number != status] or [("", "")]


def named_items(sections: list[Section]) -> list[Stage]:
    """Items such as "Milestone 1". Where a list under "Milestones" describes them, that list."""
    listed = _items(sections, Role.MILESTONES)
    named = [(part, item) for part, item in _items(sections, *OPEN_ROLES) if split_title(item.text)[2] < PART_RANK]
    is_marked = any(item.box is not None or split_title(item.text)[0] for _, item in listed)
    return _from_items(listed if is_marked or (listed and named) else named)


def boxed_items(sections: list[Section]) -> list[Stage]:
    return _from_items([(part, item) for part, item in _items(sections, *OPEN_ROLES) if item.box is not None])


def boxed_tasks(sections: list[Section]) -> list[Stage]:
    """Not those of a checklist for good plans."""
    return boxed_items([part for part in sections if part.named or "checklist" not in normal(part.title)])


def plain_items(sections: list[Section]) -> list[Stage]:
    return _from_items(_items(sections, Role.MILESTONES))


def plain_tasks(sections: list[Section]) -> list[Stage]:
    """Items under "Steps", or "Done", "Now" and "Next", where no criteria say what is wanted."""
    if any(part.role in JUDGED for part in sections):
        return []
    lists = [part for part in sections if part.role is Role.TASKS or is_state(part.title)]
    return _from_items(_items(lists, *OPEN_ROLES))


def from_item(item: Block, number: str, parent: Section) -> Stage:
    own, title, _ = split_title(item.text)
    body = Section(item.text, LABEL - 1, item.line, item.end, parent=parent)
    fill(body, item.children)
    return Stage(own or number, title, body, item.outer_end, [replace(item, children=[])])


def _lists_milestones(row: Block) -> bool:
    return normal(row.cells[0][0]) in ("milestone", "phase") and bool(split_title(row.cells[0][1])[0])


def _columns(row: Block) -> list[str]:
    return [name for name, _ in row.cells]


def _from_row(row: Block, number: str, parent: Section) -> Stage:
    (_, first), *cells = row_cells(row)
    own, title, _ = split_title(first)
    if not title and cells and role_of(cells[0][0]) not in (*JUDGED, Role.CHECKS, Role.TESTS, *ASIDES):
        title = cells.pop(0)[1]
    body = Section("", LABEL, row.line, row.end, parent=parent)
    for name, text in cells:
        body.add(name, LABEL + 1, row).blocks += [
            Block("item", piece.strip(), row.line, row.end) for piece in re.split(r"<br ?/?>", text)
        ]
    return Stage(own or number, title, body, row.outer_end, [row])


def _items(sections: list[Section], *roles: Role) -> list[Placed]:
    return [(part, item) for part in sections if part.role in roles for item in part.blocks if item.kind == "item"]


def _from_items(chosen: list[Placed]) -> list[Stage]:
    tops: list[Placed] = []
    for part, item in chosen:  # 2.1 belongs to 2, indented or not.
        above = split_title(tops[-1][1].text)[0] if tops else ""
        if above and split_title(item.text)[0].startswith(f"{above}."):
            tops[-1][1].children.append(item)
        else:
            tops.append((part, replace(item, children=list(item.children))))
    return [from_item(item, str(number), part) for number, (part, item) in enumerate(tops, 1)]
