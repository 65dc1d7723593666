"""A brief's goal, whether or not a section states it."""

from coding_agents.briefs import inline, words
from coding_agents.briefs.document import Document
from coding_agents.briefs.milestones.titles import CODE_RANK, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role


def read_goal(document: Document) -> str:
    """A goal section in full; else the title with the summary's first paragraph; else the requirements' names."""
    sections = document.root.sections()
    for section in sections:
        is_of_a_part = any(part.level > 1 and split_title(part.text).rank <= CODE_RANK for part in section.above())
        if section.role is Role.GOAL and not is_of_a_part and statements(section):
            return copied(document, statements(section))
    tops = [section for section in sections if section.level <= 1 and section.role is Role.UNKNOWN]
    titles = [copied(document, statements(section)) for section in sections if section.role is Role.TITLE]
    titles += [top.text for top in tops if top.text and not words.is_named(top.text, "goal", "generic_titles")]
    summaries = [block for section in sections if section.role is Role.SUMMARY for block in statements(section)]
    summaries += [block for top in tops for block in statements(top) if _is_paragraph(block)]
    labels = [inline.split_label(section.text) for section in sections]
    requirements = [value for name, value in labels if name.lower().startswith("requirement") and value]
    return inline.joined("".join(titles[:1]), [copied(document, summaries[:1])]) or inline.names(requirements)


def copied(document: Document, blocks: list[Node]) -> str:
    for block in blocks:
        document.claim(block, "goal")
    return inline.joined("", [block.whole() for block in blocks])


def statements(section: Node) -> list[Node]:
    return [block for block in section.blocks() if block.kind != "code" and not inline.is_placeholder(block.whole())]


def _is_paragraph(block: Node) -> bool:
    """Not a field such as "Created: 2026-01-16", nor only code."""
    name, value = inline.split_label(block.text)
    return block.kind == "text" and not (value and len(name.split()) <= 3) and not inline.CODE.fullmatch(block.text)
