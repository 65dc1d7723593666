"""Nests a brief's nodes under their headings and labels, and gives each the role of its name or its place."""

import re
from dataclasses import replace

from coding_agents.briefs import inline, words
from coding_agents.briefs.markdown import parse
from coding_agents.briefs.milestones.titles import PART_RANK, STEP_RANK, TASK_RANK, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import (
    ENDING_CRITERIA,
    EXCLUDING,
    JUDGED,
    SEALED,
    TESTING,
    VALIDATING,
    Role,
    is_barring,
    role_of,
)

# Levels below the six of headings: "**Milestone 2**", "- [ ] Step 3", "Files:", and a group within that.
MILESTONE_LEVEL, STEP_LEVEL, LABEL_LEVEL, GROUP_LEVEL = 7, 8, 9, 10

_HOLDING_WORK = (Role.UNKNOWN, Role.MILESTONES, Role.STEPS)
_NOT_INHERITED = (Role.GOAL, Role.SUMMARY, Role.TITLE, Role.STATUS, Role.MILESTONES)


def read_tree(lines: list[str]) -> Node:
    nodes = parse(lines)
    root = Node("heading", "", 0, len(lines))
    has_milestone_headings = any(node.level > 1 and split_title(node.text).rank < PART_RANK for node in nodes)
    open_sections = [root]
    for node in nodes:
        heading = next(section for section in reversed(open_sections) if section.kind == "heading")
        if node.kind != "heading" and heading.role in _HOLDING_WORK:
            _as_work_label(node, has_milestone_headings)
        level = node.level or _level_of(node, open_sections[-1])
        while level and open_sections[-1].level >= level:
            open_sections.pop().end = node.line
        _add(open_sections[-1], node)
        if node.level and (node.level < LABEL_LEVEL or not node.children):
            open_sections.append(node)
    for section in open_sections:
        section.end = len(lines)
    return root


def _as_work_label(node: Node, has_milestone_headings: bool) -> None:
    """Makes a section of "**Milestone 2**", "- [ ] Step 3" and, where no heading names one, "Milestone 2 adds…"."""
    box, title = inline.split_box(node.text.removesuffix(":"))
    rank = split_title(title).rank
    is_sentence = not node.lines.get(node.line, "").startswith("**") and not node.text.endswith(":")
    is_code = bool(re.match(r"M-?\d+[ -]\w", title))  # "M5 is complete"
    if node.kind == "label" and rank <= STEP_RANK and not (is_sentence and (has_milestone_headings or is_code)):
        node.box, node.text, node.level = box, title, STEP_LEVEL if rank == STEP_RANK else MILESTONE_LEVEL
    elif node.box is not None and rank == STEP_RANK:
        node.kind, node.level = "label", STEP_LEVEL


def _level_of(node: Node, current: Node) -> int:
    """The level from which a node ends the open sections, or 0. A label that is no section becomes text."""
    if node.kind != "label":
        # Boxes after a labelled list of files or commands are the work itself.
        is_listing = current.level == LABEL_LEVEL and current.is_named and current.role not in (*JUDGED, Role.STEPS)
        is_first_box = node.box is not None and bool(current.children) and current.children[-1].box is None
        return LABEL_LEVEL if is_listing and is_first_box else 0
    typed = " ".join(node.lines.values())
    name, value = inline.split_label(typed)
    if role_of(name) is not Role.UNKNOWN or (current.role is Role.SCOPE and is_barring(name)):
        _split(node, name, "" if value.endswith(inline.COLONS) else inline.plain(value))
        node.level = LABEL_LEVEL
    elif node.text.endswith(inline.COLONS) or (typed.startswith("**") and not value):
        # An unknown label is a group within a known one that has nothing of its own.
        is_group = current.level == GROUP_LEVEL or (
            current.level == LABEL_LEVEL and current.is_named and not current.children
        )
        node.text, node.level = node.text.rstrip(":\uff1a"), GROUP_LEVEL if is_group else LABEL_LEVEL
    else:
        node.kind = "text"
        return 0 if current.role in (*JUDGED, *TESTING) else LABEL_LEVEL
    return node.level


