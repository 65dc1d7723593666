"""The account of a brief's lines. A line is context until something claims it, so none can be lost."""

import re
from collections.abc import Iterable

from coding_agents.briefs import inline
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.milestones.notes import find_notes
from coding_agents.briefs.node import Node
from coding_agents.briefs.skeleton import PROMPTS
from coding_agents.briefs.tree import read_tree
from coding_agents.task.outline import CONTEXT, SET_ASIDE, Part
from control_plane_schema.documents.brief_digest import source_lines
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.text import clip

_FRAME = re.compile(r"[\s|:*_=>#+-]*|\s*(?:```|~~~)[`~]*\w*\s*")  # Rules, and the frames of tables and fences.


class BriefDocument:
    """A brief's tree, and the use of each of its lines. The first claim to a line stands."""

    def __init__(self, text: str) -> None:
        self.lines = source_lines(text)
        self.notes = find_notes(self.lines)
        # The same lines, but blank where this tool wrote them.
        self.authored = ["" if line.strip() in PROMPTS else line for line in self.lines]
        for note in self.notes:
            self.authored[note.line : note.end] = [""] * (note.end - note.line)
        self.root = read_tree(self.authored)
        self.sections = self.root.sections()  # As written, whatever is pruned later.
        self.uses: dict[int, str] = {}

    def mark(self, lines: Iterable[int], use: str) -> None:
        for line in lines:
            self.uses.setdefault(line, use)

    def claim(self, node: Node, use: str) -> None:
        """For a node whose `whole()` went into a field."""
        for each in node.walk():
            is_in_brackets = each.text.startswith(("<", "[", "{")) and inline.is_placeholder(each.text)  # May be meant.
            if not each.is_listing() and not is_in_brackets:
                self.mark(each.lines, use)
        if node.kind == "row":
            self.mark([node.outer.start], use)

    def copy(self, nodes: list[Node], use: str) -> str:
        """Claims these blocks, and returns their text. A label such as "Never:" is part of what its items say."""
        texts = []
        for node in nodes:
            self.claim(node, use)
            label = node.parent
            if inline.is_placeholder(node.whole()):
                continue
            if label and label.kind == "label" and not label.is_named and use != "decisions":
                self.mark(label.lines, use)
                texts.append(inline.joined(label.text, [node.whole()]))
            else:
                texts.append(node.whole())
        return inline.joined("", texts)

    def is_claimed(self, node: Node) -> bool:
        """A cell shares its line with others, so the line says nothing of it."""
        is_in_cell = node.parent and node.parent.kind == "cell"
        return not is_in_cell and any(line in self.uses for line in node.lines)

    def outline(self) -> list[Part]:
        """Every line that is not blank is in exactly one part."""
        worded = {number for number, line in enumerate(self.authored) if not _FRAME.fullmatch(line)}
        headings = [""] * len(self.lines)
        for section in self.sections:
            headings[section.line : section.end] = [clip(section.text, 100)] * len(section.span())
        read = {line for line in worded if self.uses.get(line) != SET_ASIDE}
        for section in reversed(self.sections):
            self._claim_name(section, read)
        parts: list[Part] = []
        for number in (number for number, line in enumerate(self.lines) if line.strip()):
            heading, use = headings[number], self.uses.get(number, CONTEXT)
            if parts and (number not in worded or (parts[-1].heading, parts[-1].use) == (heading, use)):
                parts[-1].last = number + 1
            else:
                parts.append(Part(heading=heading, first=number + 1, last=number + 1, use=use))
        return parts

    def _claim_name(self, section: Node, worded: set[int]) -> None:
        """A known name says nothing itself: it goes with the line below it. The document's title goes with the goal."""
        below = next((line for line in section.span() if line in worded and line not in section.lines), None)
        has_value = inline.split_label(section.typed()).value
        if "<!--" in section.typed() and self.uses.get(section.line) != SET_ASIDE:  # No field holds the comment.
            self.uses[section.line] = CONTEXT
        elif section.level == 1 and section is self.sections[1] and not section.is_named:
            self.mark(section.lines, "goal")
        elif section.is_named and not has_value and below is not None:
            self.mark(section.lines, self.uses.get(below, CONTEXT))
        elif section.is_named and not has_value and not section.children:
            field = "requirements" if section.role == "tests" else section.role.value
            self.mark(section.lines, field if field != "notes" and hasattr(Brief(), field) else CONTEXT)


def bare_outline(text: str) -> list[Part]:
    """The outline of a brief that was refused, of which nothing is read."""
    try:
        return BriefDocument(text).outline()
    except Refusal:
        return [Part(heading="", first=1, last=len(source_lines(text)), use=CONTEXT)]
