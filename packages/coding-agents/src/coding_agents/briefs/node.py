"""A brief as a tree. Lines count from 0, and `end` is one past the last."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from coding_agents.briefs import inline
from coding_agents.briefs.milestones.titles import Rank, split_title
from coding_agents.briefs.topics import Topic


@dataclass(eq=False)
class Node:
    """A section (a heading, a label, or a table's cell under its column's name), or a block of content."""

    kind: Literal["heading", "label", "cell", "item", "row", "text", "code"]
    text: str  # On one line, without its box and bold marks. Code is as typed.
    line: int
    end: int
    lines: dict[int, str] = field(default_factory=dict)  # Its own lines as typed, by number.
    level: int = 0
    language: str = ""
    box: str = ""  # As typed: "[x]".
    is_numbered: bool = False
    outer: range = range(0)  # The lines of the list or table around it.
    topic: Topic = Topic.UNKNOWN
    is_named: bool = False  # Its own name gave the topic; otherwise its parent did.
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

    def typed(self) -> str:
        return " ".join(self.lines.values()).strip()

    def is_section(self) -> bool:
        return self.kind in ("heading", "label", "cell")

    def is_group(self) -> bool:
        """Whether it is an unknown label, such as "Never:", which is part of what the items below it say."""
        return self.kind == "label" and bool(self.lines) and not self.is_named

    def lists_own_files(self) -> bool:
        """Whether it is a task as superpowers writes them."""
        return bool(self.named(Topic.SCOPE)) and split_title(self.text).rank is Rank.TASK

    def blocks(self) -> list["Node"]:
        return [child for child in self.children if not child.is_section()]

    def sections(self) -> Iterator["Node"]:
        """Itself and the sections below it, without those inside a list or table."""
        yield self
        for child in self.children:
            if child.is_section():
                yield from child.sections()

    def named(self, *topics: Topic) -> list["Node"]:
        """Its subsections that are named for one of these topics."""
        return [child for child in self.children if child.is_named and child.topic in topics]

    def boxes(self) -> list["Node"]:
        return [node for node in self.walk() if node.box]

    def is_listing(self) -> bool:
        """Whether it is code of several lines, which would lose its meaning on one."""
        return self.kind == "code" and len(self.lines) > 1

    def whole(self) -> str:
        """Its text and all that is nested in it, on one line. Listings are left out."""
        if self.is_listing():
            return ""
        if self.kind == "code":
            return f"`{self.text.strip()}`"
        if self.kind == "row":
            return self.text
        return inline.joined(self.text, [child.whole() for child in self.children])

    def alone(self, text: str) -> "Node":
        """A copy that stands for its own line, with nothing below it."""
        return replace(self, kind="text", text=text, children=[])

    def only(self, kept: Container[int]) -> "Node":
        """A copy with just these lines. A node that loses its own stays as a nameless label around what is left."""
        lines = {number: text for number, text in self.lines.items() if number in kept}
        copy = replace(self, lines=lines, children=[])
        if self.lines and not lines:
            copy.kind, copy.text, copy.box, copy.is_named = "label", "", "", False
        elif lines != self.lines:
            copy.text = "\n".join(lines.values())
            if self.kind != "code":
                copy.text = inline.split_box(inline.plain(copy.text))[1]
        for child in self.children:
            rest = child.only(kept)
            if rest.lines or rest.children:
                copy.children.append(rest)
        return copy


def outermost(nodes: list[Node]) -> list[Node]:
    """Those that are not below another of them."""
    holders = set(nodes)
    return [node for node in nodes if holders.isdisjoint(node.above())]
