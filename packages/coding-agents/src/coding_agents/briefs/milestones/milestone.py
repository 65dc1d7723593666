"""One milestone: where the plan speaks of it, how it stands, and what it asks for."""

from dataclasses import dataclass, field, replace

from coding_agents.briefs import checks, criteria, inline, topics
from coding_agents.briefs.milestones import titles
from coding_agents.briefs.milestones.notes import Note
from coding_agents.briefs.milestones.titles import BLOCKED, DONE, OPEN, Rank, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic

_WORK = {Topic.STEPS, Topic.CHANGES}


@dataclass(eq=False)
class Milestone:
    id: str
    title: str
    node: Node
    mentions: list[Node] = field(default_factory=list)  # What starts by naming it elsewhere in the plan.
    note: Note | None = None
    default: str = OPEN  # How it stands where nothing of its own says.

    def entries(self) -> list[Node]:
        """Its own node, and its rows in status tables and items in progress lists."""
        return [self.node] + [node for node in self.mentions if node.topic in topics.TRACKING and node.outer]

    def statuses(self) -> list[Node]:
        return [status for node in self.entries() for status in statuses_of(node)]

    def boxes(self) -> list[Node]:
        """Those of its entries and its tasks."""
        nodes = [*self.entries(), *self.node.boxes()]
        return [node for node in nodes if node.box and node.topic not in topics.NO_WORK]

    def marks(self) -> list[Node]:
        """What says how it stands: its statuses, else its own boxes, else those of its tasks."""
        own_boxes = [node for node in self.entries() if node.box]
        return self.statuses() or own_boxes or self.boxes()

    def state(self) -> str:
        """By its marks and our note."""
        if DONE in states_of(self.statuses()) or inline.is_struck(self.node.text):
            return DONE
        states = states_of(self.marks())
        if self.note:
            states.add(self.note.state)
        for state in BLOCKED, OPEN, DONE:
            if state in states:
                return state
        tasks = [task for task in self.node.blocks() if task.outer]
        return DONE if tasks and all(DONE in states_of(statuses_of(task)) for task in tasks) else self.default

    def criteria(self, own: Node) -> list[Node]:
        """Its criteria, steps and boxes; else its work and what its validation says. `own` is what is read of it."""
        if own.topic in topics.JUDGED:
            return criteria.criteria_in(own)
        stated = criteria.under_topics(own, *topics.JUDGED)
        for node in self.mentions:
            if node.topic in topics.JUDGED:
                stated += criteria.criteria_in(node) if node.is_section() else [node]
        boxes = _steps_and_boxes(own)
        if stated or (boxes and own.kind != "item"):  # Below an item, plain items are work just as boxes are.
            return stated + boxes
        parts = [each for each in own.children if each.is_section() and not each.is_named and each.kind != "cell"]
        parts = [part for part in parts if not split_title(part.text).id.startswith(f"{self.id}.")]
        parts += own.named(Topic.REQUIREMENTS)
        if len(parts) > 1 and not own.named(*_WORK):
            return []  # Any of them may be a design, a reason or the work, so the caller must point.
        work = [node for part in own.named(*_WORK) or [own] for node in criteria.criteria_in(part, set(Topic) - _WORK)]
        work = [node for node in work if split_title(node.text).name() not in ("", self.title)]
        return (work or [own.alone(self.title)]) + criteria.under_topics(own, *topics.TESTING)


def _steps_and_boxes(parent: Node) -> list[Node]:
    """A task or step is taken without what is under it. A box counts at any depth, since it will be ticked."""
    found = []
    lists_of_work = {item.outer for item in parent.blocks() if not item.box and item.boxes()}
    for node in parent.children:
        if node.topic in (*topics.JUDGED, *topics.NO_WORK) or checks.is_step_to_fail(node):
            continue
        if node.is_section() and split_title(node.text).rank in (Rank.TASK, Rank.STEP):
            found.append(node.alone(split_title(node.text).name()))
        if node.kind == "item" and node.outer in lists_of_work and not node.boxes():
            found.append(node)
        elif node.is_section() or not node.box:
            found += _steps_and_boxes(node)
        elif not checks.is_only_commands(node):
            subtasks = [child for child in node.children if child.box and split_title(child.text).id]
            found += [replace(node, children=[child for child in node.children if child not in subtasks]), *subtasks]
    return found


def statuses_of(node: Node) -> list[Node]:
    """Where words say how a node stands, each cut down to those words: in its title, first line, label or cell."""
    openings = [first.alone(first.text.removeprefix("State: ")) for first in node.children[:1] if first.kind == "text"]
    found = [opening for opening in openings if titles.is_state(opening.text)]
    is_status_row = node.kind == "row" and node.named(Topic.STATUS)
    if titles.status_in(node.text) and not (node.box or is_status_row):
        found.append(node.alone(titles.status_in(node.text)))
    for section in node.named(Topic.STATUS):
        found += section.blocks()[:1] or statuses_of(section)
    return found


def states_of(marks: list[Node]) -> set[str]:
    """What these boxes or statuses say."""
    return {titles.state_of(mark.box or mark.text) for mark in marks if mark.box or mark.text}
