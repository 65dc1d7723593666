"""One milestone: where the plan speaks of it, how it stands, and what it asks for."""

import re
from dataclasses import dataclass, field, replace

from coding_agents.briefs import checks, criteria, inline, words
from coding_agents.briefs.milestones.notes import Note
from coding_agents.briefs.milestones.status import State, is_state, state_of, words_in_title
from coding_agents.briefs.milestones.titles import STEP_RANK, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import EXCLUDING, JUDGED, Role

NO_WORK = (*EXCLUDING, Role.TEMPLATE, Role.BACKLOG, Role.DIARY, Role.QUESTIONS, Role.NOTES, Role.DECISIONS)


@dataclass(eq=False)
class Milestone:
    id: str
    title: str
    node: Node
    marks: list[Node] = field(default_factory=list)  # Its rows in status tables and items in progress lists.
    note: Note | None = None
    state: State = State.OPEN
    is_stated: bool = False  # The plan says how it stands; otherwise `state` is by default.

    def note_line(self) -> int:
        """The note on its outcome goes before this line."""
        return max(self.node.end, self.node.outer.stop)

    def statuses(self) -> list[Node]:
        """Where words say how it stands, each cut down to those words."""
        return [status for node in (self.node, *self.marks) for status in statuses_of(node)]

    def own_boxes(self) -> list[Node]:
        return [node for node in (self.node, *self.marks) if node.box is not None]

    def task_boxes(self) -> list[Node]:
        """People also use ✅ as a bullet, for what is only wished for. It counts where each task has a sign."""
        work = [node for node in self.node.walk() if node.role not in NO_WORK and node is not self.node]
        tasks = [node for node in work if node.kind == "item"]
        are_signs = all(task.box is not None and task.role not in JUDGED for task in tasks)
        return [node for node in work if node.box is not None and (are_signs or node.box != "✅")]

    def stated_state(self) -> State | None:
        """By its status, else by its boxes, else by our note. None where nothing of its own says."""
        noted = State(self.note.state) if self.note else None
        written = [state_of(status.text) for status in self.statuses() if status.text]
        if State.DONE in written or inline.is_struck(self.node.text):
            return State.DONE
        if State.BLOCKED in (*written, noted):
            return State.BLOCKED
        boxes = [f"[{node.box}]" for node in self.own_boxes() or self.task_boxes()]
        # Recording the outcome could not tick an unknown word, which may be a tag.
        states = {state_of(box) for box in boxes if not noted or inline.BOX.search(box)}
        tasks = [block for block in self.node.blocks() if block.kind in ("item", "row")]
        if not states and tasks and all(map(statuses_of, tasks)):
            states = {state_of(status.text) for task in tasks for status in statuses_of(task)}
        if State.BLOCKED in states:
            return State.BLOCKED
        if written or State.OPEN in states:
            return State.OPEN
        return State.DONE if states else noted


def statuses_of(node: Node) -> list[Node]:
    """A node's status in its title, its first line, a `Status:` label or a table's cell."""
    found = [replace(node, text=words_in_title(node.text))] if node.box is None and words_in_title(node.text) else []
    found += [first for first in node.children[:1] if first.kind == "text" and is_state(first.text)]
    for first in node.children[:1]:  # As in "Owner: me | Status: done".
        found += [replace(first, text=said) for said in re.findall(r"(?i)[|·,;] ?status: ?([^|·,;]*\w)", first.whole())]
    for child in node.subsections():
        is_column = child.kind == "cell" and words.is_named(child.text, "milestones", "status_columns")
        is_sign = child.kind == "cell" and not child.text and is_state(child.whole())
        if child.role is Role.STATUS or is_column or is_sign:
            found += child.blocks()[:1]
    return found


def criteria_of(milestone: Milestone, *, has_others: bool) -> list[Node]:
    """Its criteria, steps and boxes; else its list and subheadings; else its prose; else its title.

    `has_others`: the plan gives it criteria elsewhere.
    """
    node = milestone.node
    found = criteria.criteria_in(node) if node.role in JUDGED else criteria.under_roles(node, *JUDGED) + _tasks(node)
    if found or has_others:
        return found
    holders = [part for part in node.sections() if part.role in (node.role, Role.UNKNOWN, Role.STEPS, Role.CHANGES)]
    said = [block for part in holders for block in part.blocks() if not is_state(block.text)]
    said = [block for block in said if block not in milestone.statuses()]
    blocks = [block for block in said if not inline.is_placeholder(block.whole()) and not _is_title(block, milestone)]
    found = [block for block in blocks if block.kind in ("item", "row")]
    found += [part for part in holders[1:] if part.kind == "heading" and not part.is_named and _is_prose(part)]
    found = found or [block for block in blocks if block.kind == "text" and not block.text.endswith(inline.COLONS)]
    return found or [replace(node, kind="text", text=milestone.title, children=[])]


def _is_title(block: Node, milestone: Milestone) -> bool:
    """Whether it is the cell with a row's id or title."""
    return block.line == milestone.node.line and split_title(block.text).rest in ("", milestone.title)


def _is_prose(section: Node) -> bool:
    return all(child.kind in ("text", "code") for child in section.children)


def _tasks(parent: Node) -> list[Node]:
    """The steps, without what is under them, and the boxes."""
    found = []
    for node in parent.children:
        if node.role in (*JUDGED, *NO_WORK) or is_routine(node, "commit") or is_routine(node, "see_it_fail"):
            continue
        if node.is_section() and split_title(node.text).rank == STEP_RANK:
            found += [replace(node, text=split_title(node.text).rest, children=[]), *_tasks(node)]
        elif node.is_section():
            found += _tasks(node)
        elif node.box is not None and not checks.is_only_commands(node):
            found.append(node)
    return found


def is_routine(node: Node, name: str) -> bool:
    """Whether it is a step that is no criterion: to "commit", or to "see_it_fail"."""
    title = split_title(node.text)
    return (node.box is not None or title.rank == STEP_RANK) and words.is_named(title.rest, "steps", name)
