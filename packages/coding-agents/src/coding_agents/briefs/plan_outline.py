"""The outline of a plan, where a bold or plain line such as "Milestone 2: Store" stands in for a heading."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from coding_agents.briefs import inline
from coding_agents.briefs.blocks import Block
from coding_agents.briefs.names import Role, normal, role_of
from coding_agents.briefs.outline import JUDGED, LABEL, Section, outline
from coding_agents.briefs.titles import CODE_RANK, PART_RANK, split_title

_LEVEL = LABEL - 1
_HOLDS_MILESTONES = (Role.UNKNOWN, Role.MILESTONES, Role.TASKS)
_ONLY_OF_A_MILESTONE = (*JUDGED, *_HOLDS_MILESTONES, Role.STATUS, Role.GOAL)
_LONGEST_TITLE = 70


def plan_outline(blocks: list[Block], text: str) -> Section:
    blocks, promoted = _with_headings(blocks)
    root = outline(blocks, text)
    for section in list(root.walk()):
        has_boxes = any(block.box is not None for block in section.blocks)
        if section.role is Role.OTHER and has_boxes and "risk" not in normal(section.title):
            section.role, section.named = Role.UNKNOWN, False  # "Setup" with boxes is work.
        if section.level <= 2 and normal(section.title) in ("next steps", "next up", "up next"):
            section.role = Role.TASKS  # In a brief, they are what comes afterwards.
        if len(milestones := [child for child in section.children if child.line in promoted]) > 1:
            _release_the_rest(section, milestones)
    return root


def _with_headings(blocks: list[Block]) -> tuple[list[Block], set[int]]:
    """The blocks, and the lines that became headings. None do if real headings name the milestones."""
    named = [block for block in blocks if block.kind == "heading" and _rank(block) <= CODE_RANK]
    if named[1:] or any(block.level > 1 for block in named):
        return blocks, set()
    cut: list[Block] = []
    is_open = True
    for block in blocks:
        is_open = role_of(block.text) in _HOLDS_MILESTONES if block.kind == "heading" else is_open
        cut += _cut(block) if is_open else [block]
    candidates = [block for block in cut if block.kind == "label" and block.level]
    ranks = [rank for rank, count in Counter(map(_rank, candidates)).items() if count > 1]
    if not ranks:
        return blocks, set()
    lines = {block.line for block in candidates if _rank(block) == min(ranks)}
    levels = {block.level for block in blocks}
    level = 2 if 2 not in levels and 3 in levels else _LEVEL
    return [
        replace(block, kind="heading", level=level) if block.level and block.line in lines else block for block in cut
    ], lines


def _rank(block: Block) -> int:
    return split_title(block.text)[2]


def _cut(block: Block) -> Iterator[Block]:
    """Each line that opens a milestone becomes a label with a level."""
    if block.kind == "label":
        box, title = inline.split_box(inline.plain(block.text).rstrip("".join(inline.COLONS)))
        yield replace(block, text=title, box=box, level=_LEVEL) if split_title(title)[2] <= CODE_RANK else block
        return
    lines = [inline.plain(line) for line in block.lines]
    starts = [number for number, line in enumerate(lines) if split_title(line)[2] < PART_RANK]
    if starts[:1] != [0]:
        yield block
        return
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        body = start + 1 if len(lines[start]) < _LONGEST_TITLE else end  # Else a wrapped sentence.
        title = " ".join(lines[start:body]).rstrip("".join(inline.COLONS))
        yield Block("label", title, block.line + start, block.line + body, level=_LEVEL)
        if rest := lines[body:end]:
            yield Block("text", " ".join(rest), block.line + body, block.line + end, lines=rest)


def _release_the_rest(parent: Section, milestones: list[Section]) -> None:
    """No heading ends the last milestone. From the first label of a kind that no other has, the rest is the plan's."""
    *earlier, last = milestones
    usual = {*_ONLY_OF_A_MILESTONE, *(child.role for milestone in earlier for child in milestone.children)}
    content_end = max((block.line for block in last.blocks), default=last.line)
    for number, child in enumerate(last.children):
        if child.role not in usual and child.line > content_end:
            rest, last.children, last.end = last.children[number:], last.children[:number], child.line
            position = parent.children.index(last) + 1
            parent.children[position:position] = rest
            for section in rest:
                section.parent = parent
            return
