"""The forms in which plans list their milestones: headings, rows of a table, or items of a list."""

from coding_agents.briefs import roles, words
from coding_agents.briefs.milestones.milestone import statuses_of
from coding_agents.briefs.milestones.titles import CODE_RANK, PART_RANK, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role
from coding_agents.briefs.tree import LABEL_LEVEL


def milestone_nodes(sections: list[Node], blocks: list[Node]) -> list[Node]:
    """Those of the first form that the plan has. `blocks` are the ones that may be work."""
    nodes = _named_headings(sections) or _rows(blocks) or _named_items(blocks)
    boxed = [block for block in blocks if block.box is not None]
    headings = _other_headings(sections)
    if nodes or (headings and not (boxed and boxed[0].line < headings[0].line)):
        return nodes or headings
    if boxed or any(section.role in (*roles.JUDGED, Role.CHANGES) for section in sections):
        return boxed
    return [block for block in blocks if block.role is Role.STEPS and block.is_numbered]


def _named_headings(sections: list[Node]) -> list[Node]:
    """Headings and labels such as "Milestone 2", "Phase 3" or "US-001", with a "Final phase" after them."""
    titled = [section for section in sections if 0 < section.level < LABEL_LEVEL]
    work = [section for section in titled if section.role in (Role.UNKNOWN, Role.STEPS)]
    alone: list[Node] = []
    for rank in range(CODE_RANK + 1):
        found = _outermost(work, rank)
        if rank < PART_RANK and not found:
            found = _outermost([section for section in titled if section.role in roles.JUDGED], rank)
        if len(found) > 1:
            return found + [section for section in work if _is_last_phase(section, found[-1])]
        # Alone, "# Phase 2: Billing" is the plan's own title, and "## S3 bucket" is no milestone.
        if found and 1 < found[0].level < 7 and rank < CODE_RANK:
            alone = alone or found
    return alone


def _outermost(sections: list[Node], rank: int) -> list[Node]:
    """Those whose titles have this rank, without a document's title that has the others below it."""
    found = [section for section in sections if split_title(section.text).rank == rank]
    if len(found) > 2 and all(found[0] in section.above() for section in found[1:]):
        del found[0]
    holders = set(found)
    return [section for section in found if holders.isdisjoint(section.above())]


def _is_last_phase(section: Node, last: Node) -> bool:
    is_after = section.parent is last.parent and section.line > last.line
    return is_after and words.is_named(section.text, "milestones", "unnumbered") and section.has_boxes()


def _rows(blocks: list[Node]) -> list[Node]:
    """The first table of milestones or with a status column, and the tables with the same columns."""
    rows = [block for block in blocks if block.kind == "row"]
    for first in rows:
        rank = min(split_title(first.text).rank, split_title(f"{first.children[0].text} {first.text}").rank)
        if rank < PART_RANK or first.role is Role.MILESTONES or any(map(Node.is_status_cell, first.children)):
            return [row for row in rows if _columns(row) == _columns(first)]
    return []


def _columns(row: Node) -> list[str]:
    return [cell.text for cell in row.children]


def _named_items(blocks: list[Node]) -> list[Node]:
    """The numbered or marked list under "Milestones", or marked items such as "- [ ] Milestone 1"."""
    items = [block for block in blocks if block.kind == "item"]
    listed = [item for item in items if item.role is Role.MILESTONES]
    if any(item.is_numbered or _is_marked(item) or split_title(item.text).id for item in listed):
        return listed
    named = [item for item in items if split_title(item.text).rank < PART_RANK]
    return named if len(named) > 1 and any(map(_is_marked, named)) else []


def _is_marked(item: Node) -> bool:
    return item.box is not None or bool(statuses_of(item))


def _other_headings(sections: list[Node]) -> list[Node]:
    """Those below "Milestones", or else several of one level with boxes or a status."""
    headings = [section for section in sections if section.kind == "heading" and section.parent]
    below = [each for each in headings if not each.is_named and each.above()[0].role is Role.MILESTONES]
    for level in range(1, 7):
        group = [heading for heading in headings if heading.level == level and _may_be_work(heading)]
        if len(group) > 1 and any(heading.has_boxes() or heading.has(Role.STATUS) for heading in group):
            return below or group
    return below


def _may_be_work(heading: Node) -> bool:
    """A numbered "Verification" is a milestone where it has boxes; "Validation" is the plan's own section."""
    is_topic = not heading.is_named and heading.role in (Role.UNKNOWN, Role.STEPS)
    is_numbered_step = heading.role in (*roles.TESTING, Role.STEPS) and bool(split_title(heading.text).id)
    return (is_topic or is_numbered_step) and (heading.has_boxes() or heading.has(Role.STATUS, *roles.JUDGED))
