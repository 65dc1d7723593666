"""What a milestone asks for."""

from coding_agents.briefs import checks, criteria, inline, roles
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.milestones.titles import STEP_RANK, TASK_RANK, id_key, is_step_to, named_key, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role


def tasks_with_files(milestones: list[Milestone]) -> list[Milestone]:
    """The tasks of a plan that names their files, as superpowers writes it. They can be done as one job."""
    tasks = [milestone for milestone in milestones if split_title(milestone.node.text).rank == TASK_RANK]
    return tasks if any(task.node.has(Role.SCOPE) for task in tasks) else []


def criteria_of(milestone: Milestone, root: Node) -> list[Node]:
    """Its criteria, steps and boxes; else its list and subheadings; else its prose; else its title."""
    node = milestone.node
    if node.role in roles.JUDGED:
        return criteria.criteria_in(node)
    found = _named_elsewhere(milestone, root) + criteria.under_roles(node, *roles.JUDGED) + _steps_and_boxes(node)
    return found or _list_or_prose(milestone) or [node.titled(milestone.title)]


def _named_elsewhere(milestone: Milestone, root: Node) -> list[Node]:
    """The plan's criteria that start with this milestone's name, or stand under it."""
    found = []
    for node in criteria.under_roles(root, *roles.JUDGED):
        keys = [
            named_key(each.text, milestone.node.text) for each in (node, *node.above()) if each.role in roles.JUDGED
        ]
        if id_key(milestone.id) in keys and node.line not in milestone.node.span():
            found.append(node)
    return found


def _steps_and_boxes(parent: Node) -> list[Node]:
    """A step is taken without what is under it."""
    found = []
    for node in parent.children:
        is_routine = is_step_to("commit", node.text) or is_step_to("see_it_fail", node.text)
        if node.role in (*roles.JUDGED, *roles.NO_WORK) or is_routine:
            continue
        if node.is_section() and split_title(node.text).rank == STEP_RANK:
            found.append(node.titled(split_title(node.text).rest))
        if node.is_section():
            found += _steps_and_boxes(node)
        elif node.box is not None and not checks.is_only_commands(node):
            found.append(node)
    return found


def _list_or_prose(milestone: Milestone) -> list[Node]:
    listed: list[Node] = []
    prose: list[Node] = []
    statuses = milestone.statuses()
    for section in milestone.node.sections():
        if section.role not in (milestone.node.role, Role.UNKNOWN, Role.STEPS, Role.CHANGES):
            continue
        is_subheading = section.kind == "heading" and not section.is_named and section is not milestone.node
        if is_subheading and all(child.kind in ("text", "code") for child in section.children):
            listed.append(section)
        for block in section.statements():
            is_title_cell = section.kind == "cell" and split_title(block.text).rest in ("", milestone.title)
            if block in statuses or is_title_cell or block.whole().endswith(inline.COLONS):
                continue
            (prose if block.kind == "text" else listed).append(block)
    return listed or prose
