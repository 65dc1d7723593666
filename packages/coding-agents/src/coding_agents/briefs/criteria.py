"""Acceptance criteria, in the forms that people write them. Each is a node, with all that is nested in it."""

import re
from collections.abc import Container
from dataclasses import replace

from coding_agents.briefs import checks, inline, topics, words
from coding_agents.briefs.inline import GIVEN, SCENARIO
from coding_agents.briefs.markdown import parse
from coding_agents.briefs.milestones.titles import Rank, is_state, split_title
from coding_agents.briefs.node import Node, outermost
from coding_agents.briefs.topics import Topic
from coding_agents.briefs.tree import nest

_OUTCOME = re.compile(r"\b(?:then|shall)\b|那么|则|ならば|, ", re.IGNORECASE)
_NO_CRITERIA = (*topics.ENDING_CRITERIA, *topics.SEALED, Topic.SCOPE, Topic.STATUS)


def of_whole(root: Node) -> list[Node]:
    """Those of its criteria sections; else the changes and tests of plan mode, the expected behaviour, or its boxes."""
    sections = list(root.sections())
    top = sections[min(1, len(sections) - 1)]  # Such as the document's title.
    is_plan_mode = root.named(Topic.CHANGES) or top.named(Topic.CHANGES)
    if is_plan_mode and not any(section.topic is Topic.CRITERIA for section in sections):
        return under_topics(root, Topic.CHANGES, *topics.VALIDATING)
    found = under_topics(root, *topics.JUDGED) or under_topics(root, Topic.EXPECTED)
    if any(map(Node.lists_own_files, sections)):
        tasks = outermost([each for each in sections if each.level > 1 and split_title(each.text).rank is Rank.TASK])
        judged = {node.line for node in found}
        return found + [task.alone(split_title(task.text).name()) for task in tasks if judged.isdisjoint(task.span())]
    if found or any(1 < section.level <= 6 for section in sections):
        return found
    return [block for section in sections if not section.is_named for block in section.blocks() if block.box]


def under_topics(parent: Node, *wanted: Topic) -> list[Node]:
    """The criteria in the sections of these topics, and the scenarios elsewhere."""
    found = []
    for node in _with_steps_joined(parent.children):
        is_remark = node.topic in topics.TESTING and node.outer  # Such as "- Validation: bad rows are kept".
        if node.is_section() and node.topic in wanted and not is_remark:
            found += criteria_in(node)
        elif node.topic in (Topic.REQUIREMENTS, Topic.UNKNOWN) and node.kind != "code" and SCENARIO.match(node.text):
            found.append(node)
        elif node.children and node.kind != "row":
            found += under_topics(node, *wanted)
    return found


def of_lines(excerpt: Node) -> list[Node]:
    """Whoever points at lines means all that they say, be they prose beside a list or quoted in a fence."""
    if [node.kind for node in excerpt.children] == ["code"]:
        quoted = excerpt.children.pop().lines
        nest(excerpt, parse(list(quoted.values()), min(quoted, default=0)))
    return criteria_in(excerpt, with_prose=True)


def criteria_in(section: Node, left_out: Container[Topic] = _NO_CRITERIA, with_prose: bool = False) -> list[Node]:
    """The items of its lists and the criteria of its subsections; or else its paragraphs."""
    listed, prose = [], []
    for node in _with_steps_joined(_candidates(section)):
        if node.is_named and node.topic in left_out:
            continue
        if node.is_section() and not _is_one_criterion(node):
            listed += criteria_in(node, left_out, with_prose)
            if node.is_group() and ". " in node.text:  # A paragraph of which only the last sentence leads in.
                prose.append(node.alone(node.text))
        elif node.kind == "text" and words.is_named(node.text, "criteria.lead_ins"):
            continue
        elif _is_listed(node) or words.is_named(node.text, "criteria.stated"):
            listed.append(node)
        else:
            prose += _sentences(node)
    if any(map(_is_listed, listed)) and not with_prose:
        return listed
    return listed + prose


def _candidates(section: Node) -> list[Node]:
    """What is below it, without commands. A Gherkin fence is unpacked."""
    found = []
    for node in section.children:
        if node.kind == "code":
            lines = list(map(str.strip, node.lines.values()))
            if any(map(GIVEN.match, lines)):
                found += parse(lines, min(node.lines))
        elif node.is_section() or node.topic not in topics.VALIDATING or not checks.is_only_commands(node):
            found.append(node)
    return found


def _sentences(paragraph: Node) -> list[Node]:
    """Its lines, if each is a sentence or starts with a tick; else the paragraph itself."""
    lines = [line.strip() for line in paragraph.lines.values()]
    if all(line.endswith((".", "。")) or line.startswith(("✅", "✔", "✓")) for line in lines):
        return [paragraph.only({number}) for number in paragraph.lines]
    return [paragraph]


def _is_listed(node: Node) -> bool:
    """Whether it is more than a plain paragraph."""
    is_marked = inline.split_id(node.text).id or SCENARIO.match(node.text) or GIVEN.match(node.text)
    return node.kind != "text" or bool(is_marked)


def _is_one_criterion(section: Node) -> bool:
    """Whether it is a scenario, a heading with an id, or another heading with only prose under it."""
    if SCENARIO.match(section.text) or (section.is_group() and GIVEN.match(section.text)):
        return True
    blocks = section.blocks()
    if section.is_named or not section.text or any(inline.split_id(block.text).id for block in blocks):
        return False
    if inline.split_id(section.text).id:
        return not section.boxes()
    if section.topic in topics.VALIDATING or blocks != section.children:
        return False
    return section.kind == "heading" and all(block.kind in ("text", "code") for block in blocks)


def _with_steps_joined(nodes: list[Node]) -> list[Node]:
    """Given, When and Then on separate lines are one criterion; so is a line with an id and the list below it."""
    heads: list[Node] = []
    for node in nodes:
        if heads and heads[-1].kind != "heading" and _continues(heads[-1], node):
            heads[-1] = replace(heads[-1], children=[*heads[-1].children, node])
        else:
            heads.append(node)
    return heads


def _continues(head: Node, node: Node) -> bool:
    if head.kind == "text" and (inline.split_id(head.text).id or SCENARIO.match(head.text)):
        return (node.kind == "item" or bool(GIVEN.match(node.text))) and not inline.split_id(node.text).id
    step = words.key_of(words.normal(node.text[:12]), "gherkin")
    if step == "when":
        return bool(GIVEN.match(head.text)) and not _OUTCOME.search(head.whole())
    return step == "then" and bool(GIVEN.match(head.text) or words.is_named(head.text[:12], "gherkin.when"))


def entry_of(node: Node) -> inline.Entry:
    """The id and text of a criterion or decision. Of a row, the cells of its number and status are left out."""
    if node.is_section():
        return inline.split_id(SCENARIO.sub("", node.whole(), count=1).strip())
    if node.kind != "row":
        return inline.split_id(inline.OTHER_BULLET.sub("", node.whole(), count=1))
    said = []
    for cell in node.children:
        text = "; ".join(piece.text for piece in cell.children)
        is_number = cell is node.children[0] and text.isdigit()
        if GIVEN.fullmatch(cell.text) or cell.text.casefold() in ("when", "then"):
            said.append(f"{cell.text} {text}")
        elif text and not (is_number or is_state(text)):
            said.append(text)
    if len(said) > 1 and not inline.split_id(f"{said[0]}:").text:  # The first cell is an id.
        return inline.split_id(f"{said[0]}: {'; '.join(said[1:])}")
    return inline.split_id("; ".join(said))
