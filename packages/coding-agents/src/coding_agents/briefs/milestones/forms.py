"""The forms in which plans list their milestones: headings, rows of a table, or items of a list."""

from collections import defaultdict
from enum import IntEnum

from coding_agents.briefs import topics
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.milestone import statuses_of
from coding_agents.briefs.milestones.titles import Rank, split_title
from coding_agents.briefs.node import Node, outermost
from coding_agents.briefs.topics import Topic
from coding_agents.briefs.tree import LABEL


class Form(IntEnum):
    """A plan's milestones are of the first form that it has. Titles with a `Rank` come before all of these."""

    AMONG_CRITERIA, ROW, LISTED_ITEM, LISTED_HEADING, MARKED_HEADING, BOX, STEP, NONE = range(10, 18)


def milestone_nodes(document: BriefDocument) -> list[Node]:
    by_form: dict[int, list[Node]] = defaultdict(list)
    for section in document.sections[1:]:
        by_form[_form_of_section(section)].append(section)
    for block in document.blocks:
        by_form[_form_of_block(block)].append(block)
    alone: list[Node] = []
    for rank in range(Rank.NUMBER):
        found = _without_title(by_form[rank])
        if len(found) > 1:
            return found
        # Alone, "# Phase 2: Billing" is the plan's own title, and "## S3 bucket" is no milestone.
        if found and not alone and 1 < found[0].level <= 6 and rank < Rank.CODE:
            alone = found
    rows = [row for row in by_form[Form.ROW] if row.columns == by_form[Form.ROW][0].columns]
    return alone or by_form[Form.AMONG_CRITERIA] or rows or _untitled(by_form, document)


def _untitled(by_form: dict[int, list[Node]], document: BriefDocument) -> list[Node]:
    """A plain list under "Milestones" may be rules for writing them, and headings after a list of boxes a report."""
    if any(item.is_numbered or split_title(item.text).id or _is_marked(item) for item in by_form[Form.LISTED_ITEM]):
        return by_form[Form.LISTED_ITEM]
    headings, marked = by_form[Form.LISTED_HEADING], _without_title(by_form[Form.MARKED_HEADING])
    if not headings and len(marked) > 1 and marked[0].level == marked[1].level and any(map(_is_marked, marked)):
        headings = marked
    boxes = by_form[Form.BOX]
    if headings and not (boxes and boxes[0].line < headings[0].line):
        return headings
    if boxes or document.has(*topics.JUDGED, Topic.CHANGES):
        return boxes
    return by_form[Form.STEP]


def _form_of_section(section: Node) -> int:
    title = split_title(section.text)
    is_work = section.topic in (Topic.UNKNOWN, Topic.STEPS)
    if is_work and 0 < section.level < LABEL and title.rank <= Rank.CODE:
        return title.rank
    if section.kind != "heading":
        return Form.NONE
    if section.topic in topics.JUDGED and title.rank <= Rank.PHASE:
        return Form.AMONG_CRITERIA
    if section.above()[0].topic is Topic.MILESTONES and not section.is_named:
        return Form.LISTED_HEADING
    # A numbered "Verification" is a milestone where it has boxes; "Validation" is the plan's own section.
    may_be_work = (is_work and not section.is_named) or (title.id and section.topic in (*topics.TESTING, Topic.STEPS))
    if may_be_work and (section.boxes() or section.named(Topic.STATUS, *topics.JUDGED)):
        return Form.MARKED_HEADING
    return Form.NONE


def _form_of_block(block: Node) -> Form:
    if block.topic not in topics.TRACKING:
        return Form.NONE
    if block.kind == "row":
        rank = min(split_title(block.text).rank, split_title(f"{block.columns[0]} {block.text}").rank)
        if rank <= Rank.PHASE or block.topic is Topic.MILESTONES or block.named(Topic.STATUS):
            return Form.ROW
    if block.kind == "item" and block.topic is Topic.MILESTONES:
        return Form.LISTED_ITEM
    if block.box is not None:
        return Form.BOX
    if block.is_numbered and block.topic is Topic.STEPS:
        return Form.STEP
    return Form.NONE


def _without_title(sections: list[Node]) -> list[Node]:
    """The outermost, but not a single one that only holds the others."""
    found = outermost(sections)
    if len(found) == 1 and len(sections) > 2:
        return _without_title(sections[1:])
    return found


def _is_marked(node: Node) -> bool:
    return bool(node.boxes() or statuses_of(node))
