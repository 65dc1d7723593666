"""A plan's milestones, each with the places that say how it stands."""

from collections import Counter
from functools import lru_cache

from coding_agents.briefs import inline, topics
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.forms import milestone_nodes
from coding_agents.briefs.milestones.milestone import Milestone, states_of, statuses_of
from coding_agents.briefs.milestones.titles import DONE, Rank, id_key, is_state, split_title, state_of
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic


def find_milestones(document: BriefDocument) -> list[Milestone]:
    milestones = []
    positions: Counter[object] = Counter()  # A file may hold several plans, each with its own list under "Milestones".
    for node in milestone_nodes(document):
        own_list = node.topic is Topic.MILESTONES and node.parent
        positions[own_list] += 1
        milestones.append(milestone_at(node, str(positions[own_list])))
    if milestones:
        _attach_mentions(milestones, document)
    for section in document.sections:
        if section.topic is Topic.PROGRESS and section.is_named:
            _follow_progress(section, milestones)
    return with_notes(milestones, document)


def milestone_at(node: Node, default_id: str) -> Milestone:
    """A row's id and title are in its first cells, besides that of its status."""
    texts = [node.text]
    if node.kind == "row":
        texts = []
        for cell in node.children:
            if cell.topic not in (Topic.STATUS, Topic.NOTES, *topics.JUDGED, *topics.TESTING) and cell.children[0].text:
                texts.append(cell.children[0].text)
    first, second, *_ = *texts, "", ""
    milestone = Milestone(split_title(first).id or default_id, split_title(first).name() or second, node)
    if any(map(_is_done_group, node.above())):
        milestone.default = DONE
    return milestone


@lru_cache(maxsize=64)  # Each milestone of a group asks.
def _is_done_group(section: Node) -> bool:
    """Whether it is a heading such as "Completed", or one of several plans that is done."""
    if not section.parent or (section.level == 1 and len(section.parent.children) == 1):
        return False
    name = section.text.lower().removesuffix(" milestones")
    return (is_state(name) and state_of(name) == DONE) or DONE in states_of(statuses_of(section))


def _attach_mentions(milestones: list[Milestone], document: BriefDocument) -> None:
    """A line names one by "M2" or "Phase 2"; by "Task 2" only among tasks, and by a number in a status table."""
    by_key: dict[str, list[Milestone]] = {}
    inside: set[int] = set()
    own_rank = split_title(milestones[0].node.text).rank
    for milestone in milestones:
        inside.update(milestone.node.span())
        by_key.setdefault(id_key(milestone.id), []).append(milestone)
    for node in document.sections + document.blocks:
        if node.line in inside or node.kind == "code":
            continue
        own, _, rank = split_title(node.text)
        is_naming = rank <= Rank.PHASE or (rank is own_rank and rank <= Rank.CODE)
        if node.kind == "row" and node.named(Topic.STATUS):
            own, is_naming = milestone_at(node, "").id, True
        if is_naming and id_key(own) in by_key:
            around = set(node.above())
            nearest = max(by_key[id_key(own)], key=lambda each: len(around.intersection(each.node.above())))
            nearest.mentions.append(node)


def _follow_progress(progress: Node, milestones: list[Milestone]) -> None:
    """A plan whose progress is all ticked is finished, unless that progress ends with an earlier milestone."""
    boxes = progress.boxes()
    own = [milestone for milestone in milestones if progress.parent in milestone.node.above()]
    if states_of(boxes) == {DONE} and not any(boxes[-1] in milestone.mentions for milestone in own[:-1]):
        for milestone in own:
            milestone.default = DONE


def with_notes(milestones: list[Milestone], document: BriefDocument) -> list[Milestone]:
    """Makes the ids unique too. A note is found by its place, since a plan added above it takes over the plain ids."""
    alike: dict[str, list[Milestone]] = {}
    for milestone, unique in zip(milestones, inline.unique_ids([each.id for each in milestones]), strict=True):
        alike.setdefault(milestone.id, []).append(milestone)
        milestone.id = unique
    for note in document.notes:
        owner = None
        for each in alike.get(note.milestone) or alike.get(note.milestone.rpartition("-")[0], []):
            is_same_list = owner is not None and owner.id == note.milestone and each.node.line in owner.node.outer
            if each.node.line <= note.line and not is_same_list:
                owner = each
        if owner:
            owner.note = note
    return milestones


def single_tasks(holder: Node) -> list[Milestone]:
    """Boxes and headings with ids of their own, such as T012 or 2.1, which can be taken alone."""
    tasks = []
    for node in holder.walk():
        is_subheading = node.kind == "heading" and node.level > 1 and not node.is_named
        if (node.box is not None or is_subheading) and split_title(node.text).id and node is not holder:
            tasks.append(milestone_at(node, ""))
    return tasks
