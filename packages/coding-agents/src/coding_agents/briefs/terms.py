"""The goal, and all that binds a worker besides the criteria and checks."""

import re

from coding_agents.briefs import checks, criteria, inline, paths, roles, words
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.titles import CODE_RANK, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role

_UNCLEAR = re.compile(r"\[NEEDS CLARIFICATION:? ?([^\[\]]+)\]")
_MARKDOWN_FILE = re.compile(r"(?<![\w/:.*-])[\w./-]{1,200}\.md\b")
_REQUIREMENT = re.compile(r"^#+ Requirement[ \d.]*: (.+)", re.MULTILINE)  # All that an OpenSpec spec has for a title.
_REQUIRING = (Role.REQUIREMENTS, Role.EXPECTED, Role.TESTS)
_STATING = (Role.DECISIONS, Role.QUESTIONS, Role.PERMISSIONS, Role.STOP_CONDITIONS, Role.COMMIT_POLICY)


def read_goal(document: BriefDocument) -> str:
    """A goal section in full; else the title with the first paragraph of a summary, or of the text below the title."""
    title = ""
    summaries: list[Node] = []
    openings: list[Node] = []
    for section in document.root.sections():
        is_of_a_part = any(part.level > 1 and split_title(part.text).rank <= CODE_RANK for part in section.above())
        if section.role is Role.GOAL and not is_of_a_part and section.statements():
            return document.copy(section.statements(), "goal")
        if section.role is Role.TITLE:
            title = title or document.copy(section.statements(), "goal")
        elif section.role is Role.SUMMARY:
            summaries += section.statements()
        elif section.level <= 1 and section.role is Role.UNKNOWN:
            openings += filter(_is_paragraph, section.statements())
            if not words.is_named(section.text, "goal", "generic_titles"):
                title = title or section.text
    goal = inline.joined(title, [document.copy((summaries + openings)[:1], "goal")])
    return goal or inline.names(_REQUIREMENT.findall("\n".join(document.authored)))


def _is_paragraph(block: Node) -> bool:
    """Not a field such as "Created: 2026-01-16"."""
    return block.kind == "text" and not inline.split_short_label(block.text).name


def read_terms(brief: Brief, document: BriefDocument, root: Node, exists: paths.Exists) -> None:
    """Fills the brief's fields from the blocks below `root` that nothing has claimed yet."""
    for node in root.walk():
        if node.kind != "code" and node.role not in roles.SEALED:
            brief.questions += map(str.strip, _UNCLEAR.findall(node.text))
            brief.specs += _specs(node)
    for section in root.sections():
        for block in section.blocks():
            if document.is_claimed(block) or block.is_listing() or block.whole().endswith(inline.COLONS):
                continue
            if section.role in (Role.SCOPE, *roles.EXCLUDING):
                _read_paths(brief, document, block, section.role in roles.EXCLUDING, exists)
            elif section.role in _STATING:
                _read_statement(brief, document, block)
            elif section.role in _REQUIRING and not checks.is_only_commands(block):
                brief.requirements.append(document.copy([block], "requirements"))
                brief.forbid += paths.listed(block.text, exists).forbidden()


def _specs(node: Node) -> list[str]:
    if node.role in (Role.SCOPE, *roles.EXCLUDING):
        return []
    label = inline.split_label(node.text).name
    return [path for path in _MARKDOWN_FILE.findall(node.text) if words.is_listed(f"{label} {path}", "specs", "names")]


def _read_statement(brief: Brief, document: BriefDocument, block: Node) -> None:
    text = document.copy([block], block.role.value)
    if block.role is Role.COMMIT_POLICY:
        brief.commit_policy = inline.joined("", [brief.commit_policy, text])
    elif block.role is not Role.DECISIONS:
        getattr(brief, block.role).append(text)
    elif text:
        own, decision = criteria.entry_of(block)
        if not own and decision.endswith(("?", "\uff1f")):
            brief.questions.append(decision)
        else:
            brief.decisions.append((own, decision.removeprefix("Decision: ")))


def _read_paths(brief: Brief, document: BriefDocument, block: Node, is_barred: bool, exists: paths.Exists) -> None:
    """Paths go to the scope or are forbidden. A line that says more binds as it stands, too."""
    line = paths.listed(block.text, exists)
    if (
        not line.paths
        and block.kind == "item"
        and any(paths.listed(each.text, exists).paths for each in block.children)
    ):
        for child in block.children:
            _read_paths(brief, document, child, is_barred or roles.is_barring(block.text), exists)
        return
    is_barred = is_barred or line.is_barred
    if is_barred:
        brief.forbid += line.paths if line.is_whole else []
    else:
        brief.scope += line.paths
        brief.forbid += line.excepted
    if not line.says_more and not block.children and (line.is_whole or not is_barred):
        document.mark(block.lines, "forbid" if is_barred else "scope")
    elif is_barred:
        brief.non_goals.append(document.copy([block], "non_goals"))
    else:
        brief.requirements.append(document.copy([block], "requirements"))
        brief.offered_scope += paths.mentioned(block.whole(), exists)


def allows_commits(brief: Brief) -> bool:
    """Whether a sentence of the policy or the permissions says just that, and none that names commits says no."""
    permissions = [text for text in brief.permissions if "commit" in text.lower()]
    is_allowed = False
    for sentence in re.split(r"[.;。]", ";".join([brief.commit_policy, *permissions])):
        if "commit" in sentence.lower() and words.is_named(sentence, "commits", "denied"):
            return False
        is_allowed |= words.is_named(sentence, "commits", "allowed")
    return is_allowed
