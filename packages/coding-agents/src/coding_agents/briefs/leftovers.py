"""What the reader left as it stands, though the author may have meant a field. Only the caller can tell."""

from coding_agents.briefs import paths, words
from coding_agents.briefs.account import Account
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.node import Node, outermost
from coding_agents.briefs.topics import EXCLUDING, Topic
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import some


def possible_criteria(work: Node, account: Account) -> list[str]:
    """Statements that stand beside criteria, and sections whose names sound like criteria."""
    left = []
    for section in work.sections():
        if any("criteria" in map(account.uses.get, node.span()) for node in section.children if not node.is_named):
            is_source = section.topic is not Topic.UNKNOWN or (section is work and work.level > 1)
            left += [
                node for node in section.blocks() if is_source and node.kind != "code" and node.line not in account.uses
            ]
        elif section is not work and section.level > 1 and section.children and section.topic not in EXCLUDING:
            is_unused = {"criteria", "checks"}.isdisjoint(map(account.uses.get, section.span()))
            left += [section] if is_unused and words.is_named(section.text, "hints.criteria") else []
    return _note(
        "Perhaps criteria too (see --criteria-from)", [f"L{node.line + 1}-{node.end}" for node in outermost(left)]
    )


def possible_paths(work: Node, plan: Node, brief: Brief, exists: paths.Exists) -> list[str]:
    """Paths that a scope section or a criterion names in vain, and those beside words about leaving things alone."""
    wanted = [text for _, text in brief.criteria if brief.scope]
    barred = []
    for node in *work.walk(), *plan.walk():
        if node.topic is Topic.SCOPE and (node.line in work.span() or not brief.scope):
            wanted.append(node.text)
        if node.kind != "code" and "`" in node.text:
            is_below_ban = node.parent and words.is_named(node.parent.text[:80], "hints.bans")
            barred += [each for each in node.text.split(". ") if is_below_ban or words.is_named(each, "hints.bans")]
    outside = Scope(brief.scope + brief.forbid).uncovered(paths.mentioned(wanted, exists))
    allowed = [
        path for path in Scope(brief.forbid).uncovered(paths.mentioned(barred, exists)) if path not in brief.scope
    ]
    return [
        *_note("Named, but not taken as scope (see --scope)", outside),
        *_note("Perhaps meant to be left alone (see --forbid)", allowed),
    ]


def _note(lead: str, names: list[str]) -> list[str]:
    return [f"{lead}: {some(names, 4)}."] if names else []
