"""What an edit did to a brief: where the lines that were pointed at went, and whether anything binding changed."""

import re
from difflib import SequenceMatcher

from coding_agents.briefs import inline
from coding_agents.briefs.brief import Part
from coding_agents.briefs.document import Document
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.milestones.status import is_state
from coding_agents.briefs.pointers import lines_of

_TICK = re.compile(rf"^[\s>]*+((?:[-*+]|\d+[.)]|#+) +\**)?(?:(?:{inline.BOX.pattern}) *(?:{inline.DATE.pattern})?)?")
_WORD = re.compile(r"[!-~]+|\S")  # Chinese and Japanese wrap between any two characters.


def wording(document: Document, parts: list[Part]) -> list[str]:
    """The words of these parts, without wrapping, ticks and the status in a table. Code stays as typed."""
    code = {line for node in document.root.walk() if node.kind == "code" for line in node.lines}
    found = []
    for number in (number for part in parts for number in range(part.first - 1, part.last)):
        line = document.authored[number].rstrip()
        if number in code:
            found.append(line)
            continue
        if line.count("|") > 1:
            line = " ".join(cell for cell in line.split("|") if not is_state(cell.strip()))
        found += _WORD.findall(_TICK.sub(r"\1", line))
    return found


def moved_milestone(old: Document, new: Document, own: str) -> str | None:
    """A milestone without an id is known by its place, which an item added above it takes over."""
    if lines_of(own):
        return moved_lines(old, new, own)
    titles = [milestone.title for milestone in find_milestones(old) if milestone.id == own]
    ids = [milestone.id for milestone in find_milestones(new) if milestone.title in titles]
    return own if own in ids or not ids else ids[0]


def moved_lines(old: Document, new: Document, pointer: str) -> str | None:
    """The pointer for the same text in the new brief. None if it is gone, or cannot be told from its neighbours."""
    lines = lines_of(pointer)
    if lines is None:
        return pointer
    found = _same_words(old, new, lines) or _edited_in_place(old, new, lines)
    if not found:
        return None
    last = max(found)
    if _section_end(old, lines.stop - 1) <= lines.stop:  # What is added at the end of the section belongs to it.
        last = max(last, _section_end(new, last) - 1)
    return f"L{min(found) + 1}-{last + 1}"


def _section_end(document: Document, line: int) -> int:
    """One past the last line with text before the next section."""
    end = min((section.line for section in document.sections if section.line > line), default=len(document.lines))
    return next((number + 1 for number in reversed(range(line, end)) if document.authored[number].strip()), line)


def _same_words(old: Document, new: Document, lines: range) -> list[int]:
    """The new lines with just these words, however they are wrapped, if only one run of lines has them."""
    wanted = "".join(map(_letters, old.authored[lines.start : lines.stop]))
    texts = list(map(_letters, new.authored))
    owners = [number for number, text in enumerate(texts) for _ in text]
    whole = "".join(texts)
    start = whole.find(wanted)
    if not wanted or start < 0 or whole.find(wanted, start + 1) >= 0:
        return []
    first, last = owners[start], owners[start + len(wanted) - 1]
    return [first, last] if "".join(texts[first : last + 1]) == wanted else []


def _letters(line: str) -> str:
    return "".join(_TICK.sub(r"\1", line).split())


def _edited_in_place(old: Document, new: Document, lines: range) -> list[int]:
    found: list[int] = []
    matcher = SequenceMatcher(None, list(map(_letters, old.authored)), list(map(_letters, new.authored)))
    for _, start, stop, new_start, new_stop in matcher.get_opcodes():
        overlap = range(max(start, lines.start), min(stop, lines.stop))
        if stop - start == new_stop - new_start:
            found += [line - start + new_start for line in overlap]
        elif len(overlap) == stop - start > 0:
            found += range(new_start, new_stop)
        elif overlap and new_stop > new_start:
            return []
    return [line for line in found if new.authored[line].strip()]
