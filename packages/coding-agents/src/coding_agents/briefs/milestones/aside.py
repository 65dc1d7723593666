"""The lines that are set aside unasked: diaries, and all that is for another milestone."""

import re

from coding_agents.briefs import inline, topics, words
from coding_agents.briefs.milestones.milestone import Milestone, statuses_of
from coding_agents.briefs.milestones.plan import single_tasks
from coding_agents.briefs.milestones.titles import split_title, without_state
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic


def unread_lines(root: Node, milestones: list[Milestone], chosen: Milestone) -> set[int]:
    if chosen.node is root:
        return _diary_lines(root)
    around = _diary_lines(root) | _lines_of_others(root, milestones, chosen)
    return around.difference(chosen.node.span()) | _diary_lines(chosen.node)


def _diary_lines(holder: Node) -> set[int]:
    """With the diaries below it go its short status, and steps to commit, for which the commit policy speaks."""
    lines: set[int] = set()
    for node in holder.walk():
        if node.is_named and node.topic in topics.DIARIES and node is not holder:
            lines.update(node.span())
        elif _is_step_to_commit(node) and node is not holder:
            # No heading ends a last step, so what its task or plan says in closing stands below it too.
            closing = [child.span() for child in node.children if child.is_named or not _is_about_git(child)]
            lines.update(set(node.span()).difference(*closing))
        if node is holder or node.level == 1:
            for status in statuses_of(node):
                if status.line != node.line and len(without_state(status.text).split()) <= 3:
                    lines.update(status.lines)
    return lines


def _is_step_to_commit(step: Node) -> bool:
    if not (step.is_section() or step.box) or step.topic in topics.JUDGED:
        return False
    name = split_title(step.text).rest
    has_command = words.normal(name).startswith("commit ") and any("git commit" in node.text for node in step.walk())
    return has_command or words.is_named(name, "steps.commit")


def _is_about_git(block: Node) -> bool:
    return any(node.kind == "code" or re.search(r"(?i)\b(?:git|commit)", node.text) for node in block.walk())


def _lines_of_others(root: Node, milestones: list[Milestone], chosen: Milestone) -> set[int]:
    """The backlog, the other milestones, the plans that hold them, and the other tasks of one that holds this one."""
    around = chosen.node.above()
    others = [section for section in root.sections() if section.topic is Topic.BACKLOG]
    holders = set()
    for milestone in milestones:
        if milestone.node in around:
            others += [task.node for task in single_tasks(milestone.node)]
        elif milestone is not chosen:
            others += [milestone.node, *milestone.mentions]
            holders.update(milestone.node.above())
    others += [holder for holder in holders if not holder.is_named or holder.named(Topic.MILESTONES)]
    lines = _earlier_plan(root, milestones, chosen)
    for node in set(others).difference(around):
        lines.update(node.span())
    return lines - _lines_for_all(milestones)


def _earlier_plan(root: Node, milestones: list[Milestone], chosen: Milestone) -> set[int]:
    """A dated heading starts a plan of its own. What is undated is then an earlier plan, if it has milestones."""
    first = (milestones or [chosen])[0].node
    for heading in chosen.node, *chosen.node.above():
        is_dated = heading.kind == "heading" and inline.DATE.match(heading.text)
        if is_dated and first.line < heading.line and not inline.DATE.match(first.above()[0].text):
            return set(root.span()).difference(heading.span())
    return set()


def _lines_for_all(milestones: list[Milestone]) -> set[int]:
    """No heading ends the last "**Milestone 3**". Its labels of a kind that no other has are the plan's."""
    lines: set[int] = set()
    if milestones and milestones[-1].node.kind == "label":
        for label in milestones[-1].node.named(Topic.SCOPE, Topic.CHECKS, Topic.REQUIREMENTS, *topics.EXCLUDING):
            if not any(milestone.node.named(label.topic) for milestone in milestones[:-1]):
                lines.update(label.span())
    return lines
