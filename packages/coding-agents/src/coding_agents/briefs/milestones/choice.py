"""Which milestone `--milestone` means, and which lines of the plan are not for it."""

from coding_agents.briefs import inline, pointers, words
from coding_agents.briefs.document import Document
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.milestones.plan import milestone_at, progress_boxes, with_states
from coding_agents.briefs.milestones.status import State
from coding_agents.briefs.milestones.titles import id_key, named_key, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import EXCLUDING, JUDGED, Role
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.text import clip

WHOLE_PLAN = "plan"


def choose(document: Document, milestones: list[Milestone], wanted: str) -> Milestone:
    """The next milestone, or the one with this id or title; else the task, heading or lines that `wanted` names."""
    if not milestones and wanted.casefold() in ("next", WHOLE_PLAN):
        milestones = with_states([Milestone(WHOLE_PLAN, "", document.root)], document)
    roles = {section.role for section in document.sections}
    is_guide = roles & {Role.GUIDE, Role.TEMPLATE} and not roles & {Role.GOAL, Role.SUMMARY, Role.REQUIREMENTS}
    if wanted.strip().casefold() == "next":
        if is_guide and not any(each.node.is_section() and each.id != WHOLE_PLAN for each in milestones):
            message = "The file only explains how to write plans: it has no milestone, and no goal of its own."
            raise refusal("no-criteria", message, "Name the file with the plan, or point with --milestone L12-30.")
        return _next([each for each in milestones if not document.is_claimed(each.node)])
    found = _match(milestones, wanted) or _match(with_states(_tasks(document.root), document), wanted)
    if found:
        return found
    try:
        (lines,) = pointers.pointed(document, wanted, "--milestone", "unknown-milestone")
    except (Refusal, ValueError):
        message = f"The plan has no single milestone {clip(wanted, 60)}. It has: {_listing(milestones)}."
        fix = "Name one of these, a heading, or lines such as L12-30; or use --milestone next."
        raise refusal("unknown-milestone", message, fix, subject=wanted) from None
    node = pointers.excerpt(document.root, lines)
    for milestone in milestones:
        if milestone.node is node or [milestone.node] == node.children:
            return milestone
    node.outer = next((child.outer for child in reversed(node.blocks())), node.outer)  # A note must not split a list.
    own = wanted.upper() if pointers.lines_of(wanted) else clip(node.text, 60)
    return with_states([Milestone(own, node.text, node)], document)[0]


def _tasks(root: Node) -> list[Milestone]:
    """Boxes and headings with ids of their own, such as T012 or 2.1, which can be taken alone."""
    nodes = [node for node in root.walk() if node.box is not None or (node.level in range(2, 7) and not node.is_named)]
    return [milestone_at(node, "") for node in nodes if split_title(node.text).id and node is not root]


def _match(milestones: list[Milestone], wanted: str) -> Milestone | None:
    own, rest, _ = split_title(wanted.strip())
    name = words.normal(wanted)
    exact = [
        each for each in milestones if wanted.strip().casefold() in (each.id.casefold(), each.node.text.casefold())
    ]
    titled = [each for each in milestones if name and words.normal(each.title) == name]
    # "2. Data model" is not "Milestone 2: Store".
    alike = [
        each for each in milestones if id_key(each.id) == id_key(own) and words.normal(rest) in words.normal(each.title)
    ]
    return next(iter(exact + titled + alike), None)


def _listing(milestones: list[Milestone]) -> str:
    return inline.names([f"{milestone.id} ({milestone.state})" for milestone in milestones], 12) or "none"


def _next(milestones: list[Milestone]) -> Milestone:
    first = next((milestone for milestone in milestones if milestone.state is not State.DONE), None)
    if not first:
        message = f"Every milestone of the plan is finished: {_listing(milestones)}."
        fix = "Add a milestone, or name one to do again with --milestone ID. For other open work, use --criteria-from."
        raise refusal("no-criteria", message, fix)
    if first.state is State.BLOCKED and not first.note:
        message = f"The plan marks its next milestone, {first.id}, as blocked. It has: {_listing(milestones)}."
        fix = f"Ask the user: take it anyway with --milestone {first.id}, or name another."
        raise refusal("milestone-blocked", message, fix, subject=first.id)
    return first


