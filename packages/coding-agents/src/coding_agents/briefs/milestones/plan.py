"""A plan's milestones, each with the places that say how it stands."""

from collections import Counter
from functools import lru_cache

from coding_agents.briefs import roles
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.forms import milestone_nodes
from coding_agents.briefs.milestones.milestone import Milestone, statuses_of
from coding_agents.briefs.milestones.status import MilestoneState, is_state, state_of
from coding_agents.briefs.milestones.titles import id_key, named_key, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role


def find_milestones(document: BriefDocument) -> list[Milestone]:
    sections = [section for section in document.sections if section.role not in roles.NO_WORK]
    blocks = []
    for section in sections:
        if section.role in (*roles.HOLDING_WORK, Role.PROGRESS, Role.STATUS):
            blocks += section.blocks()
    milestones = []
    positions: Counter[Node | None] = Counter()
    for node in milestone_nodes(sections, blocks):
        # A file may hold several plans, each with its own list under "Milestones".
        holder = node.parent if node.role is Role.MILESTONES else None
        positions[holder] += 1
        milestones.append(milestone_at(node, str(positions[holder])))
    _attach_marks(milestones, blocks)
    for section in sections:
        if section.role is Role.PROGRESS and section.is_named:
            _follow_progress(section, milestones)
    return with_notes(milestones, document)


def milestone_at(node: Node, default_id: str) -> Milestone:
    """A row's id and title are in its first cells, besides that of its status."""
    cells = [cell for cell in node.children if cell.kind == "cell" and not cell.is_status_cell() and cell.statements()]
    own, title, _ = split_title(cells[0].children[0].text if cells else node.text)
    if not title and len(cells) > 1 and cells[1].role not in (*roles.JUDGED, *roles.TESTING, Role.NOTES):
        title = cells[1].children[0].text
    default = MilestoneState.DONE if any(map(_is_done_group, node.above())) else MilestoneState.OPEN
    return Milestone(own or default_id, title, node, default=default)


@lru_cache(maxsize=64)  # Each milestone of a group asks.
def _is_done_group(section: Node) -> bool:
    """Whether it is a heading such as "Completed", or one of several plans that is done."""
    if not section.parent or (section.level == 1 and len(section.parent.children) == 1):
        return False
    name = section.text.lower().removesuffix(" milestones")
    texts = [name] if is_state(name) else [status.text for status in statuses_of(section)]
    return MilestoneState.DONE in map(state_of, texts)


def _attach_marks(milestones: list[Milestone], blocks: list[Node]) -> None:
    """A plan that describes its milestones in one place often keeps their status in a table or list of its own."""
    by_key: dict[str, list[Milestone]] = {}
    inside: set[int] = set()
    for milestone in milestones:
        inside.update(milestone.node.span())
        if milestone.node.kind != "row" and milestone.node.box is None:
            by_key.setdefault(id_key(milestone.id), []).append(milestone)
    for block in blocks if by_key else []:
        if block.line in inside or (block.box is None and not statuses_of(block)):
            continue
        key = (
            id_key(milestone_at(block, "").id)
            if block.kind == "row"
            else named_key(block.text, milestones[0].node.text)
        )
        if key in by_key:
            nearest = max(by_key[key], key=lambda each: len(set(each.node.above()) & set(block.above())))
            nearest.marks.append(block)


def _follow_progress(progress: Node, milestones: list[Milestone]) -> None:
    """A plan whose progress is all ticked is finished, unless that progress ends with an earlier milestone."""
    boxes = [node for node in progress.walk() if node.box is not None]
    own = [milestone for milestone in milestones if progress.parent in milestone.node.above()]
    is_ticked = {state_of(f"[{node.box}]") for node in boxes} == {MilestoneState.DONE}
    if is_ticked and not any(boxes[-1] in milestone.marks for milestone in own[:-1]):
        for milestone in own:
            milestone.default = MilestoneState.DONE


def with_notes(milestones: list[Milestone], document: BriefDocument) -> list[Milestone]:
    """Makes the ids unique too: a file may hold several plans, each with a milestone 1."""
    by_id: dict[str, list[Milestone]] = {}
    for milestone in milestones:
        alike = by_id.setdefault(milestone.id, [])
        alike.append(milestone)
        if len(alike) > 1:
            milestone.id += f"-{len(alike)}"
    for note in document.notes:
        # By its place, since a plan added above it takes over the plain ids.
        alike = by_id.get(note.milestone) or by_id.get(note.milestone.rpartition("-")[0], [])
        above = [each for each in alike if each.node.line <= note.line]
        named = [each for each in above if each.id == note.milestone and each.note_line() == above[-1].note_line()]
        for milestone in named or above[-1:]:
            milestone.note = note
    return milestones


def single_tasks(holder: Node) -> list[Milestone]:
    """Boxes and headings with ids of their own, such as T012 or 2.1, which can be taken alone."""
    nodes = [node for node in holder.walk() if node.box is not None or (1 < node.level < 7 and not node.is_named)]
    return [milestone_at(node, "") for node in nodes if split_title(node.text).id and node is not holder]
