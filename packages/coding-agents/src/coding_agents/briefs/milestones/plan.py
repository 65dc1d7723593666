"""The milestones of a plan: headings, rows of a table, or items of a list."""

from collections import defaultdict

from coding_agents.briefs import words
from coding_agents.briefs.document import Document
from coding_agents.briefs.milestones.milestone import NO_WORK, Milestone, statuses_of
from coding_agents.briefs.milestones.status import State, is_state, state_of
from coding_agents.briefs.milestones.titles import CODE_RANK, PART_RANK, id_key, named_key, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import JUDGED, TESTING, Role
from coding_agents.briefs.tree import LABEL_LEVEL

_HOLDING_WORK = (Role.UNKNOWN, Role.STEPS, Role.PROGRESS, Role.STATUS, Role.MILESTONES)


def find_milestones(document: Document) -> list[Milestone]:
    """A file may hold one plan after another, each with a "Milestones" section."""
    plans = [
        part for part in document.sections if part.has(Role.MILESTONES) and split_title(part.text).rank >= CODE_RANK
    ]
    if len(plans) < 2 or len({plan.level for plan in plans}) > 1:
        plans = [document.root]
    by_plan = {plan: _milestones_of(plan) for plan in plans}
    milestones = with_states([each for found in by_plan.values() for each in found], document)
    for plan, found in by_plan.items():
        # A plan whose progress is all ticked is finished, unless that progress ends with an earlier milestone.
        boxes = progress_boxes(plan)
        is_finished = boxes and all(state_of(f"[{node.box}]") is State.DONE for node in boxes)
        if is_finished and not any(boxes[-1] in each.marks for each in found[:-1]):
            for milestone in found:
                milestone.state = milestone.state if milestone.is_stated else State.DONE
    return milestones


def progress_boxes(plan: Node) -> list[Node]:
    return [node for node in plan.walk() if node.role is Role.PROGRESS and node.box is not None]


def _milestones_of(plan: Node) -> list[Milestone]:
    sections = [section for section in plan.sections() if section.role not in NO_WORK]
    blocks = [block for section in sections if section.role in _HOLDING_WORK for block in section.blocks()]
    nodes = _named_headings(sections) or _rows(blocks) or _named_items(blocks) or _other_headings(sections)
    nodes = nodes or [block for block in blocks if block.box is not None]
    if not nodes and not any(section.role in (*JUDGED, Role.CHANGES) for section in sections):
        nodes = [block for block in blocks if block.role is Role.STEPS and block.is_numbered]
    milestones = [milestone_at(node, str(number)) for number, node in enumerate(nodes, 1)]
    # A plan that describes its milestones in one place often keeps their status in a table or list of its own.
    by_key = {id_key(each.id): each for each in milestones if each.node.kind != "row" and each.node.box is None}
    inside = {line for node in nodes for line in node.span()}
    for block in blocks:
        if by_key and block.line not in inside and (block.box is not None or statuses_of(block)):
            key = named_key(block.text, split_title(nodes[0].text).rank)
            marked = by_key.get(id_key(milestone_at(block, "").id) if block.kind == "row" else key)
            if marked:
                marked.marks.append(block)
    return milestones


def milestone_at(node: Node, default_id: str) -> Milestone:
    """A row's id and title are in its first cells, besides that of its status."""
    if node.kind != "row":
        own, title, _ = split_title(node.text)
        return Milestone(own or default_id, title, node)
    statuses = [status.parent for status in statuses_of(node)]
    cells = [cell for cell in node.children if cell not in statuses and cell.children[0].text]
    own, title, _ = split_title(cells[0].children[0].text if cells else "")
    if not title and cells[1:] and cells[1].role not in (*JUDGED, *TESTING, Role.NOTES):
        title = cells[1].children[0].text
    return Milestone(own or default_id, title, node)


