"""Acceptance criteria, in the forms that people write them. Each is a node, with all that is nested in it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from coding_agents.briefs import checks, commands, inline, words
from coding_agents.briefs.inline import SCENARIO, Entry
from coding_agents.briefs.markdown import MAX_COLUMNS
from coding_agents.briefs.mistyped import BULLET
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import ENDING_CRITERIA, EXCLUDING, JUDGED, SEALED, TESTING, VALIDATING, Role

_GIVEN = re.compile(r"[_*]?(?:given\b|前提|假设|给定)", re.IGNORECASE)
_STEP = re.compile(
    rf"{_GIVEN.pattern}|[_*]?(?:(?:when|then|and|but)\b|当|もし|那么|则|ならば|并且|かつ)", re.IGNORECASE
)
_OUTCOME = re.compile(r"[_*]?(?:(?:then|and|but)\b|那么|则|ならば|并且|かつ)", re.IGNORECASE)
_HAS_OUTCOME = re.compile(r"\b(?:then|shall)\b|那么|则|ならば", re.IGNORECASE)
_NO_CRITERIA = (*ENDING_CRITERIA, *SEALED, Role.SCOPE, Role.STATUS)


def default_criteria(root: Node) -> list[Node]:
    """Those of its criteria sections; else the changes and tests of plan mode, the expected behaviour, or its boxes."""
    named = [section for section in root.sections() if section.is_named]
    stated = [part for part in named if part.role in JUDGED and part.parent and part.parent.role not in TESTING]
    if not stated and any(section.role is Role.CHANGES for section in named):
        return under_roles(root, Role.CHANGES, *VALIDATING)
    found = under_roles(root, *JUDGED) or under_roles(root, Role.EXPECTED)
    if found or any(section.level in range(2, 7) for section in root.sections()):
        return found
    return [block for part in root.sections() if not part.is_named for block in part.blocks() if is_marked(block)]


def under_roles(parent: Node, *roles: Role) -> list[Node]:
    """The criteria in the sections of these roles, and the scenarios elsewhere."""
    found = []
    for node in parent.children:
        if node.is_section() and node.role in roles:
            found += criteria_in(node)
        elif SCENARIO.match(node.text) and node.role not in SEALED and _has_steps(node):
            found += [node] if node.is_section() else _cut(node)
        elif node.kind != "row":
            found += under_roles(node, *roles)
    return found


def _has_steps(scenario: Node) -> bool:
    return scenario.role is Role.REQUIREMENTS or bool(_HAS_OUTCOME.search(scenario.whole()))


def criteria_in(section: Node) -> list[Node]:
    """The items of its lists, or else its paragraphs; and those of its subsections."""
    blocks = [piece for block in section.blocks() for piece in _cut(block)]
    blocks = [block for block in blocks if not (block.role in VALIDATING and checks.is_only_commands(block))]
    found = [block for block in _with_steps_joined(blocks) if block.kind in ("item", "row") or _starts_one(block.text)]
    below = []
    for child in section.subsections():
        if _is_one_criterion(child):
            below.append(child)
        elif not (child.is_named and child.role in _NO_CRITERIA):
            below += criteria_in(child)
    if not found and not any(node.kind != "text" for node in below):
        paragraphs = [block for block in blocks if block.kind == "text" and not block.text.endswith(inline.COLONS)]
        found = [sentence for paragraph in paragraphs for sentence in _sentences(paragraph)]
    return found + below


def _starts_one(text: str) -> bool:
    return bool(inline.split_id(text).id or SCENARIO.match(text) or _GIVEN.match(text))


def _is_one_criterion(section: Node) -> bool:
    """Whether it is a scenario, a heading with an id, or another heading that has no list of criteria under it."""
    blocks = [node for node in section.walk() if not node.is_section()]
    if SCENARIO.match(section.text):
        return True
    if section.is_named or any(inline.split_id(block.text).id for block in blocks):
        return False
    if inline.split_id(section.text).id:
        return sum(block.box is not None for block in blocks) < 2
    is_leaf = section.role not in VALIDATING and not section.subsections() and (section.kind == "heading" or blocks)
    items = [block for block in blocks if block.kind in ("item", "row")]
    return bool(is_leaf) and (not items or (len(items) > 1 and len(_with_steps_joined(items)) == 1))


def _cut(block: Node) -> list[Node]:
    """A paragraph or Gherkin fence cut wherever a line starts a criterion; the items of a group, if all have ids."""
    if block.kind == "item":
        ids = [inline.split_id(child.text).id for child in block.children]
        return block.children if ids and all(ids) and not inline.split_id(block.text).id else [block]
    lines = {number: line.strip() for number, line in block.lines.items() if line.strip()}
    is_gherkin = block.kind == "code" and any(_GIVEN.match(line) or SCENARIO.match(line) for line in lines.values())
    if block.kind != "text" and not is_gherkin:
        return [block]
    if lines and all(map(BULLET.match, lines.values())):  # Only lines that the caller pointed at come this far.
        return [replace(block.paragraph({n: BULLET.sub("", line, count=1)}), kind="item") for n, line in lines.items()]
    groups: list[dict[int, str]] = []
    for number, line in lines.items():
        is_open_scenario = groups and not _HAS_OUTCOME.search(" ".join(groups[-1].values())) and _GIVEN.match(line)
        is_new = _starts_one(inline.plain(line)) and not (is_open_scenario and _starts_one(groups[-1][min(groups[-1])]))
        if is_new or not groups:
            groups.append({})
        groups[-1][number] = line
    return [block.paragraph(group) for group in groups] if is_gherkin or len(groups) > 1 else [block]


def _with_steps_joined(blocks: list[Node]) -> list[Node]:
    """Given, When and Then on separate bullets are one criterion; so is a line with an id and the list below it."""
    heads: list[Node] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if heads and _continues(heads[-1], block, following):
            heads[-1] = replace(heads[-1], children=[*heads[-1].children, block])
        else:
            heads.append(block)
    return heads


def _continues(head: Node, block: Node, following: Node | None) -> bool:
    if head.kind == "text" and (inline.split_id(head.text).id or SCENARIO.match(head.text)):
        return block.kind in ("item", "code") and not inline.split_id(block.text).id
    if not _STEP.match(head.text) or not _STEP.match(block.text) or _GIVEN.match(block.text):
        return False
    leads_to_outcome = _HAS_OUTCOME.search(block.whole()) or (following and _OUTCOME.match(following.text))
    awaits_when = _GIVEN.match(head.text) and not _HAS_OUTCOME.search(head.whole())
    return bool(_OUTCOME.match(block.text) or (awaits_when and leads_to_outcome))


def _sentences(paragraph: Node) -> list[Node]:
    """Its lines, if each is a sentence or none is more than a phrase. Otherwise it is only wrapped."""
    lines = [inline.plain(line) for line in paragraph.lines.values()]
    are_sentences = all(line.endswith((".", "。")) for line in lines)
    are_phrases = all(len(line) < 60 and not line.endswith((".", "。", ",", *inline.COLONS)) for line in lines)
    if len(lines) < 2 or any(line[:1].islower() for line in lines) or not (are_sentences or are_phrases):
        return [paragraph]
    return [paragraph.paragraph({number: line}) for number, line in paragraph.lines.items()]


def entry_of(node: Node) -> Entry:
    """The id and text of a criterion or decision. Of a row, the cells of its number, status and checks are left out."""
    if node.kind != "row":
        text = SCENARIO.sub("", node.whole(), count=1) if node.is_section() else node.whole()
        return inline.split_id(inline.split_box(text.strip())[1])
    texts = {cell: "; ".join(piece.text for piece in cell.children) for cell in node.children}
    first = inline.split_id(f"{texts[node.children[0]]}:")
    has_id = len(texts) > 1 and not first.text.rstrip(":0123456789")
    said = []
    for cell in node.children[has_id:]:
        is_status = words.is_named(cell.text, "milestones", "status_columns") or not inline.split_box(texts[cell])[1]
        is_check = checks.is_only_commands(cell) and not any(map(commands.why_no_check, inline.spans(texts[cell])))
        if not is_status and not is_check:
            said.append(f"{cell.text} {texts[cell]}" if _STEP.fullmatch(cell.text) else texts[cell])
    text = "; ".join(said) if said and len(texts) < MAX_COLUMNS else node.text
    return Entry(first.id, text) if has_id and first.id else inline.split_id(text)


def with_unique_ids(entries: Collection[tuple[str | None, str]]) -> list[tuple[str | None, str]]:
    """Ids that restart under each story get a suffix: AC1, AC1-2."""
    taken = {own.casefold() for own, _ in entries if own}
    uses: Counter[str] = Counter()
    result: list[tuple[str | None, str]] = []
    for own, text in entries:
        key = (own or "").casefold()
        uses[key] += 1
        while own and uses[key] > 1 and f"{key}-{uses[key]}" in taken:
            uses[key] += 1
        result.append(Entry(f"{own}-{uses[key]}" if own and uses[key] > 1 else own, text))
    return result


def is_marked(block: Node) -> bool:
    """Whether a block has the look of a criterion wherever it stands."""
    return block.box is not None or (inline.split_id(block.text).id or "").startswith("AC")


def lookalikes(section: Node) -> list[Node]:
    """The items of a section that could be meant as criteria."""
    items = [
        block for block in section.blocks() if block.kind in ("item", "row") and not checks.is_only_commands(block)
    ]
    is_so_named = not section.is_named and words.is_named(section.text, "criteria", "lookalikes")
    is_among_criteria = section.role in JUDGED or (section.parent and section.parent.role in JUDGED)
    if (is_among_criteria and section.role not in EXCLUDING) or is_so_named:
        return items
    return [] if section.role in (*SEALED, Role.STEPS) else [item for item in items if is_marked(item)]
