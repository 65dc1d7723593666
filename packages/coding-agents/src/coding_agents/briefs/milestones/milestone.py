"""One milestone: where the plan speaks of it, and how it stands."""

import re
from dataclasses import dataclass, field, replace

from coding_agents.briefs import inline, roles
from coding_agents.briefs.milestones.notes import Note
from coding_agents.briefs.milestones.status import MilestoneState, is_state, state_of, words_in_title
from coding_agents.briefs.node import Node

_STATUS_FIELD = re.compile(r"[|·,;] ?status: ?([^|·,;]*\w)", re.IGNORECASE)  # "Owner: me | Status: done"


@dataclass(eq=False)
class Milestone:
    id: str
    title: str
    node: Node
    marks: list[Node] = field(default_factory=list)  # Its rows in status tables and items in progress lists.
    note: Note | None = None
    default: MilestoneState = MilestoneState.OPEN  # How it stands where nothing of its own says.

    def note_line(self) -> int:
        """The note on its outcome goes before this line."""
        return max(self.node.end, self.node.outer.stop)

    def statuses(self) -> list[Node]:
        return [status for node in (self.node, *self.marks) for status in statuses_of(node)]

    def boxes(self) -> list[Node]:
        """Its own, and those of its tasks."""
        nodes = [*self.marks, *self.node.walk()]
        return [node for node in nodes if node.box is not None and node.role not in roles.NO_WORK]

    @property
    def state(self) -> MilestoneState:
        return self.stated() or self.default

    def stated(self) -> MilestoneState | None:
        """By its status, else by its own box, else by its tasks, else by our note."""
        written = {state_of(status.text) for status in self.statuses() if status.text}
        if MilestoneState.DONE in written or inline.is_struck(self.node.text):
            return MilestoneState.DONE
        states = written or self._states_of_tasks()
        noted = MilestoneState(self.note.state) if self.note else None
        if MilestoneState.BLOCKED in (*states, noted):
            return MilestoneState.BLOCKED
        if MilestoneState.OPEN in states:
            return MilestoneState.OPEN
        return MilestoneState.DONE if states else noted

    def _states_of_tasks(self) -> set[MilestoneState]:
        own = [node for node in self.boxes() if node is self.node or node in self.marks]
        boxes = [f"[{node.box}]" for node in own or self.boxes()]
        if self.note:  # Recording the outcome could not tick an unknown word, which may be a tag.
            boxes = list(filter(inline.BOX.search, boxes))
        tasks = [statuses_of(block) for block in self.node.blocks() if block.kind in ("item", "row")]
        if not boxes and all(tasks):
            return {state_of(statuses[0].text) for statuses in tasks}
        return set(map(state_of, boxes))


def statuses_of(node: Node) -> list[Node]:
    """Where words say how a node stands, each cut down to those words: in its title, first line, label or cell."""
    found = []
    if node.box is None and words_in_title(node.text):
        found.append(replace(node, text=words_in_title(node.text)))
    for first in node.children[:1]:
        if first.kind == "text" and is_state(first.text):
            found.append(first)
        found += [replace(first, text=said) for said in _STATUS_FIELD.findall(first.whole())]
    for child in node.subsections():
        if child.role is roles.Role.STATUS or child.is_status_cell():
            found += child.blocks()[:1] or statuses_of(child)
    return found
