"""The lines that are set aside unasked: diaries, and all that is for another milestone."""

from coding_agents.briefs import inline, roles
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.milestone import Milestone, statuses_of
from coding_agents.briefs.milestones.plan import single_tasks
from coding_agents.briefs.milestones.titles import id_key, is_step_to, named_key
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role


def unread_lines(document: BriefDocument, milestones: list[Milestone], chosen: Milestone | None) -> set[int]:
    part = chosen.node if chosen else document.root
    lines: set[int] = set()
    for node in _diaries(document, part):
        is_around = part is node or node in part.above()
        lines.update(line for line in node.span() if not (is_around and line in part.span()))
    if chosen and part is not document.root:
        others: set[int] = set()
        for node in _other_work(milestones, chosen) + _naming_others(document, milestones, chosen):
            if node not in part.above():
                others.update(node.span())
        others |= _earlier_plan(milestones, part)
        lines |= others.difference(part.span(), _lines_for_all(milestones))
    return lines


def _diaries(document: BriefDocument, part: Node) -> list[Node]:
    """With them go a short status, and steps to commit, for which the commit policy speaks."""
    found = []
    for node in document.root.walk():
        is_commit = (node.is_section() or node.box is not None) and is_step_to("commit", node.text)
        if is_commit or (node.is_named and node.role in roles.DIARIES):
            found.append(node)
        if node is part or (node.is_section() and node.level == 1):
            found += [status for status in statuses_of(node) if status.kind == "text" and status.text.count(" ") < 3]
    return found


def _other_work(milestones: list[Milestone], chosen: Milestone) -> list[Node]:
    """The other milestones, the plans and groups that hold them, and the other tasks of one that holds this one."""
    found = []
    holders = set()
    for milestone in milestones:
        if milestone.node in chosen.node.above():
            found += [task.node for task in single_tasks(milestone.node)]
        elif milestone is not chosen:
            found += [milestone.node, *milestone.marks]
            holders.update(milestone.node.above())
    return found + [holder for holder in holders if not holder.is_named or holder.has(Role.MILESTONES)]


def _naming_others(document: BriefDocument, milestones: list[Milestone], chosen: Milestone) -> list[Node]:
    """The backlog, and whatever starts by naming another milestone: "M3: `make e2e`"."""
    keys = {id_key(each.id) for each in milestones if each.node not in chosen.node.above()} - {id_key(chosen.id)}
    found = []
    for section in document.sections:
        for node in section, *section.blocks():
            if node.role is Role.BACKLOG or (node.kind != "code" and named_key(node.text, chosen.node.text) in keys):
                found.append(node)
    return found


def _earlier_plan(milestones: list[Milestone], part: Node) -> set[int]:
    """A dated heading starts a plan of its own. What is undated is then an earlier plan, if it has milestones."""
    dated = _dated_heading(part)
    if not dated or all(_dated_heading(milestone.node) for milestone in milestones):
        return set()
    return set(part.above()[-1].span()).difference(dated.span())


def _dated_heading(node: Node) -> Node | None:
    return next(
        (part for part in (node, *node.above()) if part.kind == "heading" and inline.DATE.match(part.text)), None
    )


def _lines_for_all(milestones: list[Milestone]) -> set[int]:
    """No heading ends the last "**Milestone 3**". Its labels of a kind that no other has are the plan's."""
    lines: set[int] = set()
    if milestones and milestones[-1].node.kind == "label":
        for label in milestones[-1].node.subsections():
            is_for_all = label.role in (Role.SCOPE, Role.CHECKS, Role.REQUIREMENTS, *roles.EXCLUDING)
            if is_for_all and not any(milestone.node.has(label.role) for milestone in milestones[:-1]):
                lines.update(label.span())
    return lines
