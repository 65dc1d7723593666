"""The forms in which plans list their milestones: titles, rows of a table, headings with boxes, or items of a list."""

from coding_agents.briefs import topics
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.titles import Rank, names_milestone, split_title
from coding_agents.briefs.node import Node, outermost
from coding_agents.briefs.topics import Topic
from coding_agents.briefs.tree import LABEL

_LARGER_THAN_STEP = [Rank.MILESTONE, Rank.PHASE, Rank.STAGE, Rank.TASK]


def milestone_nodes(document: BriefDocument) -> list[Node]:
    """Those of the first form that the plan has."""
    headings = [section for section in document.sections[1:] if section.kind == "heading"]
    labels = [section for section in document.sections if section.kind == "label" and 0 < section.level < LABEL]
    blocks = [block for block in document.blocks if block.topic in topics.TRACKING]
    boxes = [block for block in blocks if block.box]
    named_boxes = [box for box in boxes if box.topic is Topic.PROGRESS and names_milestone(box.text)]
    return (
        _titled(headings, _LARGER_THAN_STEP)
        or _titled(labels, _LARGER_THAN_STEP)
        or _lone_or_judged(headings)
        or _titled(headings + labels, [Rank.STEP])
        or _rows(blocks)
        or _listed(blocks)
        or _untitled(headings)
        or (named_boxes if len(named_boxes) > 1 else boxes)  # Beside those, other boxes are a diary.
    )


def _titled(sections: list[Node], ranks: list[Rank]) -> list[Node]:
    """Those such as "Phase 2", of the highest rank that has several."""
    work = [section for section in sections if section.topic in (Topic.UNKNOWN, Topic.STEPS)]
    for rank in ranks:
        found = _without_title([section for section in work if split_title(section.text).rank == rank])
        if found:
            return found
    return []


def _lone_or_judged(headings: list[Node]) -> list[Node]:
    """A single "Task 1", or the "M1" and "M2" of a criteria section. A lone "Phase 2" is only an outlook."""
    work = [each for each in headings if each.level > 1 and each.topic in (*topics.HOLDING_WORK, *topics.JUDGED)]
    found = outermost([heading for heading in work if split_title(heading.text).rank <= Rank.TASK])
    titles = [split_title(heading.text) for heading in found]
    return found if any(title.rank is Rank.MILESTONE or title.id == "1" for title in titles) else []


def _rows(blocks: list[Node]) -> list[Node]:
    """Those of a table of milestones, or of one with a status column, and of later tables with the same columns."""
    tables: dict[str, list[Node]] = {}
    for row in blocks:
        if row.kind == "row":
            is_named = names_milestone(row.text) or names_milestone(f"{row.children[0].text} {row.text}")
            if is_named or row.topic is Topic.MILESTONES or row.named(Topic.STATUS):
                tables.setdefault("|".join(cell.text for cell in row.children), []).append(row)
    return next(iter(tables.values()), [])


def _listed(blocks: list[Node]) -> list[Node]:
    """The items under "Milestones", with boxes, numbers or ids. Plain bullets may be rules for writing plans."""
    items = [block for block in blocks if block.kind == "item" and block.topic is Topic.MILESTONES]
    return items if any(item.box or item.is_numbered or split_title(item.text).id for item in items) else []


def _untitled(headings: list[Node]) -> list[Node]:
    """Several that stand under "Milestones", or have boxes or a status."""
    found = _without_title(
        [each for each in headings if _holds_work(each) and (_is_marked(each) or each.named(*topics.JUDGED))]
    )
    return found if any(map(_is_marked, found)) else []


def _holds_work(heading: Node) -> bool:
    """A numbered "Verification" can be a milestone, but "Validation" is the plan's own section."""
    if heading.is_named:
        return heading.topic in (*topics.TESTING, Topic.STEPS) and bool(split_title(heading.text).id)
    return heading.topic in topics.HOLDING_WORK


def _is_marked(heading: Node) -> bool:
    return bool(heading.boxes() or heading.named(Topic.STATUS) or heading.above()[0].topic is Topic.MILESTONES)


def _without_title(sections: list[Node]) -> list[Node]:
    """The outermost, if there are several. A single one only holds the others."""
    found = outermost(sections)
    return _without_title(sections[1:]) if len(found) == 1 else found
