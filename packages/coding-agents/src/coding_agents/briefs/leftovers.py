"""What the reader left as it stands, though the author may have meant a field. Only the caller can tell."""

from coding_agents.briefs import inline, paths, words
from coding_agents.briefs.account import Account
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.milestones.titles import Rank, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import EXCLUDING, JUDGED, Topic
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import clip, some


def possible_criteria(work: Node, account: Account) -> list[str]:
    """Prose beside a list of criteria, and sections whose names sound like criteria."""
    left = []
    for section in work.sections():
        is_used = not {"criteria", "checks"}.isdisjoint(map(account.uses.get, section.span()))
        if is_used and section.topic in JUDGED:
            left += [node for node in section.blocks() if node.kind == "text" and node.line not in account.uses]
        elif not is_used and section is not work and _sounds_like_criteria(section):
            left.append(section)
    pointers = [f"L{node.line + 1}-{node.end}" for node in left]
    return _note("Perhaps criteria too (see --criteria-from)", pointers)


def _sounds_like_criteria(section: Node) -> bool:
    may_hold_any = section.level > 1 and section.children and section.topic not in EXCLUDING
    return bool(may_hold_any) and words.is_named(section.text, "hints.criteria")


def possible_failures(root: Node, brief: Brief) -> list[str]:
    """Checks of which the brief, just after giving them or wherever it names them, expects a failure."""
    checks = set(brief.checks)
    doubted: set[str] = set()
    for parent in root.walk():
        for before, node in zip([parent, *parent.children], parent.children, strict=False):
            named = checks.intersection(inline.spans(node.text) + inline.spans(before.text) + before.text.split("\n"))
            if named and node.kind != "code" and words.is_named(inline.CODE.sub(" ", node.text), "hints.failures"):
                doubted |= named
    quoted = [f"`{clip(check, 44)}`" for check in brief.checks if check in doubted]
    return _note("Perhaps meant to fail (see --check)", quoted)


def possible_bans(root: Node, brief: Brief, exists: paths.Exists) -> list[str]:
    """Paths in a sentence, or below a name, that speaks of leaving something alone."""
    named = []
    for node in root.walk():
        if node.kind != "code" and "`" in node.text:
            is_below_ban = node.parent and words.is_named(node.parent.text[:80], "hints.bans")
            for sentence in node.text.split(". "):
                if is_below_ban or words.is_named(sentence, "hints.bans"):
                    named += paths.mentioned(sentence, exists)
    left = [path for path in Scope(brief.forbid).uncovered(dict.fromkeys(named)) if path not in brief.scope]
    return _note("Perhaps meant to be left alone (see --forbid)", left)


def possible_scope(work: Node, brief: Brief, exists: paths.Exists) -> list[str]:
    """Paths that the scope's section or a criterion only mentions, and a scope that only parts of the work give."""
    if not brief.scope:
        return []
    texts = [node.text for node in work.walk() if node.topic is Topic.SCOPE] + [text for _, text in brief.criteria]
    named = dict.fromkeys(path for text in texts for path in paths.mentioned(text, exists))
    mentioned = Scope(brief.scope + brief.forbid).uncovered(named)
    notes = _note("Only mentioned, so not in the scope (see --scope)", mentioned)
    holders = [each for each in work.sections() if each.named(Topic.SCOPE) and each.topic is not Topic.SCOPE]
    # Tasks, as superpowers writes them, each list their own files, and so give them all.
    if all(each is not work and each.level > 1 and split_title(each.text).rank is not Rank.TASK for each in holders):
        notes += _note("The scope is only what these parts list", [clip(holder.text, 30) for holder in holders])
    return notes


def _note(lead: str, names: list[str]) -> list[str]:
    return [f"{lead}: {some(names, 3)}."] if names else []
