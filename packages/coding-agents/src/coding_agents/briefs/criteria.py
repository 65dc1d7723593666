"""Acceptance criteria, in the forms that people write them. Each is a node, with all that is nested in it."""

import re
from dataclasses import replace

from coding_agents.briefs import checks, inline, roles, words
from coding_agents.briefs.inline import SCENARIO
from coding_agents.briefs.mistyped import BULLET
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role

_GIVEN = re.compile(r"[_*]?(?:given\b|前提|假设|给定)", re.IGNORECASE)
_WHEN = re.compile(r"[_*]?(?:when\b|当|もし)", re.IGNORECASE)
_THEN = re.compile(r"[_*]?(?:(?:then|and|but)\b|那么|则|ならば|并且|かつ)", re.IGNORECASE)
_OUTCOME = re.compile(r"\b(?:then|shall)\b|那么|则|ならば|, ", re.IGNORECASE)
_NO_CRITERIA = (*roles.ENDING_CRITERIA, *roles.SEALED, Role.SCOPE, Role.STATUS)


def default_criteria(root: Node) -> list[Node]:
    """Those of its criteria sections; else the changes and tests of plan mode, the expected behaviour, or its boxes."""
    sections = root.sections()
    has_changes = any(section.has(Role.CHANGES) for section in sections[:2])  # At the top, or below the title.
    if has_changes and not any(section.role is Role.CRITERIA for section in sections):
        return under_roles(root, Role.CHANGES, *roles.VALIDATING)
    found = under_roles(root, *roles.JUDGED) or under_roles(root, Role.EXPECTED)
    if found or any(1 < section.level < 7 for section in sections):
        return found
    return [
        block for section in sections if not section.is_named for block in section.blocks() if block.box is not None
    ]


def under_roles(parent: Node, *wanted: Role) -> list[Node]:
    """The criteria in the sections of these roles, and the scenarios elsewhere."""
    found = []
    for node in parent.children:
        is_remark = node.role in roles.TESTING and node.outer  # Such as "- Validation: bad rows are kept".
        if node.is_section() and node.role in wanted and not is_remark:
            found += criteria_in(node)
        elif SCENARIO.match(node.text) and node.role in (Role.REQUIREMENTS, Role.UNKNOWN):
            found += _cut(node)
        elif node.kind != "row":
            found += under_roles(node, *wanted)
    return found


def criteria_in(section: Node) -> list[Node]:
    """The items of its lists and the criteria of its subsections; or else its paragraphs."""
    blocks = _candidates(section)
    found = [block for block in _with_steps_joined(blocks) if block.kind in ("item", "row") or _starts_one(block.text)]
    for child in section.subsections():
        if _is_one_criterion(child):
            found.append(child)
        elif not (child.is_named and child.role in _NO_CRITERIA):
            found += criteria_in(child)
    if any(node.kind != "text" or _starts_one(node.text) for node in found):
        return found
    return found + [block for block in blocks if block.kind == "text" and not _leads_in(block.text)]


def _candidates(section: Node) -> list[Node]:
    """Its blocks, without those that are only commands, and cut where one holds several criteria."""
    blocks = []
    for block in section.blocks():
        have_ids = block.children and all(inline.split_id(child.text).id for child in block.children)
        if have_ids and not _starts_one(block.text):  # It only heads a group.
            blocks += block.children
        elif block.role not in roles.VALIDATING or not checks.is_only_commands(block):
            blocks += _cut(block)
    return blocks


def _leads_in(text: str) -> bool:
    return text.endswith(inline.COLONS) or words.is_named(text, "criteria", "lead_ins")


def _starts_one(text: str) -> bool:
    return bool(inline.split_id(text).id or SCENARIO.match(text) or _GIVEN.match(text))


def _is_one_criterion(section: Node) -> bool:
    """Whether it is a scenario, a heading with an id, or another heading with no more than one thing under it."""
    if SCENARIO.match(section.text):
        return True
    blocks = section.blocks()
    if section.is_named or any(inline.split_id(block.text).id for block in blocks):
        return False
    if inline.split_id(section.text).id:
        return all(block.box is None for block in blocks)
    if section.role in roles.VALIDATING or section.subsections():
        return False
    is_prose = not any(block.kind in ("item", "row") for block in blocks)
    return is_prose or (len(blocks) > 1 and len(_with_steps_joined(blocks)) == 1)


def _cut(block: Node) -> list[Node]:
    """A paragraph or Gherkin fence, cut before each line that starts a criterion, or into its one-line sentences."""
    lines = {number: line.strip() for number, line in block.lines.items() if line.strip()}
    if block.kind != "text" and not (block.kind == "code" and any(map(_GIVEN.match, lines.values()))):
        return [block]
    are_sentences = all(line.endswith((".", "。")) for line in lines.values())
    groups: list[dict[int, str]] = []
    before = ""
    for number, line in lines.items():
        is_first_step = _GIVEN.match(line) and SCENARIO.match(before)
        is_start = are_sentences or BULLET.match(line) or _starts_one(inline.plain(line))
        if not groups or (is_start and not is_first_step):
            groups.append({})
        groups[-1][number] = BULLET.sub("", line, count=1)  # Only lines that the caller pointed at have one.
        before = line
    return [block.paragraph(group) for group in groups] if len(groups) > 1 or block.kind == "code" else [block]


def _with_steps_joined(blocks: list[Node]) -> list[Node]:
    """Given, When and Then on separate bullets are one criterion; so is a line with an id and the list below it."""
    heads: list[Node] = []
    for block in blocks:
        if heads and _continues(heads[-1], block):
            heads[-1] = replace(heads[-1], children=[*heads[-1].children, block])
        else:
            heads.append(block)
    return heads


def _continues(head: Node, block: Node) -> bool:
    if head.kind == "text" and (inline.split_id(head.text).id or SCENARIO.match(head.text)):
        return block.kind == "item" and not inline.split_id(block.text).id
    if _WHEN.match(block.text):
        return bool(_GIVEN.match(head.text)) and not _OUTCOME.search(head.whole())
    return bool(_THEN.match(block.text) and (_GIVEN.match(head.text) or _WHEN.match(head.text)))


def entry_of(node: Node) -> inline.Entry:
    """The id and text of a criterion or decision. Of a row, the cells of its number, box and checks are left out."""
    if node.is_section():
        return inline.split_id(SCENARIO.sub("", node.whole(), count=1).strip())
    if node.kind != "row":
        return inline.split_id(inline.split_box(node.whole())[1])
    said = []
    for cell in node.children:
        text = "; ".join(piece.text for piece in cell.children)
        is_step = _GIVEN.fullmatch(cell.text) or _WHEN.fullmatch(cell.text) or _THEN.fullmatch(cell.text)
        is_number = cell is node.children[0] and text.isdigit()
        if inline.split_box(text)[1] and not (is_number or cell.is_status_cell() or checks.is_check_cell(cell)):
            said.append(f"{cell.text} {text}" if is_step else text)
    own, rest = inline.split_id(f"{said[0]}:") if len(said) > 1 else (None, "")
    return inline.Entry(own, "; ".join(said[1:])) if own and not rest else inline.split_id("; ".join(said))
