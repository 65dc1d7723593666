"""All that binds a worker besides the goal, criteria and checks."""

import re

from coding_agents.briefs import checks, criteria, inline, paths, words
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.document import Document
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import EXCLUDING, SEALED, Role, is_barring

_UNCLEAR = re.compile(r"\[NEEDS CLARIFICATION:? ?([^\[\]]+)\]")
_SENTENCE_END = re.compile(r"(?<=[.;。]) (?=[A-Z]|do not|never)")
_MARKDOWN_FILE = re.compile(r"(?<![\w/:.*-])[\w./-]{1,200}\.md\b")
_REQUIRING = (Role.REQUIREMENTS, Role.EXPECTED, Role.TESTS)
_STATING = (Role.DECISIONS, Role.QUESTIONS, Role.PERMISSIONS, Role.STOP_CONDITIONS, Role.COMMIT_POLICY)


def read_terms(brief: Brief, document: Document, root: Node, exists: paths.Exists) -> None:
    """Fills the brief's fields from the blocks below `root` that nothing has claimed yet."""
    for node in root.walk():
        if node.kind != "code" and node.role not in SEALED:
            brief.questions += [point.strip() for point in _UNCLEAR.findall(node.text)]
            brief.specs += _specs(node)
    for section in root.sections():
        is_barred = section.role in EXCLUDING
        for block in section.blocks():
            if document.is_claimed(block):
                continue
            if section.role in (Role.SCOPE, *EXCLUDING):
                if block.kind == "text":  # It may lead in a list: "Do not change these:".
                    is_barred = section.role in EXCLUDING or is_barring(block.text)
                _read_paths(brief, document, block, is_barred, exists)
            elif section.role in (*_REQUIRING, *_STATING):
                _read_statement(brief, document, block, exists)


def _specs(node: Node) -> list[str]:
    if node.role in (Role.SCOPE, *EXCLUDING):
        return []
    label = inline.split_label(node.text).name
    return [path for path in _MARKDOWN_FILE.findall(node.text) if words.is_listed(f"{label} {path}", "specs", "names")]


def _read_statement(brief: Brief, document: Document, block: Node, exists: paths.Exists) -> None:
    section = block.parent
    is_command = block.role is Role.TESTS and checks.is_only_commands(block)
    if not section or is_command or block.is_listing() or block.whole().endswith(inline.COLONS):
        return
    field = "requirements" if block.role in _REQUIRING else block.role.value
    document.claim(block, field)
    own, text = criteria.entry_of(block) if field == "decisions" else (None, block.whole())
    if not text or (not own and inline.is_placeholder(inline.split_id(text).text)):
        return
    if section.kind == "label" and not section.is_named:  # A label such as "Never:" is part of what its items say.
        text = inline.joined(section.text, [text])
        document.mark(section.lines, field)
    if field == "commit_policy":
        brief.commit_policy = inline.joined("", [brief.commit_policy, text])
    elif field != "decisions":
        getattr(brief, field).append(text)
    elif not own and text.endswith(("?", "\uff1f")):
        brief.questions.append(text)
    else:
        brief.decisions.append(inline.Entry(own, text.removeprefix("Decision: ")))
    line = paths.listed(block.text, exists)
    if field == "requirements" and line.is_barred and line.is_whole:
        brief.forbid += line.paths


def _read_paths(brief: Brief, document: Document, block: Node, is_barred: bool, exists: paths.Exists) -> None:
    """Paths go to the scope or are forbidden. A line that says more binds as it stands, too."""
    lines = [paths.listed(text, exists) for text in _pieces(block)]
    for line in lines:
        if not (is_barred or line.is_barred):
            brief.scope += line.paths
            brief.forbid += line.excepted
        elif line.is_whole:
            brief.forbid += line.paths
    if (
        block.kind == "item"
        and not lines[0].paths
        and any(paths.listed(each.text, exists).paths for each in block.children)
    ):
        for child in block.children:
            _read_paths(brief, document, child, is_barred or is_barring(block.text), exists)
        return
    is_barred = is_barred or all(line.is_barred for line in lines)
    is_only_paths = not block.children and all(
        not line.says_more and (line.is_whole or not is_barred) for line in lines
    )
    if is_only_paths or (block.kind != "code" and inline.is_placeholder(block.whole())):
        document.mark(block.lines, "forbid" if is_barred else "scope")
    elif not block.is_listing() and not block.whole().endswith(inline.COLONS):
        field = "non_goals" if is_barred else "requirements"
        getattr(brief, field).append(block.whole())
        document.claim(block, field)


def _pieces(block: Node) -> list[str]:
    """The pieces of a block that may each start with paths. A drawing of a tree has none."""
    if block.kind == "code":
        lines = [re.sub(r"\S+", r"`\g<0>`", line, count=1) for line in block.lines.values() if line]
        return lines if lines and not any(re.match("[ │├└]", line) for line in block.lines.values()) else [""]
    if block.kind == "row":  # "Modify | `a.py` | why" reads as "Modify: `a.py` | why".
        return [re.sub(r"^([\w ]+) \| ", r"\1: ", block.text).replace(" | ", " — ", 1)]
    return _SENTENCE_END.split(block.text)


def allows_commits(brief: Brief) -> bool:
    """Whether a sentence of the policy or the permissions says just that, and none that names commits says no."""
    texts = [brief.commit_policy, *(text for text in brief.permissions if "commit" in text.lower())]
    sentences = re.split(r"[.;。]", ";".join(texts))
    is_denied = any("commit" in each.lower() and words.is_named(each, "commits", "denied") for each in sentences)
    return not is_denied and any(words.is_named(each, "commits", "allowed") for each in sentences)
