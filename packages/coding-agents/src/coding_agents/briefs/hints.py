"""Where the reading may be wrong, and which flag would mend it. Only the caller can tell."""

from coding_agents.briefs import commands, inline, paths, words
from coding_agents.briefs.account import Account
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import EXCLUDING, Topic
from coding_agents.briefs.tree import STEP
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import clip, some


def find_hints(work: Node, plan: Node, brief: Brief, account: Account, exists: paths.Exists) -> dict[str, str]:
    nodes = [*work.walk(), *plan.walk()]
    files = [node.text for node in (work.walk() if brief.scope else nodes) if node.topic is Topic.SCOPE]
    named = paths.mentioned(files + [text for _, text in brief.criteria if brief.scope], exists)
    named += _in_full(brief.scope, work, exists)
    barred = [path for path in paths.mentioned(_bans(nodes), exists) if path not in brief.scope]
    unusual = [f"`{clip(check, 44)}`" for check in brief.checks if not commands.is_testing(check)]
    stated = [node for node in nodes if node.topic in (Topic.GOAL, Topic.SUMMARY, Topic.TITLE)]
    has_goal = brief.milestone or any(account.uses.get(node.line) == "goal" for node in stated)
    goal = brief.goal or "".join(text for _, text in brief.criteria[:1])
    found = {
        "goal": (
            "No section gives the whole goal, so it is",
            [clip(goal, 80).rstrip(".")] if goal and not has_goal else [],
        ),
        "criteria-from": ("Perhaps criteria too", [f"L{node.line + 1}-{node.end}" for node in _left_in(work, account)]),
        "check": ("Taken as checks, though they name no usual test or build", unusual),
        "scope": ("Named, but not taken as scope", Scope(brief.scope + brief.forbid).uncovered(named)),
        "forbid": ("Perhaps meant to be left alone", Scope(brief.forbid).uncovered(barred)),
    }
    return {flag: f"{lead} (see --{flag}): {some(names, 4)}." for flag, (lead, names) in found.items() if names}


def _in_full(scope: list[str], work: Node, exists: paths.Exists) -> list[str]:
    """Where a list of files has only `Router.tsx`, a step may well name `web/src/Router.tsx`."""
    endings = tuple(f"/{path}" for path in scope if not exists(path))
    if not endings:
        return []
    prose = [node.text for node in work.walk() if node.kind != "code" and "/" in node.text]
    texts = [text for text in prose if any(span.endswith(endings) for span in inline.spans(text))]
    return [path for path in paths.mentioned(texts, exists) if path.endswith(endings)]


def _left_in(section: Node, account: Account) -> list[Node]:
    """Statements that stand beside criteria, and unused sections whose names sound like criteria."""
    left = []
    lists = [section, *filter(Node.is_group, section.children)]
    if any(account.uses.get(block.line) == "criteria" for each in lists for block in each.blocks()):
        left = [block for block in section.blocks() if block.kind != "code" and block.line not in account.uses]
    for child in section.children:
        if child.is_section() and child.children and child.level != STEP and child.topic not in EXCLUDING:
            is_alike = child.level != 1 and len(child.text) < 60 and words.is_named(child.text, "hints.criteria")
            is_left = is_alike and {"criteria", "checks"}.isdisjoint(map(account.uses.get, child.span()))
            left += [child] if is_left else _left_in(child, account)
    return left


def _bans(nodes: list[Node]) -> list[str]:
    """The sentences that speak of leaving something alone, or that stand below such words."""
    found = []
    for node in nodes:
        if node.kind == "code":
            found += node.text.split("\n") if node.topic is Topic.FORBID else []
        elif "`" in node.text:
            is_below_ban = node.parent and words.is_named(node.parent.text[:80], "hints.bans")
            found += [each for each in node.text.split(". ") if is_below_ban or words.is_named(each, "hints.bans")]
    return found
