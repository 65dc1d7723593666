"""Nests a brief's nodes under their headings and labels, and gives each the topic of its name or its place."""

import re
from dataclasses import replace

from coding_agents.briefs import inline, topics, words
from coding_agents.briefs.markdown import is_label, parse
from coding_agents.briefs.milestones.titles import Rank, is_state, names_milestone, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic

# Levels below the six of headings: "**Milestone 2**", "- [ ] Step 3", "Files:", and what leads in to a list there.
MILESTONE, STEP, LABEL, LEAD_IN = 7, 8, 9, 10


def read_tree(lines: list[str]) -> Node:
    root = Node("heading", "", 0, len(lines))
    nest(root, parse(lines))
    return root


def nest(holder: Node, nodes: list[Node]) -> None:
    """Puts each node below the section that is open where it stands."""
    open_sections, heading = [holder], holder
    has_milestone_headings = any(node.level > 1 and names_milestone(node.text) for node in nodes)
    for node in nodes:
        if node.kind == "heading":
            heading = node
        elif heading.kind == "heading" and heading.topic in topics.HOLDING_WORK:
            _make_work_label(node, has_milestone_headings)
        current = open_sections[-1]
        level = node.level or _level_of(node, open_sections)
        if node.kind == "heading" and split_title(node.text).rank is Rank.TASK:  # It ends "## Global Constraints".
            level = min([level] + [each.level for each in open_sections if each.topic is Topic.REQUIREMENTS])
        is_sample = current.topic is Topic.TEMPLATE and current.is_named and not current.children  # With no fence.
        while level and len(open_sections) > 1 and open_sections[-1].level >= level and not is_sample:
            open_sections.pop().end = node.line
        _add(open_sections[-1], node)
        if node.level and (node.level < LABEL or not node.children):
            open_sections.append(node)
    for section in open_sections:
        section.end = holder.end


def _make_work_label(node: Node, has_milestone_headings: bool) -> None:
    """Makes a section of "- [ ] Step 3", "**Milestone 2**" and, where no heading names one, "Milestone 2 adds…"."""
    rank = split_title(node.text).rank
    is_marked = inline.BOLD_LABEL.match(node.typed()) or node.text.endswith(":")
    is_told = rank <= Rank.PHASE and not has_milestone_headings and not re.match(r"M-?\d+[ -]\w", node.text)  # "M5 is…"
    if rank is Rank.STEP and (node.box or (node.kind == "text" and is_marked)):
        _make_label(node, STEP)
    elif node.kind == "text" and ((rank < Rank.STEP and is_marked) or is_told):
        _make_label(node, MILESTONE)


def _level_of(node: Node, open_sections: list[Node]) -> int:
    """The level from which a node ends the open sections, or 0. A paragraph that is a label becomes a section."""
    current = open_sections[-1]
    open_label = next((each for each in open_sections if each.level == LABEL and each.is_named), None)
    leads_in = node.text.endswith(inline.COLONS)
    if node.box and open_label and current.topic not in (*topics.JUDGED, Topic.STEPS):
        # Boxes after a labelled list of files or commands are the work itself.
        return LABEL if current.children and not current.children[-1].box else 0
    is_bullet = node.kind == "item" and not (node.box or node.is_numbered or node.children)
    heads_its_list = is_bullet and leads_in and node.end < node.outer.stop  # "- Manual:", with more bullets after it.
    if node.kind != "text" and not heads_its_list:
        return 0
    typed = node.typed()
    name, value = inline.split_label(typed)
    is_bold = inline.BOLD_LABEL.match(typed)
    if is_label(typed) and topics.topic_in(current.topic, name) is not Topic.UNKNOWN:
        return _make_label(node, LABEL, name, inline.plain(value))
    if is_label(typed) and (is_bold or leads_in) and not value:
        is_first_in_label = open_label and not open_label.blocks()  # There, a title only heads a group.
        return _make_label(node, LEAD_IN if is_first_in_label else LABEL)
    if leads_in:
        return _make_label(node, LEAD_IN)
    if is_bold and current.topic not in (*topics.JUDGED, *topics.TESTING):
        return LABEL
    return LEAD_IN if current.children else 0


def _make_label(node: Node, level: int, name: str = "", value: str = "") -> int:
    """With a value, as in "Name: value", the section is called by the name and starts with the value."""
    if value and not value.endswith(inline.COLONS):
        first = replace(node.alone(value), lines=dict.fromkeys(node.lines, ""))  # As typed, the line is the label.
        node.children.insert(0, first)
        node.text = name
    node.kind, node.level, node.text = "label", level, node.text.rstrip(":\uff1a")
    return level


def _add(parent: Node, node: Node) -> None:
    """Puts a node below a parent, and gives topics to it and to what is nested in it."""
    if node.kind == "item" and _is_item_label(node, parent):
        _make_label(node, 0, *inline.split_label(node.text))
    while parent.children and _belongs_to(node, parent.children[-1]):
        parent = parent.children[-1]
        parent.end = node.end
    node.parent, node.topic, node.is_named = parent, parent.topic, False
    if node.kind == "cell" and (words.is_named(node.text, "milestones.status_columns") or is_state(node.whole())):
        node.topic, node.is_named = Topic.STATUS, True
    elif node.is_section() and not (node.level == 1 and topics.is_document_title(node.text)):
        node.topic, node.is_named = topics.topic_below(parent.topic, node.text, node.kind == "label")
    parent.children.append(node)
    nested, node.children = node.children, []
    nest(node, nested)


def _belongs_to(item: Node, last: Node) -> bool:
    """Whether an item is indented too little for Markdown: a bullet right after "1.", or Kiro's task 2.1 after 2."""
    if item.kind != "item" or last.kind != "item" or item.line > last.end + 1:
        return False
    is_subtask = bool(item.box) and split_title(item.text).id.startswith(f"{split_title(last.text).id}.")
    return is_subtask or (last.is_numbered and not item.is_numbered)


def _is_item_label(item: Node, parent: Node) -> bool:
    """Whether an item is a section, as "- Out of scope:" is. Among statements, "- Tests: cover it" is one more."""
    name, value = inline.split_label(item.text)
    if item.box or parent.kind == "cell" or (name == item.text and not item.children):
        return False
    topic = topics.topic_in(parent.topic, name)
    if (
        topic is Topic.STATUS
        and not is_state(inline.plain(value))
        and any(each.kind == "text" for each in parent.children)
    ):
        return False  # After prose, "- Status: new or paid" describes the product.
    if item.is_numbered and value and topic in topics.TESTING and "`" not in value:
        return False  # "4. Testing: play a file" is the fourth piece of work.
    if parent.topic in (*topics.HOLDING_WORK, *topics.NOT_INHERITED) or topic is parent.topic is Topic.SCOPE:
        return topic not in (Topic.UNKNOWN, *topics.SEALED)
    if parent.topic in topics.JUDGED and value and " " not in name:  # "Forbidden: a guest gets 403" is a criterion.
        return False
    return topic in topics.EXCLUDING or (topic in topics.JUDGED and parent.topic in topics.VALIDATING and not value)
