"""What an edit did to a brief: which words changed, and where the lines that were pointed at went."""

import re
from bisect import bisect
from difflib import SequenceMatcher
from itertools import accumulate, chain

from coding_agents.briefs import inline
from coding_agents.briefs.document import BriefDocument, lines_of, read_document
from coding_agents.briefs.milestones.milestone import statuses_of
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.milestones.titles import without_state
from coding_agents.task.outline import Part
from control_plane_schema.documents.reply import refusal

_TICK = re.compile(rf"^[\s>]*+((?:[-*+]|\d+[.)]|#+) +\**)?(?:{inline.BOX.pattern}\*? *(?:{inline.DATE.pattern})?)?")
_WORD = re.compile(r"[!-~]+|\S")  # Chinese and Japanese wrap between any two characters.


def wording(text: str, parts: list[Part]) -> list[str]:
    """The words of these parts, however they are wrapped or marked. Code stays as typed."""
    lines = _words_by_line(read_document(text))
    found: list[str] = []
    for part in parts:
        found += chain(*lines[part.first - 1 : part.last])
    return found


def _words_by_line(document: BriefDocument) -> list[list[str]]:
    lines = [_TICK.sub(r"\1", line) for line in document.authored]
    for node in document.sections + document.blocks:
        for status in statuses_of(node):
            lines[status.line] = without_state(lines[status.line]).replace("|", " ")
    by_line = [_WORD.findall(line) for line in lines]
    for node in document.root.walk():
        if node.kind == "code":
            for number in node.lines:
                by_line[number] = [document.authored[number].rstrip()]
    return by_line


class Edit:
    """Turns pointers into the old text into pointers into the new."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = read_document(old), read_document(new)
        self.old_lines = list(map("".join, _words_by_line(self.old)))
        self.new_lines = list(map("".join, _words_by_line(self.new)))

    def milestone(self, own: str) -> str:
        """One without an id is known by its place, which an item added above it takes over."""
        if lines_of(own):
            return self.required(own, "--milestone")
        titles = [milestone.title for milestone in find_milestones(self.old) if milestone.id == own]
        ids = [milestone.id for milestone in find_milestones(self.new) if milestone.title in titles]
        return own if own in ids or not ids else ids[0]

    def required(self, pointer: str, flag: str) -> str:
        moved = self.moved(pointer)
        if not moved:
            message = f"What {flag} {pointer} pointed at is gone, or can no longer be told from its neighbours."
            raise refusal("no-criteria", message, f"Point again with {flag}.", subject=pointer)
        return moved

    def moved(self, pointer: str) -> str:
        """Nothing, where what it pointed at is gone. A line added after it is not part of it."""
        lines = lines_of(pointer)
        if lines is None:
            return pointer if self.new.places(pointer) else ""
        found = self._with_same_words(lines) or self._edited_in_place(lines)
        return f"L{found[0] + 1}-{found[-1] + 1}" if found else ""

    def _with_same_words(self, lines: range) -> list[int]:
        """The new lines with just these words, if only one run of lines has them."""
        wanted, whole = "".join(self.old_lines[lines.start : lines.stop]), "".join(self.new_lines)
        if not wanted or whole.count(wanted) != 1:
            return []
        ends, start = list(accumulate(map(len, self.new_lines))), whole.index(wanted)
        first, last = bisect(ends, start), bisect(ends, start + len(wanted) - 1)
        return [first, last] if "".join(self.new_lines[first : last + 1]) == wanted else []

    def _edited_in_place(self, lines: range) -> list[int]:
        found: list[int] = []
        for _, start, stop, new_start, new_stop in SequenceMatcher(None, self.old_lines, self.new_lines).get_opcodes():
            overlap = range(max(start, lines.start), min(stop, lines.stop))
            if stop - start == new_stop - new_start:
                found += range(overlap.start - start + new_start, overlap.stop - start + new_start)
            elif len(overlap) == stop - start > 0:
                found += range(new_start, new_stop)
            elif overlap and new_stop > new_start:
                return []
        return [line for line in found if self.new_lines[line]]
