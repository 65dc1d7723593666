"""The forms in which plans list their milestones: headings, bold lines, rows of a table, or items of a list."""

from coding_agents.briefs import topics
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.milestone import statuses_of
from coding_agents.briefs.milestones.titles import Rank, id_key, names_milestone, split_title
from coding_agents.briefs.node import Node, outermost
from coding_agents.briefs.topics import Topic
from coding_agents.briefs.tree import LABEL


def milestone_nodes(document: BriefDocument) -> list[Node]:
    """Those of the first form that the plan has."""
    headings = [section for section in document.sections[1:] if section.kind == "heading"]
    labels = [section for section in document.sections if section.kind == "label" and 0 < section.level < LABEL]
    boxes = [block for block in document.blocks if block.box is not None and block.topic in topics.TRACKING]
    titled = _titled(headings)
    if len(titled) > 1:
        return titled
    return (
        _labelled(labels, boxes)
        or titled
        or [heading for heading in headings if heading.topic in topics.JUDGED and names_milestone(heading.text)]
        or _rows(document.blocks)
        or _listed(document.blocks)
        or _untitled(headings, boxes)
        or boxes
        or _steps(document)
    )


def _titled(sections: list[Node]) -> list[Node]:
    """Those such as "Phase 2", of the highest rank that has several; else a single "Milestone 2" or "Task 1"."""
    work = [section for section in sections if section.topic in (Topic.UNKNOWN, Topic.STEPS)]
    alone: list[Node] = []
    for rank in range(Rank.CODE):
        found = _without_title([section for section in work if split_title(section.text).rank == rank])
        if len(found) > 1:
            return found
        # Alone, "# Phase 1: Billing" is the plan's own title, and "## Phase 2" is an outlook.
        if found and found[0].level > 1 and (rank == Rank.MILESTONE or split_title(found[0].text).id == "1"):
            alone = alone or found
    return alone


def _labelled(labels: list[Node], boxes: list[Node]) -> list[Node]:
    """Lines such as "**Milestone 2**", unless the progress names a milestone that they leave out."""
    found = _titled(labels)
    ids = {id_key(split_title(label.text).id) for label in found}
    for box in boxes:
        if box.topic is Topic.PROGRESS and names_milestone(box.text) and id_key(split_title(box.text).id) not in ids:
            return []
    return found if len(found) > 1 else []


def _rows(blocks: list[Node]) -> list[Node]:
    """Those of a table of milestones, or of one with a status column, and of later tables like it."""
    rows = []
    for row in blocks:
        if row.kind == "row" and row.topic in topics.TRACKING:
            is_named = names_milestone(row.text) or names_milestone(f"{row.columns[0]} {row.text}")
            if is_named or row.topic is Topic.MILESTONES or row.named(Topic.STATUS):
                rows.append(row)
    return [row for row in rows if row.columns == rows[0].columns]


def _listed(blocks: list[Node]) -> list[Node]:
    """The items under "Milestones". With no number, id or mark, they may be rules for writing milestones."""
    items = [block for block in blocks if block.kind == "item" and block.topic is Topic.MILESTONES]
    if any(item.is_numbered or _is_marked(item) or split_title(item.text).id for item in items):
        return items
    return []


def _untitled(headings: list[Node], boxes: list[Node]) -> list[Node]:
    """Those under "Milestones", or several with boxes or a status. After a list of boxes, they are a report."""
    found = [each for each in headings if each.above()[0].topic is Topic.MILESTONES and not each.is_named]
    if not found:
        found = _without_title(list(filter(_holds_work, headings)))
        if len(found) < 2 or found[0].level != found[1].level or not any(map(_is_marked, found)):
            return []
    return [] if boxes and boxes[0].line < found[0].line else found


def _steps(document: BriefDocument) -> list[Node]:
    """Numbered steps, unless the plan has criteria, which they only lead to."""
    if document.has(*topics.JUDGED, Topic.CHANGES):
        return []
    return [block for block in document.blocks if block.is_numbered and block.topic is Topic.STEPS]


def _holds_work(heading: Node) -> bool:
    """A numbered "Verification" can be a milestone, but "Validation" is the plan's own section."""
    is_unknown = heading.topic in (Topic.UNKNOWN, Topic.STEPS) and not heading.is_named
    is_numbered = heading.topic in (*topics.TESTING, Topic.STEPS) and split_title(heading.text).id
    return bool((is_unknown or is_numbered) and (_is_marked(heading) or heading.named(*topics.JUDGED)))


def _without_title(sections: list[Node]) -> list[Node]:
    """The outermost, but not a single one that only holds the others."""
    found = outermost(sections)
    if len(found) == 1 and len(sections) > 2:
        return _without_title(sections[1:])
    return found


def _is_marked(node: Node) -> bool:
    return bool(node.boxes() or statuses_of(node))
