"""Criteria that span several lines or bullets, such as Given, When and Then."""

import re
from collections.abc import Iterator
from dataclasses import replace

from coding_agents.briefs import inline
from coding_agents.briefs.blocks import Block
from coding_agents.briefs.outline import SCENARIO

STEP = re.compile(
    r"[_*]?(?:(given|when|then|and|but)\b|(前提|假设|给定|当|もし|那么|则|ならば|并且|かつ))", re.IGNORECASE
)
_STEP_ORDER = {"given": 0, "前提": 0, "假设": 0, "给定": 0, "when": 1, "当": 1, "もし": 1}
_MARK = re.compile(r"(?:[-*+|]|\d{1,3}[.)]|[→⇒➜➤►▶✓✔✅❌🔹🔸]\ufe0f?) ?")
_WRAPS_AT = 60
THEN = re.compile(r"\b(?:then|shall)\b|那么|则|ならば", re.IGNORECASE)


def pieces(block: Block) -> Iterator[Block]:
    """A paragraph or Gherkin fence, cut wherever a line starts a new criterion."""
    lines = block.text.splitlines() if block.kind == "code" else block.lines
    lines = [line.strip() for line in lines]
    if block.kind == "code":
        is_gherkin = any(line.lower().startswith(("given ", "when ")) or SCENARIO.match(line) for line in lines)
        if not is_gherkin:
            return
        lines = [line for line in lines if line and not line.lower().startswith(("#", "@", "feature:"))]
    elif block.kind == "item" and _is_group(block):
        yield from block.children
        return
    if not lines:
        yield block
        return
    groups: list[list[str]] = []
    is_complete = True
    for line in map(inline.plain, lines):
        starts = SCENARIO.match(line) or inline.split_id(line)[0] or (is_complete and line[:6].lower() == "given ")
        if starts or not groups:
            groups.append([])
            is_complete = False
        groups[-1].append(line)
        is_complete = is_complete or bool(THEN.search(line))
    if block.kind == "text" and len(groups) == 1:
        yield block
        return
    for group in groups:
        yield replace(block, kind="item" if block.kind == "code" else "text", text=" ".join(group), lines=[])


def typed_list(block: Block, *, is_alone: bool) -> list[Block]:
    """The items of a list that Markdown does not see: one in a fence, with odd bullets, or a sentence to a line."""
    is_fenced = is_alone and block.language in ("plain", "text", "txt", "md", "markdown")
    lines = [inline.plain(line) for line in (block.text.splitlines() if is_fenced else block.lines) if line.strip()]
    if lines[1:] and all(map(_MARK.match, lines)):
        lines = [_MARK.sub("", line, count=1).strip(" |").replace(" | ", ": ") for line in lines]
    elif is_fenced or not lines[1:] or not _are_sentences(lines):
        return [block]
    return [Block("item", inline.split_box(line)[1], block.line, block.end) for line in lines]


def _are_sentences(lines: list[str]) -> bool:
    """Each ends in a full stop, or all are short and none does. Otherwise it is one wrapped paragraph."""
    if any(line[:1].islower() or STEP.match(line) or SCENARIO.match(line) for line in lines):
        return False
    are_open = all(len(line) < _WRAPS_AT and not line.endswith((".", "。", ",", *inline.COLONS)) for line in lines)
    return are_open or all(line.endswith((".", "。")) for line in lines)


def _is_group(item: Block) -> bool:
    """An item that only heads criteria with ids of their own."""
    ids = [inline.split_id(child.text)[0] for child in item.children]
    return bool(ids) and all(ids) and not inline.split_id(item.text)[0]


def step_of(block: Block) -> int | None:
    """0 for Given, 1 for When, 2 for Then, And and But."""
    found = STEP.match(block.text)
    return _STEP_ORDER.get((found[1] or found[2]).lower(), 2) if found else None


def with_steps_joined(blocks: list[Block]) -> list[Block]:
    """Given, When and Then on separate bullets are one criterion; so is a line with an id and the list below it."""
    steps = [step_of(block) for block in blocks]
    concludes = [bool(THEN.search(block.whole())) for block in blocks]
    reaches_then = [False] * (len(blocks) + 1)
    for n in reversed(range(len(blocks))):
        reaches_then[n] = steps[n] is not None and (concludes[n] or reaches_then[n + 1])
    heads: list[Block] = []
    has_id = has_steps = is_complete = False
    for n, block in enumerate(blocks):
        in_list = has_id and block.kind in ("item", "code") and not inline.split_id(block.text)[0]
        goes_on = not is_complete and reaches_then[n] and (steps[n - 1] or 0) != steps[n] == 1
        if in_list or (has_steps and (steps[n] == 2 or goes_on)) or (heads and _awaits_steps(heads[-1], steps[n])):
            heads[-1].children.append(block)
        else:
            heads.append(replace(block, children=list(block.children)))
            has_id = block.kind == "text" and bool(inline.split_id(block.text)[0])
            is_complete = False
        has_steps, is_complete = steps[n] is not None, is_complete or concludes[n]
    return heads


def _awaits_steps(head: Block, step: int | None) -> bool:
    return step is not None and not head.children and bool(SCENARIO.match(head.text))
