"""The goal of a brief, or of one milestone."""

from coding_agents.briefs import inline, words
from coding_agents.briefs.account import Account
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic


def read_goal(work: Node, account: Account, milestone: Milestone | None) -> str:
    """A goal section in full; else the title and the first paragraph; else the names of OpenSpec's requirements."""

    def take(nodes: list[Node]) -> list[str]:
        return [account.take(node, "goal") for node in nodes]

    def stated(topic: Topic) -> list[Node]:
        sections = [section for section in work.sections() if section.topic is topic and _statements(section)]
        return next((_statements(section) for section in sections if account.is_for_all([section])), [])

    tops = [section for section in account.document.sections[:2] if section.level <= 1 and not section.is_named]
    title = "".join(take([top.alone(top.text) for top in tops[1:]]))
    if milestone:
        take([work.alone(work.text)])
        own = inline.joined(milestone.title, take(stated(Topic.GOAL)))
        return own or inline.joined(title, [f"Milestone {milestone.id}"])
    if stated(Topic.GOAL):
        return inline.joined("", take(stated(Topic.GOAL)))
    if words.is_named(title, "goal.generic_titles"):
        title = "".join(take(stated(Topic.TITLE)[:1]))
    opening = stated(Topic.SUMMARY) or [node for top in tops for node in top.blocks() if _is_paragraph(node, account)]
    rest_of_story = [node for node in opening[1:3] if words.is_named(node.text, "goal.story")]
    names = [each.alone(each.text[12:].strip()) for each in work.sections() if each.text.startswith("Requirement:")]
    return inline.joined(title, take(opening[:1] + rest_of_story)) or inline.joined("", take(names))


def _statements(section: Node) -> list[Node]:
    """Its blocks and its unknown labels, but no bare number as in "Story: 1.2"."""
    said = [node for node in section.children if not node.is_section() or node.is_group()]
    return [node for node in said if any(map(str.isalpha, node.text)) and not inline.is_placeholder(node.whole())]


def _is_paragraph(block: Node, account: Account) -> bool:
    """One that nothing has claimed, and no field such as "Created: 2026-01-16"."""
    is_free = block.kind == "text" and account.uses.keys().isdisjoint(block.lines)
    return is_free and not inline.split_short_label(block.text).name and not inline.is_placeholder(block.text)
