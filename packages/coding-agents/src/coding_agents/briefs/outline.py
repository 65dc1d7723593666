"""Blocks grouped into sections, each with the role that its name and its place give it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from coding_agents.briefs import inline, plan_notes
from coding_agents.briefs.blocks import Block, parse, source_lines
from coding_agents.briefs.labels import split_label
from coding_agents.briefs.names import Role, normal, role_of

LABEL = 7  # A label ranks below every heading.
JUDGED = (Role.CRITERIA, Role.PROOF)
EXCLUDING = (Role.FORBID, Role.NON_GOALS)
ASIDES = (Role.NOTES, Role.OTHER)
SCENARIO = re.compile(r"(?:scenario(?: outline)?|场景|場景|シナリオ|시나리오) ?[\w.]{0,6} ?[:\uff1a]", re.IGNORECASE)

# Below these, "- Validation: rejects an empty name" is a statement, not a section.
_STATEMENTS = (*JUDGED, Role.DECISIONS, Role.QUESTIONS, Role.REQUIREMENTS, *ASIDES, Role.STOPS, *EXCLUDING)
_VALUED = (Role.GOAL, Role.SUMMARY, Role.TITLE, Role.STATUS, Role.CHECKS)  # As in "## Goal: trim names".
_OUT = re.compile(r"(?:out|outside|not?|never|exclud\w+|avoid|leave|read only|deferred|later|do not|don t|will not)\b")
_SUBGROUPS = (Role.UNKNOWN, Role.MANUAL)
_NOT_INHERITED = (Role.GOAL, Role.SUMMARY, Role.TITLE, Role.STATUS, Role.MILESTONES)


@dataclass(eq=False)
class Section:
    title: str
    level: int
    line: int
    end: int
    role: Role = Role.UNKNOWN
    named: bool = False  # Its own name gave the role; otherwise its parent did.
    box: str | None = None
    parent: "Section | None" = field(default=None, repr=False)
    blocks: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    def walk(self) -> Iterator["Section"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def above(self) -> list["Section"]:
        return [self.parent, *self.parent.above()] if self.parent else []

    def add(self, title: str, level: int, block: Block) -> "Section":
        role, named = _role_below(self, title, level)
        child = Section(title, level, block.line, block.end, role, named, block.box, self)
        self.children.append(child)
        return child

    def origin(self) -> "Section":
        """The section whose name gave this one its role."""
        is_lead_in = self.level >= LABEL and len(self.title.split()) > 4 and self.parent and self.parent.named
        return self if (self.named and not is_lead_in) or not self.parent else self.parent.origin()


def read_blocks(text: str, extra_name: str = "") -> list[Block]:
    lines = plan_notes.blanked(source_lines(text))
    return parse(lines, lambda name: _is_name(name) or (bool(extra_name) and normal(name) == normal(extra_name)))


def outline(blocks: list[Block], text: str) -> Section:
    root = Section("", 0, 0, len(source_lines(text)))
    fill(root, blocks)
    return root


def fill(root: Section, blocks: list[Block]) -> None:
    """Distribute blocks over `root` and new sections below it."""
    current = root
    flat: Section | None = None  # Opened by "- Manual:", whose items follow as its siblings.
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if flat and (block.kind != "item" or block.line >= flat.end or _item_label(current, block)):
            flat = None
        if current.parent and current is not root and _ends_label(current, block):
            current.end, current = block.line, current.parent
        if block.kind == "heading":
            while current.parent and current is not root and current.level >= block.level:
                current.end, current = block.line, current.parent
            current = current.add(block.text, block.level, block)
            if current.named and current.role in _VALUED and (value := _value(block.text)):
                current.blocks.append(replace(block, kind="text", text=value))
        elif block.kind == "label":
            current = _add_label(root, current, block, following)
        elif label := _item_label(current, block):
            section = current.add(label[0], LABEL + 2, block)
            fill(section, ([replace(block, text=label[1], children=[])] if label[1] else []) + block.children)
            section.end = block.end
            if not label[1] and not block.children:
                flat, section.end = section, block.outer_end
        else:
            (flat or current).blocks.append(block)
    while current.parent and current is not root:
        current.end, current = root.end, current.parent


def _ends_label(section: Section, block: Block) -> bool:
    """Boxes after a labelled list of files or commands are the work itself."""
    is_listing = section.level == LABEL and section.role in (Role.FILES, Role.SCOPE, Role.CHECKS, *ASIDES)
    return is_listing and block.box is not None and bool(section.blocks) and section.blocks[-1].box is None


def _add_label(root: Section, current: Section, block: Block, following: Block | None) -> Section:
    """Returns the section that takes the following blocks."""
    name, value = split_label(block.text) or ("", "")
    is_name = _is_name(name) or _names_exclusions(current, name)
    is_field = bool(value) and not is_name and not value.endswith(inline.COLONS)
    if not is_name or SCENARIO.match(inline.plain(block.text)):
        name, value = inline.plain(block.text).rstrip("".join(inline.COLONS)), ""
    is_empty = following is None or following.kind in ("heading", "label")
    is_statement = not is_name and not SCENARIO.match(name) and not inline.split_id(name)[0]
    if is_field or (is_empty and is_statement):
        current.blocks.append(replace(block, kind="text", text=inline.plain(block.text), lines=[block.text]))
        return current
    # An unknown label is a subgroup of a known one that has nothing of its own.
    while current.parent and current is not root and current.level >= LABEL:
        if current.level == LABEL and current.named and not current.blocks and role_of(name) in _SUBGROUPS:
            break
        current.end, current = block.line, current.parent
    section = current.add(name, max(LABEL, current.level + 1), block)
    if value:
        if section.role is Role.PROOF and not section.named:  # "Verification: by eye" is no criterion.
            section.role = Role.TESTS
        section.blocks.append(replace(block, kind="text", text=inline.plain(value), lines=[value]))
    return section if not value or value.endswith(inline.COLONS) else current


def _names_exclusions(parent: Section, title: str) -> bool:
    return parent.role in (Role.SCOPE, Role.FILES) and bool(_OUT.match(normal(title)))


def _value(title: str) -> str:
    return (split_label(title) or ("", ""))[1]


def _is_name(name: str) -> bool:
    return role_of(name) is not Role.UNKNOWN or bool(SCENARIO.fullmatch(f"{name}:"))


def _item_label(section: Section, block: Block) -> tuple[str, str] | None:
    if block.kind != "item" or block.box is not None or not (label := split_label(block.text)):
        return None
    role = role_of(label[0])
    if not (block.children or any(colon in block.text for colon in inline.COLONS)):
        return None
    is_case = section.role in JUDGED and label[1] and " " not in normal(label[0])  # "Forbidden: a guest gets 403"
    if section.role in _STATEMENTS and (role not in EXCLUDING or is_case):
        is_group = section.role is Role.PROOF and role in (*JUDGED, Role.CHECKS, Role.MANUAL) and not label[1]
        return label if is_group else None
    if _names_exclusions(section, label[0]):
        return label
    if role is Role.UNKNOWN:
        is_group = section.role in (Role.CHECKS, Role.TESTS) and not label[1] and not block.children
        return label if is_group else None
    return label


def _is_title(title: str, role: Role) -> bool:
    if _value(title):
        return role not in (Role.GOAL, *JUDGED)
    return role is Role.TEMPLATE or (role is not Role.PROOF and len(normal(title).split()) > 3)


def _role_below(parent: Section, title: str, level: int) -> tuple[Role, bool]:
    own, above = role_of(title), parent.role
    if level == 1 and _is_title(title, own):
        own = Role.UNKNOWN  # The document's title, which may well mention criteria or a template.
    if own is Role.CRITERIA and above in (Role.CHECKS, Role.TESTS):
        own = Role.PROOF
    if above is Role.TEMPLATE:
        return above, False
    if above in JUDGED:
        if own in (Role.CHECKS, Role.TESTS):
            return Role.PROOF, False
        keeps_own = (*JUDGED, *EXCLUDING, Role.NOTES, Role.QUESTIONS, Role.COMMITS, Role.STOPS)
        if own is Role.MANUAL:
            return Role.CRITERIA, False
        if own not in keeps_own and not (level == LABEL and own in (Role.SCOPE, Role.FILES, Role.STATUS)):
            return above, False
    if above in (*EXCLUDING, Role.MANUAL) and own in (Role.FILES, Role.TESTS):
        return above, False
    if own is Role.UNKNOWN and _names_exclusions(parent, title):
        return Role.FORBID, True
    if above is Role.REQUIREMENTS and own is Role.CHECKS:
        return Role.TESTS, True
    if own is not Role.UNKNOWN:
        return own, True
    if level < LABEL and (above in _NOT_INHERITED or (parent.level == 1 and above is Role.REQUIREMENTS)):
        return Role.UNKNOWN, False
    return above, False
