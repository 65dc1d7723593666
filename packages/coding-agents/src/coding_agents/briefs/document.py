"""A brief as it is written, and the lines that a pointer into it means: a heading, or lines such as L12-30."""

import re
from collections.abc import Sequence
from functools import lru_cache

from coding_agents.briefs import inline, words
from coding_agents.briefs.milestones.notes import find_notes
from coding_agents.briefs.node import Node, outermost
from coding_agents.briefs.skeleton import SKELETON
from coding_agents.briefs.topics import Topic
from coding_agents.briefs.tree import read_tree
from control_plane_schema.documents.brief_digest import source_lines
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip

# The skeleton's prompts, and the tags that Codex puts around a plan.
_NOT_AUTHORED = re.compile("|".join(["</?proposed_plan>", *map(re.escape, re.findall("<!--.*-->", SKELETON))]))


class BriefDocument:
    def __init__(self, text: str) -> None:
        self.lines = source_lines(text)
        self.notes = find_notes(self.lines)
        # The same lines, but blank where this tool wrote them.
        self.authored = [_NOT_AUTHORED.sub("", line) for line in self.lines]
        for note in self.notes:
            self.authored[note.line : note.end] = [""] * (note.end - note.line)
        self.root = read_tree(self.authored)
        self.sections = list(self.root.sections())
        self.blocks: list[Node] = []
        for section in self.sections:
            self.blocks += section.blocks()

    def has(self, *topics: Topic) -> bool:
        return any(section.topic in topics for section in self.sections)

    def places(self, pointer: str) -> list[range]:
        """The lines of a pointer: several runs for a heading that repeats, and none if it points at nothing."""
        lines = lines_of(pointer)
        if lines is None:
            return self._headed(pointer)
        if 0 <= lines.start < lines.stop <= len(self.lines) and self.written(lines):
            return [lines]
        return []

    def written(self, lines: range) -> list[int]:
        """Those of them on which the author wrote anything."""
        return [number for number in lines if self.authored[number].strip()]

    def pointed(self, pointers: Sequence[str], flag: str, preferred: range = range(0)) -> list[range]:
        """The lines of a flag's pointers. Of several like headings, those within `preferred` are meant."""
        found = []
        for pointer in filter(None, pointers):
            every = self.places(pointer)
            if not every:
                fix = f"Give {flag} a heading of the outline, or lines such as L12-30."
                raise refusal("no-criteria", f"The brief has nothing at {clip(pointer, 60)}.", fix, subject=pointer)
            found += [lines for lines in every if lines.start in preferred] or every
        return found

    def lines_set_aside(self, pointers: Sequence[str]) -> set[int]:
        return set().union(*self.pointed(pointers, "--set-aside"))

    def excerpt(self, lines: range) -> Node:
        """A copy of the innermost section around these lines, with no other line."""
        node = self.root.only(lines)
        while not node.lines and len(node.children) == 1:
            inner = node.children[0]
            if not (inner.is_section() and inner.children) or inner.children[0].line in inner.lines:  # "Name: value"
                break
            node = inner
        return node

    def _headed(self, heading: str) -> list[range]:
        """The outermost sections with this title: as typed, else but for number and case, else as part of theirs."""
        typed = inline.plain(heading).lstrip("# ").removesuffix("…")
        name = words.normal(typed) or typed
        partly = re.compile(rf"(?<![a-z0-9]){re.escape(name)}(?![0-9])")
        same = [section for section in self.sections[1:] if section.text.casefold() == typed.casefold()]
        alike = [section for section in self.sections[1:] if words.normal(section.text) == name]
        longer = [section for section in self.sections[1:] if name and partly.search(words.normal(section.text))]
        return [section.span() for section in outermost(same or alike or longer)]


read_document = lru_cache(maxsize=2)(BriefDocument)  # One command asks several times, and changes none.


def lines_of(pointer: str) -> range | None:
    """The lines that a pointer names, counted from 0. None if it is a heading."""
    found = re.fullmatch(r"L(\d{1,7})(?:[-\u2013]L?(\d{1,7}))?", pointer.strip(), re.IGNORECASE)
    return range(int(found[1]) - 1, int(found[2] or found[1])) if found else None