def _named_headings(sections: list[Node]) -> list[Node]:
    """Headings and labels such as "Milestone 2", "Phase 3" or "US-001", with a "Final phase" after them."""
    groups: defaultdict[tuple[int, int], list[Node]] = defaultdict(list)
    for section in sections:
        rank = split_title(section.text).rank
        may_be_work = section.role in (Role.UNKNOWN, Role.STEPS) or (section.role in JUDGED and rank < PART_RANK)
        if rank <= CODE_RANK and 0 < section.level < LABEL_LEVEL and may_be_work:
            groups[rank, section.level].append(section)
    # Alone, "# Phase 2: Billing" is the plan's own title, and "## S3 bucket" is no milestone.
    several = [key for key, group in sorted(groups.items()) if len(group) > 1]
    single = [(rank, level) for rank, level in sorted(groups) if level in range(2, 7) and rank < CODE_RANK]
    if not several and not single:
        return []
    rank, level = (several or single)[0]
    found = list(groups[rank, level])
    keys = {named_key(heading.text, rank) for heading in found}
    for section in sections:
        is_new = split_title(section.text).rank == rank and named_key(section.text, rank) not in keys
        is_last = words.is_named(section.text, "milestones", "unnumbered") and _has_boxes(section)
        is_later = section.kind == "heading" and section.role is Role.UNKNOWN and section.line > found[0].line
        if is_later and (is_new or is_last) and set(found).isdisjoint([*section.above(), *section.sections()]):
            found.append(section)
    return sorted(found, key=lambda section: section.line)


def _rows(blocks: list[Node]) -> list[Node]:
    """The first table of milestones or with a status column, and the tables with the same columns."""
    rows = [block for block in blocks if block.kind == "row"]
    for first in rows:
        columns = [cell.text for cell in first.children]
        has_status = any(status.kind != "row" for status in statuses_of(first))
        is_named = min(split_title(first.text).rank, split_title(f"{columns[0]} {first.text}").rank) < PART_RANK
        if has_status or is_named or first.role is Role.MILESTONES:
            return [row for row in rows if [cell.text for cell in row.children] == columns]
    return []


def _named_items(blocks: list[Node]) -> list[Node]:
    """The numbered or boxed list under "Milestones", or items such as "Milestone 1" outside a diary."""
    items = [
        block for block in blocks if block.kind == "item" and (block.box is not None or block.role is not Role.PROGRESS)
    ]
    listed = [item for item in items if item.role is Role.MILESTONES]
    if any(item.box is not None or item.is_numbered or split_title(item.text).id for item in listed):
        return listed
    named = [item for item in items if split_title(item.text).rank < PART_RANK]
    is_a_list = any(item.box is not None or item.role is not Role.UNKNOWN or statuses_of(item) for item in named)
    return named if len(named) > 1 and is_a_list else []


def _other_headings(sections: list[Node]) -> list[Node]:
    """Those below "Milestones", or else several of one level with boxes or a status."""
    headings = [section for section in sections if section.kind == "heading" and section.level]
    below = [part for part in headings if not part.is_named and part.parent and part.parent.role is Role.MILESTONES]
    if below:
        return below
    # "4. Verification" is a milestone where it has boxes; "Validation" is the plan's own section.
    free = [part for part in headings if part.role in (Role.UNKNOWN, Role.STEPS) and not part.is_named]
    free += [part for part in headings if part.role in TESTING and split_title(part.text).id]
    marked = [
        part for part in sorted(free, key=lambda part: part.line) if _has_boxes(part) or part.has(Role.STATUS, *JUDGED)
    ]
    for level in range(1, 7):
        group = [part for part in marked if part.level == level]
        if len(group) > 1 and any(_has_boxes(part) or part.has(Role.STATUS) for part in group):
            return group
    return []


def _has_boxes(section: Node) -> bool:
    return any(node.box is not None for node in section.walk())


def with_states(milestones: list[Milestone], document: Document) -> list[Milestone]:
    """Makes the ids unique too: a file may hold several plans, each with a milestone 1."""
    by_id: defaultdict[str, list[Milestone]] = defaultdict(list)
    for milestone in milestones:
        alike = by_id[milestone.id]
        alike.append(milestone)
        milestone.id += f"-{len(alike)}" if len(alike) > 1 else ""
    for note in document.notes:
        # By its place, since a plan added above it takes over the plain ids.
        alike = by_id.get(note.milestone) or by_id.get(note.milestone.rpartition("-")[0], [])
        above = [each for each in alike if each.node.line <= note.line]
        named = [each for each in above if each.id == note.milestone and each.note_line() == above[-1].note_line()]
        for milestone in named or above[-1:]:
            milestone.note = note
    for milestone in milestones:
        stated = milestone.stated_state()
        milestone.is_stated = stated is not None
        milestone.state = stated or (State.DONE if any(map(_is_done_group, milestone.node.above())) else State.OPEN)
    return milestones


def _is_done_group(section: Node) -> bool:
    """Whether it is a heading such as "Completed", or one of several plans that is done."""
    if not section.parent or (section.level == 1 and len(section.parent.children) == 1):
        return False
    name = section.text.lower().removesuffix(" milestones")
    texts = [name] if is_state(name) else [status.text for status in statuses_of(section)]
    return State.DONE in map(state_of, texts)
