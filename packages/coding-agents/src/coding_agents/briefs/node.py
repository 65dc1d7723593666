"""A brief as a tree. Lines count from 0, and `end` is one past the last."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from coding_agents.briefs import inline, words
from coding_agents.briefs.milestones.status import is_state
from coding_agents.briefs.roles import Role

Kind = Literal["heading", "label", "cell", "item", "row", "text", "code"]


@dataclass(eq=False)
class Node:
    """A section (a heading, a label, or a table's cell under its column's name), or a block of content."""

    kind: Kind
    text: str  # On one line, without its box and bold marks. Code is as typed.
    line: int
    end: int
    lines: dict[int, str] = field(default_factory=dict)  # Its own lines as typed, by number.
    level: int = 0
    language: str = ""
    box: str | None = None
    is_numbered: bool = False
    outer: range = range(0)  # The lines of the list or table around it.
    role: Role = Role.UNKNOWN
    is_named: bool = False  # Its own name gave the role; otherwise its parent did.
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def above(self) -> list["Node"]:
        return [self.parent, *self.parent.above()] if self.parent else []

    def span(self) -> range:
        return range(self.line, self.end)

    def is_section(self) -> bool:
        return self.kind in ("heading", "label", "cell")

    def blocks(self) -> list["Node"]:
        return [child for child in self.children if not child.is_section()]

    def subsections(self) -> list["Node"]:
        return [child for child in self.children if child.is_section()]

    def sections(self) -> list["Node"]:
        """Itself and the sections below it, without those inside a list or table."""
        return [self, *(section for child in self.subsections() for section in child.sections())]

    def statements(self) -> list["Node"]:
        """Its blocks that are neither code nor placeholders."""
        return [block for block in self.blocks() if block.kind != "code" and not inline.is_placeholder(block.whole())]

    def typed(self) -> str:
        return " ".join(self.lines.values())

    def titled(self, text: str) -> "Node":
        """A copy that stands for its own line alone."""
        return replace(self, kind="text", text=text, children=[])

    def has_boxes(self) -> bool:
        return any(node.box is not None for node in self.walk())

    def is_status_cell(self) -> bool:
        """By its column's name, or by a sign in a column without one."""
        if self.kind != "cell":
            return False
        return words.is_named(self.text, "milestones", "status_columns") if self.text else is_state(self.whole())

    def has(self, *roles: Role) -> bool:
        return any(child.is_named and child.role in roles for child in self.children)

    def is_listing(self) -> bool:
        """Whether it is code of several lines, which would lose its meaning on one."""
        return self.kind == "code" and len(self.lines) > 1

    def whole(self) -> str:
        """Its text and all that is nested in it, on one line. Listings are left out."""
        if self.kind == "code":
            return "" if self.is_listing() else f"`{self.text.strip()}`"
        if self.kind == "row":
            return self.text
        return inline.joined(self.text, [child.whole() for child in self.children])

    def paragraph(self, lines: dict[int, str]) -> "Node":
        """A paragraph of some of its lines."""
        text = inline.plain("\n".join(lines.values()))
        return replace(self, kind="text", text=text, line=min(lines), end=max(lines) + 1, lines=lines, children=[])

    def prune(self, lines: Container[int]) -> None:
        """Removes what stands on these lines."""
        for child in self.children:
            child.prune(lines)
        self.children = [child for child in self.children if child.children or child.lines]
        kept = {number: text for number, text in self.lines.items() if number not in lines}
        if kept and kept != self.lines and self.kind in ("text", "code"):
            self.text = "\n".join(kept.values()) if self.kind == "code" else self.paragraph(kept).text
        self.lines = kept
