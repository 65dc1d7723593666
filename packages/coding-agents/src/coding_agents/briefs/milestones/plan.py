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
    _attach_mentions(milestones, document)
    for section in document.sections:
        if section.topic is Topic.PROGRESS and section.is_named:
            _follow_progress(section, milestones)
    return with_notes(milestones, document)


def milestone_at(node: Node, default_id: str) -> Milestone:
    """A row's id and title are in its first cells, besides that of its status."""
    texts = [node.text]
    if node.kind == "row":
        cells = [cell for cell in node.children if cell.topic not in (Topic.STATUS, *topics.JUDGED, *topics.TESTING)]
        texts = [cell.children[0].text for cell in cells if cell.children[0].text]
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
    """A line names one as its own title does, or by "M2" or "Phase 2"; a row of a status table by its id alone."""
    by_key: dict[str, list[Milestone]] = {}
    inside: set[int] = set()
    for milestone in milestones:
        inside.update(milestone.node.span())
        by_key.setdefault(id_key(milestone.id), []).append(milestone)
    for node in document.sections + document.blocks:
        if node.line in inside or node.kind == "code":
            continue
        own, rest, rank = split_title(node.text)
        if node.topic in (Topic.REQUIREMENTS, Topic.DECISIONS) and not node.is_section() and rest[1:2].isalnum():
            continue  # A sentence such as "Milestone 2 needs the parser unchanged" may bind any of them.
        if node.kind == "row" and node.named(Topic.STATUS):
            own, rank = milestone_at(node, "").id, Rank.MILESTONE
        named = by_key.get(id_key(own))
        if named and rank < Rank.NUMBER and (rank <= Rank.PHASE or rank is split_title(named[0].node.text).rank):
            around = set(node.above())
            nearest = max(named, key=lambda each: len(around.intersection(each.node.above())))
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
    for note in document.notes:
        ids = (note.milestone, note.milestone.rpartition("-")[0])
        above = [each for each in milestones if each.id in ids and each.node.line <= note.line]
        if above:
            above[-1].note = note
    for milestone, unique in zip(milestones, inline.unique_ids([each.id for each in milestones]), strict=True):
        milestone.id = unique
    return milestones


def single_tasks(holder: Node) -> list[Milestone]:
    """Boxes and headings with ids of their own, such as T012 or 2.1, which can be taken alone."""
    tasks = []
    for node in holder.walk():
        is_subheading = node.kind == "heading" and node.level > 1 and not node.is_named
        if (node.box or is_subheading) and split_title(node.text).id and node is not holder:
            tasks.append(milestone_at(node, ""))
    return tasks
