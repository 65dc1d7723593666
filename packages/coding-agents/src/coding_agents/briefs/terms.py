"""The goal, and all that binds a worker besides criteria and checks."""

import re
from collections.abc import Iterator

from coding_agents.briefs import checks, inline, paths
from coding_agents.briefs.blocks import Block, joined
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.names import Role, normal
from coding_agents.briefs.outline import EXCLUDING, LABEL, SCENARIO, Section

_GENERIC_TITLE = re.compile(
    r"(?:(?:implementation|task|feature|product|exec) ?)?(?:brief|spec(?:ification)?|plans?|requirements|tasks|notes)"
    r"(?: document| md)?|prd|"
)
_REQUIREMENT = re.compile(r"requirement ?[\d.]* ?:", re.IGNORECASE)
_UNCLEAR = re.compile(r"\[NEEDS CLARIFICATION:? ?([^\[\]]+)\]")
_ALLOWS_COMMITS = re.compile(
    r"(?:\b(?:may|can|free to|allowed to|ok to) (?:\w+ )?commit\b|\bcommit(?:s|ting)? (?:are |is )?(?:allowed|permitted|fine|ok)"
    r"|^(?:yes|allowed|permitted)\b|^commit (?:after|each|every|often|as|when|once|per|freely|the|your|to|on|in|with)\b"
    r"|^(?:(?:make|create) )?(?:exactly )?(?:one|a|small|atomic) (?:\w+ )?commits?\b|允许提交|可以提交|コミット(?:可|してよい)|커밋 (?:허용|가능))",
    re.IGNORECASE,
)
_LIMITS_COMMITS = re.compile(
    r"\b(?:not|no|never|cannot|without|only|unless|until|ask\w*|approv\w+|review\w*|user|human|maintainer|I|forbidden)\b|n['\u2019]t"
    r"|[不禁]|ない|금지",
    re.IGNORECASE,
)


def goal(sections: list[Section]) -> str:
    """A goal section in full; else the title with the summary's first paragraph; else the first paragraph."""
    for section in sections:
        if section.role is Role.GOAL and section.named and not _within_a_part(section):
            return full_text(section)  # Empty in a skeleton, whose title is no goal.
    titles = [_first_text(section) for section in sections if section.role is Role.TITLE]
    titles += [section.title for section in sections if section.level == 1 and not section.named]
    title = next((title for title in titles if not _GENERIC_TITLE.fullmatch(normal(title))), "")
    summaries = [_first_text(section) for section in sections if section.role is Role.SUMMARY]
    summaries += [_first_text(section) for section in sections if section.level <= 1 and not section.named]
    summary = next(filter(None, summaries), "")
    named = [section.title.partition(":")[2].strip() for section in sections if _REQUIREMENT.match(section.title)]
    stories = [_first_text(section) for section in sections if section.role is Role.REQUIREMENTS]
    headings = [section.title for section in sections if 1 < section.level < LABEL and not section.origin().named]
    return joined(title, [summary]) or inline.some(named) or next(filter(None, stories + headings), "")


def full_text(section: Section) -> str:
    parts = [part for part in section.walk() if part.role is section.role]
    return joined("", [text for part in parts for text in _statements(part)])


def read_into(brief: Brief, section: Section, exists: paths.Exists) -> None:
    """Add what one section says, without its subsections."""
    role = section.role
    if role is not Role.TEMPLATE:
        prose = (part.text for block in section.blocks for part in block.walk() if part.kind != "code")
        brief.questions += [question.strip() for text in prose for question in _UNCLEAR.findall(text)]
    if role in (Role.SCOPE, Role.FILES, *EXCLUDING):
        for block in section.blocks:
            _read_paths(brief, block, role, exists)
    elif role is Role.DECISIONS:
        for text in _statements(section):
            if text.endswith(("?", "\uff1f")):
                brief.questions.append(text)
            elif not text.endswith(inline.COLONS):
                brief.decisions.append(inline.split_id(text.removeprefix("Decision: ")))
    elif role is Role.TESTS:
        said = [block for block in section.blocks if not checks.is_only_commands(block)]
        brief.requirements += [block.whole() for block in said if not block.whole().endswith(inline.COLONS)]
    elif role is Role.REQUIREMENTS and not SCENARIO.match(section.title):
        brief.requirements += _statements(section)
    elif role is Role.QUESTIONS:
        brief.questions += _statements(section)
    elif role is Role.STOPS:
        brief.stop_conditions += _statements(section)
    elif role is Role.PERMISSIONS:
        brief.permissions += _statements(section)
    elif role is Role.COMMITS:
        brief.commit_policy = joined("", [brief.commit_policy[:2000], *_statements(section)])


def allows_commits(brief: Brief) -> bool:
    """True where a sentence plainly allows commits and none limits them. "Do not push" does not limit them."""
    said = [brief.commit_policy, *(text for text in brief.permissions if "commit" in text.lower())]
    clauses = [clause.strip() for text in said for clause in re.split(r"[.;。]|\bbut\b|, (?=do|never|no)", text)]
    about_commits = [
        clause for clause in clauses if re.search(r"commit|提交|コミット|커밋|^\w+$", clause, re.IGNORECASE)
    ]
    return any(map(_ALLOWS_COMMITS.search, about_commits)) and not any(map(_LIMITS_COMMITS.search, about_commits))


def _within_a_part(section: Section) -> bool:
    """The goal of one phase or story is not the brief's."""
    parent = section.parent
    return bool(
        parent and parent.level > 1 and parent.role is not Role.SUMMARY and re.search(r"\d", normal(parent.title))
    )


def _first_text(section: Section) -> str:
    prose = [block for block in section.blocks if block.kind == "text" or section.named]
    return next((block.whole() for block in prose if block.kind != "code" and not _is_empty(block)), "")


def _is_empty(block: Block) -> bool:
    return inline.is_placeholder(inline.split_id(block.whole())[1])


def _statements(section: Section) -> Iterator[str]:
    # A label such as "Never:" is part of what its items say.
    label = section.title if section.level >= LABEL and not section.named else ""
    for block in section.blocks:
        if not _is_empty(block):
            yield joined(label, [block.whole()])


def _read_paths(brief: Brief, block: Block, role: Role, exists: paths.Exists) -> None:
    if _is_empty(block) and block.text != "`.`":
        return
    lines = paths.block_lines(block.text) if block.kind == "code" else [text for _, text in block.cells] or [block.text]
    found = [paths.listed(line, exists) for line in lines]
    named = [path for line in found for path in line.paths]
    if role in EXCLUDING:
        brief.forbid += [path for line in found if not line.is_qualified for path in line.paths]
    else:
        brief.scope += named
        brief.forbid += [path for line in found for path in line.excepted]
    prose = brief.non_goals if role in EXCLUDING else brief.requirements
    is_group = any(paths.listed(child.text, exists).paths for child in block.children)
    if is_group and not named:
        for child in block.children:
            _read_paths(brief, child, role, exists)
    elif block.children or any(line.says_more for line in found):
        prose.append(block.whole())
