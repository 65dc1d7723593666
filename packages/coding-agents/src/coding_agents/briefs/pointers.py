"""What a pointer means: a heading, or lines such as L12-30."""

import re
from collections.abc import Sequence

from coding_agents.briefs import inline, words
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.node import Node
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip


def lines_of(pointer: str) -> range | None:
    """The lines that a pointer names, counted from 0. None if it is a heading."""
    found = re.fullmatch(r"L(\d{1,7})(?:[-\u2013]L?(\d{1,7}))?", pointer.strip(), re.IGNORECASE)
    return range(int(found[1]) - 1, int(found[2] or found[1])) if found else None


def places(document: BriefDocument, pointer: str) -> list[range]:
    """The lines of a pointer: several runs for a heading that repeats, and none if it points at nothing."""
    lines = lines_of(pointer)
    if lines is None:
        return [section.span() for section in _headed(document, pointer)]
    is_within = 0 <= lines.start < lines.stop <= len(document.lines)
    return [lines] if is_within and "".join(document.lines[lines.start : lines.stop]).strip() else []


def pointed(document: BriefDocument, pointers: Sequence[str], flag: str, preferred: range = range(0)) -> list[range]:
    """The lines of a flag's pointers. Of several like headings, those within `preferred` are meant."""
    found = []
    for pointer in filter(None, pointers):
        every = places(document, pointer)
        if not every:
            fix = f"Give {flag} a heading of the outline, or lines such as L12-30."
            raise refusal("no-criteria", f"The brief has nothing at {clip(pointer, 60)}.", fix, subject=pointer)
        found += [lines for lines in every if lines.start in preferred] or every
    return found


def _headed(document: BriefDocument, heading: str) -> list[Node]:
    """The outermost sections with this title: as typed, else but for number and case, else as part of theirs."""
    sections = document.sections[1:]
    typed = inline.plain(heading).lstrip("# ").removesuffix("…")
    name = words.normal(typed) or typed
    partly = re.compile(rf"(?<![a-z0-9]){re.escape(name)}(?![0-9])")
    found = [section for section in sections if section.text.casefold() == typed.casefold()]
    found = found or [section for section in sections if words.normal(section.text) == name]
    found = found or [section for section in sections if name and partly.search(words.normal(section.text))]
    return [section for section in found if set(found).isdisjoint(section.above())]


def excerpt(holder: Node, lines: range) -> Node:
    """The section on these lines, or a section of what starts within them."""
    for child in holder.children:
        is_around = child.line < lines.start and lines.stop <= child.end and child.children
        if is_around and lines.start not in child.lines:
            return excerpt(child, lines)
    nodes = _within(holder, lines)
    if len(nodes) == 1 and nodes[0].is_section() and nodes[0].children:
        return nodes[0]
    start = min([lines.start, *(node.line for node in nodes)])  # An item is taken whole.
    end = max([lines.stop, *(node.end for node in nodes if node.kind == "item")])
    return Node("label", "", start, end, role=holder.role, parent=holder, children=nodes)


def _within(holder: Node, lines: range) -> list[Node]:
    nodes = []
    for child in holder.children:
        own = {number: text for number, text in child.lines.items() if number in lines}
        last = max((max(node.lines, default=0) for node in child.walk()), default=0)
        if own and own != child.lines and child.kind in ("text", "code"):
            nodes.append(child.paragraph(own))
        elif own and (last in lines or child.kind == "item"):
            nodes.append(child)
        elif child.line < lines.stop and child.end > lines.start:
            nodes += _within(child, lines)
    return nodes
