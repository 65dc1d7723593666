"""Nests a brief's nodes under their headings and labels, and gives each the role of its name or its place."""

from dataclasses import replace

from coding_agents.briefs import inline, roles
from coding_agents.briefs.markdown import parse
from coding_agents.briefs.milestones.titles import PART_RANK, STEP_RANK, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role, is_barring, role_of

# Levels below the six of headings: "**Milestone 2**", "- [ ] Step 3", "Files:", and a group within that.
MILESTONE_LEVEL, STEP_LEVEL, LABEL_LEVEL, GROUP_LEVEL = 7, 8, 9, 10


def read_tree(lines: list[str]) -> Node:
    nodes = parse(lines)
    root = Node("heading", "", 0, len(lines))
    has_milestone_headings = any(node.level > 1 and split_title(node.text).rank < PART_RANK for node in nodes)
    heading, open_sections = root, [root]
    for node in nodes:
        if node.kind != "heading" and heading.role in roles.HOLDING_WORK:
            _make_work_label(node, has_milestone_headings)
        level = node.level or _level_of(node, open_sections[-1])
        is_sample = heading.role is Role.TEMPLATE and heading.is_named and not heading.children  # One with no fence.
        while level and open_sections[-1].level >= level and not is_sample:
            open_sections.pop().end = node.line
        _add(open_sections[-1], node)
        has_value = node.level >= LABEL_LEVEL and node.children
        if node.level and not has_value:
            open_sections.append(node)
        if node.kind == "heading":
            heading = node
    for section in open_sections:
        section.end = len(lines)
    return root


def _make_work_label(node: Node, has_milestone_headings: bool) -> None:
    """Makes a section of "**Milestone 2**", "- [ ] Step 3" and, where no heading names one, "Milestone 2 adds…"."""
    box, title = inline.split_box(node.text.removesuffix(":"))
    rank = split_title(title).rank
    is_marked = node.typed().startswith("**") or node.text.endswith(":")
    if node.kind == "label" and rank <= STEP_RANK and (is_marked or not has_milestone_headings):
        node.box, node.text = box, title
        node.level = STEP_LEVEL if rank == STEP_RANK else MILESTONE_LEVEL
    elif node.box is not None and rank == STEP_RANK:
        node.kind, node.level = "label", STEP_LEVEL


def _level_of(node: Node, current: Node) -> int:
    """The level from which a node ends the open sections, or 0. A label that is no section becomes text."""
    is_in_label = current.level == LABEL_LEVEL and current.is_named
    if node.kind != "label":
        # Boxes after a labelled list of files or commands are the work itself.
        is_first_box = node.box is not None and current.children and current.children[-1].box is None
        return LABEL_LEVEL if is_in_label and is_first_box and current.role not in (*roles.JUDGED, Role.STEPS) else 0
    name, value = inline.split_label(node.typed())
    if role_of(name) is not Role.UNKNOWN or (current.role is Role.SCOPE and is_barring(name)):
        node.level = LABEL_LEVEL
        _split(node, name, inline.plain(value))
    elif node.text.endswith(inline.COLONS) or (node.typed().startswith("**") and not value):
        # An unknown label is a group within a known one that has nothing of its own.
        is_group = current.level == GROUP_LEVEL or (is_in_label and not current.children)
        node.level = GROUP_LEVEL if is_group else LABEL_LEVEL
        _split(node, name, "")
    else:
        node.kind = "text"
        return 0 if current.role in (*roles.JUDGED, *roles.TESTING) else LABEL_LEVEL
    return node.level


def _split(node: Node, name: str, value: str) -> None:
    """Makes "Name: value" a section that starts with the value."""
    if value and not value.endswith(inline.COLONS):
        node.children.insert(0, replace(node, kind="text", text=value, level=0, children=[]))
        node.text = name
    node.kind, node.text = "label", node.text.rstrip(":\uff1a")


def _add(parent: Node, node: Node) -> None:
    """Puts a node below a parent, and gives roles to it and to what is nested in it."""
    if node.kind == "item" and _is_item_label(node, parent):
        _split(node, *inline.split_label(node.text))
    elif parent.children and _belongs_to(node, parent.children[-1]):
        parent.children[-1].end = node.end
        _add(parent.children[-1], node)
        return
    node.parent, node.role = parent, parent.role
    if node.is_section():
        node.role, node.is_named = roles.role_below(parent.role, node.text, node.level, node.kind == "label")
    parent.children.append(node)
    nested, node.children = node.children, []
    for child in nested:
        _add(node, child)


def _belongs_to(item: Node, last: Node) -> bool:
    """Whether an item is one that its author indented too little: after "1." or "- Out of scope:", or 2.1 after 2."""
    if item.kind != "item" or not last.outer or item.line > last.end + 1:
        return False
    if last.kind == "label":
        return all(first.outer == item.outer and first.line > last.line for first in last.children[:1])
    is_subtask = item.box is not None and split_title(item.text).id.startswith(f"{split_title(last.text).id}.")
    return is_subtask or (last.is_numbered and not item.is_numbered)


def _is_item_label(item: Node, parent: Node) -> bool:
    """Whether an item is a section, as "- Out of scope:" is. Among statements, "- Tests: cover it" is one more."""
    name, value = inline.split_label(item.text)
    role = role_of(name)
    if item.box is not None or parent.kind == "cell" or (name == item.text and not item.children):
        return False
    if parent.role in (*roles.HOLDING_WORK, *roles.NOT_INHERITED):
        return role not in (Role.UNKNOWN, *roles.SEALED)
    if parent.role is Role.SCOPE:
        return is_barring(name) or role in (Role.SCOPE, *roles.EXCLUDING)
    if parent.role in roles.JUDGED and value and " " not in name:  # "Forbidden: a guest gets 403" is a criterion.
        return False
    return role in roles.EXCLUDING or (role in roles.JUDGED and parent.role in roles.VALIDATING and not value)
