"""The account of a brief's lines. A line is context until something claims it, so none can be lost."""

import re
from collections.abc import Iterable

from coding_agents.briefs import inline, words
from coding_agents.briefs.document import BriefDocument, read_document
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic
from coding_agents.briefs.tree import LEAD_IN, MILESTONE
from coding_agents.task.outline import CONTEXT, Part
from control_plane_schema.documents.brief_digest import source_lines
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.text import clip

_FRAME = re.compile(r"[\s|:*_=>#+-]*|\s*(?:```|~~~)[`~]*\w*\s*")  # Rules, and the frames of tables and fences.
_OPENING = (Topic.GOAL, Topic.SUMMARY, Topic.SCOPE)


class Account:
    """The first claim to a line stands."""

    def __init__(self, document: BriefDocument) -> None:
        self.document = document
        self.uses: dict[int, str] = {}
        self.judged: list[int] = []  # The lines of the work that its goal and its scope must speak for.

    def mark(self, lines: Iterable[int], use: str) -> None:
        for line in lines:
            self.uses.setdefault(line, use)

    def take(self, node: Node, use: str) -> str:
        """Claims a node for a field, and returns its text. A placeholder has none."""
        for each in node.walk():
            is_in_brackets = each.text.startswith(("<", "[", "{")) and inline.is_placeholder(each.text)  # May be meant.
            has_comment = "<!--" in each.typed() and "<!--" not in each.text
            if not (each.is_listing() or is_in_brackets or has_comment):
                self.mark(each.lines, use)
        if node.kind == "row":
            self.mark([node.outer.start], use)
        text = node.whole()
        return "" if inline.is_placeholder(text) else text

    def is_for_all(self, nodes: list[Node]) -> bool:
        """Whether the sections around a goal or scope hold every criterion, and so are no mere part of the work."""
        holders = {next(filter(self._is_holder, node.above()), self.document.root) for node in nodes}
        return set().union(*map(Node.span, holders)).issuperset(self.judged)

    def _is_holder(self, section: Node) -> bool:
        is_title = section.level == 1 and section is self.document.sections[1]
        is_for_all = is_title or section.topic in _OPENING or words.is_named(section.text, "scope.for_all")
        return not is_for_all and section.level != MILESTONE

    def outline(self) -> list[Part]:
        """Every line that is not blank is in exactly one part."""
        document = self.document
        wordless = {number for number, line in enumerate(document.authored) if _FRAME.fullmatch(line)}
        headings = [""] * len(document.lines)
        for section in document.sections:
            if section.level != LEAD_IN:
                headings[section.line : section.end] = [clip(section.text, 100)] * len(section.span())
        for section in reversed(document.sections):
            if section.is_named and "<!--" not in section.typed() and not inline.split_label(section.typed()).value:
                self._place_name(section, wordless)
        parts: list[Part] = []
        for number, line in enumerate(document.lines):
            if not line.strip():
                continue
            heading, use = headings[number], self.uses.get(number, CONTEXT)
            if parts and (number in wordless or (parts[-1].heading, parts[-1].use) == (heading, use)):
                parts[-1].last = number + 1
            else:
                parts.append(Part(heading=heading, first=number + 1, last=number + 1, use=use))
        return parts

    def _place_name(self, section: Node, wordless: set[int]) -> None:
        """A known name says nothing itself, and goes with the line below it."""
        below = [line for line in section.span() if line not in wordless and line not in section.lines]
        if below:
            self.mark(section.lines, self.uses.get(below[0], CONTEXT))
        elif section.line not in self.uses:
            wordless.update(section.lines)


def bare_outline(text: str) -> list[Part]:
    """The outline of a brief that was refused, of which nothing is read."""
    try:
        return Account(read_document(text)).outline()
    except Refusal:
        return [Part(heading="", first=1, last=len(source_lines(text)), use=CONTEXT)]