def remarks(document: Document, milestones: list[Milestone], chosen: Milestone) -> list[str]:
    """What speaks against this choice."""
    if chosen.state is not State.OPEN:
        return [f"The plan marks milestone {chosen.id} as {chosen.state}."]
    if chosen not in milestones:
        return []
    position = milestones.index(chosen)
    unfinished = [each for each in milestones[:position] if each.state is not State.DONE]
    finished = [each.id for each in milestones[position:] if each.state is State.DONE]
    notes = [f"Earlier milestones are unfinished: {_listing(unfinished)}."] if unfinished else []
    if finished:
        notes.append(f"Later milestones are marked done: {inline.names(finished, 4)}. Is this one really open?")
    elif any(node.box == "x" for node in progress_boxes(document.root)) and not any(m.is_stated for m in milestones):
        notes.append(f"Progress has ticked boxes, but names no milestone. Is {chosen.id} really open?")
    return notes


def lines_of_others(document: Document, milestones: list[Milestone], chosen: Milestone) -> set[int]:
    """Other milestones, other plans, the backlog, and whatever starts by naming another ("M3: `make e2e`")."""
    ours = {chosen.node, *chosen.node.above()}
    others = [each for each in milestones if each.node not in ours]
    nodes = [node for each in others for node in (each.node, *each.marks)]
    for holder in milestones:
        if holder.node in chosen.node.above():
            nodes += [task.node for task in _tasks(holder.node)]
    nodes += [part for each in others for part in each.node.above() if not part.is_named or part.has(Role.MILESTONES)]
    keys = {id_key(each.id) for each in others} - {id_key(chosen.id)}
    for section in document.sections:
        naming = [node for node in (section, *section.blocks()) if node.kind != "code" and _key(node, chosen) in keys]
        nodes += [section] if section.role is Role.BACKLOG else naming
    lines = {line for node in nodes if node not in ours for line in node.span()}
    # A dated heading starts a plan of its own. What is undated is then an earlier plan, if it has milestones.
    dated = _dated_heading(chosen.node)
    if dated and not all(_dated_heading(each.node) for each in others):
        lines.update(line for line in document.root.span() if line not in dated.span())
    return lines.difference(chosen.node.span(), _lines_for_all(milestones))


def _key(node: Node, chosen: Milestone) -> str:
    return named_key(node.text, split_title(chosen.node.text).rank)


def _dated_heading(node: Node) -> Node | None:
    return next(
        (part for part in (node, *node.above()) if part.level in range(1, 7) and inline.DATE.match(part.text)), None
    )


def _lines_for_all(milestones: list[Milestone]) -> set[int]:
    """No heading ends the last "**Milestone 3**". Its labels of a kind that no other has are the plan's."""
    if len(milestones) < 2 or milestones[-1].node.kind != "label":
        return set()
    usual = {child.role for each in milestones[:-1] for child in each.node.subsections()}
    for_all = {Role.SCOPE, Role.CHECKS, Role.REQUIREMENTS, *EXCLUDING} - usual
    return {line for child in milestones[-1].node.subsections() if child.role in for_all for line in child.span()}


def named_criteria(document: Document, chosen: Milestone) -> list[Node]:
    """The plan's criteria that start with this milestone's name, or stand under it."""
    found = []
    for section in document.root.sections():
        if section.role in JUDGED and section.line not in chosen.node.span():
            is_its_own = _key(section, chosen) == id_key(chosen.id)
            found += [block for block in section.blocks() if is_its_own or _key(block, chosen) == id_key(chosen.id)]
    return [block for block in found if block.kind != "code"]
