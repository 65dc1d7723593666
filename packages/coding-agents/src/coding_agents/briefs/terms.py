"""All that binds a worker besides the goal, criteria and checks."""

import re
from dataclasses import replace

from coding_agents.briefs import checks, criteria, inline, paths
from coding_agents.briefs.blocks import Block, joined
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.names import Role
from coding_agents.briefs.outline import EXCLUDING, LABEL, SCENARIO, Section

_NONE = re.compile(r"(?:none|n/a|なし|无|없음) ?[.(\uff08。\u2013—]", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.;]) (?=[A-Z]|do not|never)")
_UNCLEAR = re.compile(r"\[NEEDS CLARIFICATION:? ?([^\[\]]+)\]")


def full_text(section: Section) -> str:
    parts = [part for part in section.walk() if part.role is section.role]
    return joined("", [text for part in parts for text in _statements(part)])


def read_into(brief: Brief, sections: list[Section], exists: paths.Exists) -> None:
    for section in sections:
        _read_section(brief, section, exists)
    policy = [text for section in sections if section.role is Role.COMMITS for text in _statements(section)]
    brief.commit_policy = joined("", [brief.commit_policy, *policy])


def _read_section(brief: Brief, section: Section, exists: paths.Exists) -> None:
    role = section.role
    if role is not Role.TEMPLATE:
        prose = (part.text for block in section.blocks for part in block.walk() if part.kind != "code")
        brief.questions += [question.strip() for text in prose for question in _UNCLEAR.findall(text)]
    if role in (Role.SCOPE, Role.FILES, *EXCLUDING):
        excludes = role in EXCLUDING
        for block in section.blocks:
            if block.kind == "text":  # It may lead in a list: "Do not change these:".
                excludes = role in EXCLUDING or (block.text.endswith(inline.COLONS) and paths.bars(block.text))
            _read_paths(brief, block, excludes, exists)
    elif role is Role.DECISIONS:
        for block in section.blocks:
            own, text = criteria.entry(block)
            if not own and text.endswith(("?", "\uff1f")):
                brief.questions.append(text)
            elif text and (own or not (is_empty(block) or text.endswith(inline.COLONS))):
                brief.decisions.append((own, joined(_label(section), [text.removeprefix("Decision: ")])))
    elif role is Role.TESTS:
        said = [block for block in section.blocks if not checks.is_only_commands(block)]
        brief.requirements += [block.whole() for block in said if not block.whole().endswith(inline.COLONS)]
    elif role in (Role.REQUIREMENTS, Role.EXPECTED) and not SCENARIO.match(section.title):
        brief.requirements += _statements(section)
        barred = [paths.listed(block.text, exists) for block in section.blocks if paths.orders_off(block.text)]
        brief.forbid += [path for line in barred if not line.is_qualified for path in line.paths]
    elif role is Role.QUESTIONS:
        brief.questions += _statements(section)
    elif role is Role.STOPS:
        brief.stop_conditions += _statements(section)
    elif role is Role.PERMISSIONS:
        brief.permissions += _statements(section)


def is_empty(block: Block) -> bool:
    text = inline.split_id(block.whole())[1]
    return inline.is_placeholder(text) or bool(_NONE.match(text))


def _label(section: Section) -> str:
    """A label such as "Never:" is part of what its items say."""
    return section.title if section.level >= LABEL and not section.named else ""


def _statements(section: Section) -> list[str]:
    return [joined(_label(section), [block.whole()]) for block in section.blocks if not is_empty(block)]


def _read_paths(brief: Brief, block: Block, excludes: bool, exists: paths.Exists) -> None:
    if is_empty(block) and block.text != "`.`":
        return
    sentences = _SENTENCE_END.split(block.text) if block.kind != "code" and not block.cells else []
    if sentences[1:] and not block.children and any(paths.listed(text, exists).paths for text in sentences[1:]):
        for sentence in sentences:
            _read_paths(brief, replace(block, text=sentence), excludes, exists)
        return
    cells = [text for _, text in block.cells]
    excludes = excludes or paths.bars(": ".join(cells) or block.text)
    lines = paths.block_lines(block.text) if block.kind == "code" else cells or [block.text]
    if len(cells) > 1 and any(paths.listed(cell, exists).paths for cell in cells if "`" in cell or "/" in cell):
        lines = [cell for cell in cells if not cell.isalpha()]  # Beside a path, "tests" is a remark.
    found = [paths.listed(line, exists) for line in lines]
    if not excludes and len(found) == 1 and not found[0].paths:
        found.append(paths.labelled(lines[0], exists))
    if excludes:
        brief.forbid += [path for line in found if not line.is_qualified for path in line.paths]
    else:
        brief.scope += [path for line in found for path in line.paths]
        brief.forbid += [path for line in found for path in line.excepted]
    has_paths_below = any(paths.listed(child.text, exists).paths for child in block.children)
    if has_paths_below and not any(line.paths for line in found):
        for child in block.children:
            _read_paths(brief, child, excludes, exists)
    elif block.children or any(line.says_more or (excludes and line.is_qualified) for line in found):
        (brief.non_goals if excludes else brief.requirements).append(block.whole())