def _split(node: Node, name: str, value: str) -> None:
    """Makes "Name: value" a section that starts with the value."""
    if value:
        node.children.insert(0, replace(node, kind="text", text=value, level=0, children=[]))
    if value or node.kind == "item":
        node.text = name
    node.kind = "heading" if node.kind == "heading" else "label"
    node.text = node.text.rstrip(":\uff1a")


def _add(parent: Node, node: Node) -> None:
    """Puts a node below a parent, and gives roles to it and to what is nested in it."""
    name, value = inline.split_label(node.text)
    is_item_label = node.kind == "item" and _is_item_label(node, parent)
    last = parent.children[-1] if parent.children else None
    if last and not is_item_label and _belongs_to(node, last):
        last.end = node.end
        _add(last, node)
        return
    if is_item_label or (node.kind == "heading" and value and role_of(name) in (*_NOT_INHERITED, Role.CHECKS)):
        node.is_named = node.level != 1 or role_of(name) is Role.GOAL
        if node.is_named:
            _split(node, name, value)
    node.parent = parent
    node.role, node.is_named = _role_below(parent, node) if node.is_section() else (parent.role, False)
    parent.children.append(node)
    nested, node.children = node.children, []
    for child in nested:
        _add(node, child)


def _belongs_to(item: Node, last: Node) -> bool:
    """Whether an item is one that its author indented too little: after "1." or "- Out of scope:", or 2.1 after 2."""
    if item.kind != "item" or not last.outer or item.line > last.end + 1:
        return False
    if last.kind == "label":
        return all(child.outer == item.outer and child.line > last.line for child in last.children)
    is_subtask = item.box is not None and split_title(item.text).id.startswith(f"{split_title(last.text).id}.")
    return is_subtask or (last.is_numbered and not item.is_numbered)


def _is_item_label(item: Node, parent: Node) -> bool:
    """Whether an item is a section, as "- Out of scope:" is. Among statements, "- Tests: cover it" is one more."""
    name, value = inline.split_label(item.text)
    role = role_of(name)
    if item.box is not None or parent.kind == "cell" or (name == item.text and not item.children):
        return False
    if parent.role in _HOLDING_WORK or parent.role in _NOT_INHERITED:
        return role not in (Role.UNKNOWN, *SEALED)
    if parent.role is Role.SCOPE:
        return is_barring(name) or role in (Role.SCOPE, *EXCLUDING)
    if parent.role in JUDGED and value and " " not in name:  # "Forbidden: a guest gets 403" is a criterion.
        return False
    return role in EXCLUDING or (role in JUDGED and parent.role in (*TESTING, *JUDGED) and not value)


def _role_below(parent: Node, section: Node) -> tuple[Role, bool]:
    """The role of a section, and whether its own name gave it."""
    own, above = role_of(section.text), parent.role
    if above in SEALED or (section.level == 1 and _is_document_title(section.text, own)):
        return above, False
    if (above in JUDGED and own in TESTING) or (above in VALIDATING and own in JUDGED):
        return Role.CRITERIA_AND_CHECKS, own in JUDGED
    if split_title(section.text).rank <= TASK_RANK and above not in (*JUDGED, *TESTING, *EXCLUDING):
        return Role.UNKNOWN, False  # As "### Task 1" after "## Global Constraints".
    if above is Role.SCOPE and is_barring(section.text):
        return Role.FORBID, True
    is_field = section.kind == "label" and own in (Role.SCOPE, Role.STATUS)
    is_topic = above in JUDGED and own not in (*JUDGED, *ENDING_CRITERIA) and not is_field
    if own is not Role.UNKNOWN and not is_topic and not (above in EXCLUDING and own in (Role.SCOPE, Role.TESTS)):
        return own, True
    is_inherited = above not in _NOT_INHERITED and not (parent.level == 1 and above is Role.REQUIREMENTS)
    return (above if is_inherited or section.level >= LABEL_LEVEL else Role.UNKNOWN), False


def _is_document_title(title: str, role: Role) -> bool:
    """Whether a top heading is the document's title, which may well mention criteria or progress."""
    if inline.split_label(title).value:
        return role not in JUDGED
    return role in SEALED or (role is not Role.CRITERIA_AND_CHECKS and len(words.normal(title).split()) > 3)
