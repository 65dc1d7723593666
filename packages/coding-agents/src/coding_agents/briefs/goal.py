"""A brief's goal, whether or not a section states it."""

import re

from coding_agents.briefs import inline
from coding_agents.briefs.blocks import Block, joined
from coding_agents.briefs.labels import split_label
from coding_agents.briefs.names import Role, normal
from coding_agents.briefs.outline import LABEL, Section
from coding_agents.briefs.terms import full_text, is_empty
from coding_agents.briefs.titles import PART_RANK, split_title

_GENERIC_TITLE = re.compile(
    r"(?:(?:implementation|task|feature|product|exec) ?)?(?:brief|spec(?:ification)?|plans?|requirements|tasks|notes)"
    r"(?: document| md)?|prd|"
)
_REQUIREMENT = re.compile(r"requirement ?[\d.]* ?:", re.IGNORECASE)


def find_goal(sections: list[Section]) -> str:
    """A goal section in full; else the title with the summary's first paragraph; else the first paragraph."""
    for section in sections:
        if section.role is Role.GOAL and section.named and not _within_a_part(section) and (text := full_text(section)):
            return text
    titles = [_first_text(section) for section in sections if section.role is Role.TITLE]
    titles += [section.title for section in sections if section.level == 1 and not section.named]
    title = next((title for title in titles if not _GENERIC_TITLE.fullmatch(normal(title))), "")
    summaries = [_first_text(section) for section in sections if section.role is Role.SUMMARY]
    summaries += [_first_text(section) for section in sections if section.level <= 1 and not section.named]
    summary = next((text for text in summaries if text and not inline.CODE.fullmatch(text)), "")
    named = [section.title.partition(":")[2].strip() for section in sections if _REQUIREMENT.match(section.title)]
    stories = [_first_text(section) for section in sections if section.role in (Role.REQUIREMENTS, Role.SCOPE)]
    headings = [section.title for section in sections if 1 < section.level < LABEL and not section.origin().named]
    return joined(title, [summary]) or inline.names(named) or next(filter(None, stories + headings), "")


def _within_a_part(section: Section) -> bool:
    """The goal of one phase or story is not the brief's."""
    parent = section.parent
    if not parent or not parent.parent or parent.level <= 1 or parent.role is Role.SUMMARY:
        return False
    is_one_of_several = any(other is not parent and _is_numbered(other) for other in parent.parent.children)
    return split_title(parent.title)[2] < PART_RANK or (_is_numbered(parent) and is_one_of_several)


def _is_numbered(section: Section) -> bool:
    return bool(re.search(r"\d", normal(section.title)))


def _first_text(section: Section) -> str:
    prose = [block for block in section.blocks if section.named or (block.kind == "text" and not _is_field(block))]
    return next((block.whole() for block in prose if block.kind != "code" and not is_empty(block)), "")


def _is_field(block: Block) -> bool:
    """Such as "Created: 2026-01-16"."""
    name, value = split_label(block.text) or ("", "")
    return bool(value) and len(name.split()) <= 3
