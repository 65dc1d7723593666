"""Which milestone `--milestone` means."""

from coding_agents.briefs import inline, pointers, words
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.milestones.plan import single_tasks, with_notes
from coding_agents.briefs.milestones.status import MilestoneState
from coding_agents.briefs.milestones.titles import id_key, split_title
from coding_agents.briefs.roles import Role
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip

WHOLE_PLAN = "plan"


def choose(document: BriefDocument, milestones: list[Milestone], wanted: str) -> Milestone:
    """The next milestone, or the one with this id or title; else the task, heading or lines that `wanted` names."""
    wanted = wanted.strip()
    if wanted.casefold() == "next":
        _refuse_guide(document, milestones)
    if not milestones and wanted.casefold() in ("next", WHOLE_PLAN):
        milestones = with_notes([Milestone(WHOLE_PLAN, "", document.root)], document)
    if wanted.casefold() == "next":
        return _next([milestone for milestone in milestones if not document.is_claimed(milestone.node)])
    found = _match(milestones, wanted) or _match(with_notes(single_tasks(document.root), document), wanted)
    return found or _pointed(document, milestones, wanted)


def _refuse_guide(document: BriefDocument, milestones: list[Milestone]) -> None:
    named = {section.role for section in document.sections}
    is_guide = named & {Role.GUIDE, Role.TEMPLATE} and not named & {Role.GOAL, Role.SUMMARY, Role.REQUIREMENTS}
    if is_guide and not (milestones and milestones[0].node.is_section()):
        message = "The file only explains how to write plans: it has no milestone, and no goal of its own."
        raise refusal("no-criteria", message, "Name the file with the plan, or point with --milestone L12-30.")


def _next(milestones: list[Milestone]) -> Milestone:
    for milestone in milestones:
        if milestone.state is MilestoneState.BLOCKED and not milestone.note:
            message = f"The plan marks its next milestone, {milestone.id}, as blocked. It has: {_listing(milestones)}."
            fix = f"Ask the user: take it anyway with --milestone {milestone.id}, or name another."
            raise refusal("milestone-blocked", message, fix, subject=milestone.id)
        if milestone.state is not MilestoneState.DONE:
            return milestone
    fix = "Add a milestone, or name one to do again with --milestone ID. For other open work, use --criteria-from."
    raise refusal("no-criteria", f"Every milestone of the plan is finished: {_listing(milestones)}.", fix)


def _match(milestones: list[Milestone], wanted: str) -> Milestone | None:
    for milestone in milestones:
        if wanted.casefold() in (milestone.id.casefold(), milestone.node.text.casefold()):
            return milestone
    own, title, _ = split_title(wanted)
    for milestone in milestones:
        # "2. Data model" is not "Milestone 2: Store".
        has_id = id_key(milestone.id) == id_key(own) and words.normal(title) in words.normal(milestone.title)
        if has_id or (not own and title and words.normal(title) == words.normal(milestone.title)):
            return milestone
    return None


def _pointed(document: BriefDocument, milestones: list[Milestone], wanted: str) -> Milestone:
    places = pointers.places(document, wanted)
    if len(places) != 1:
        message = f"The plan has no single milestone {clip(wanted, 60)}. It has: {_listing(milestones)}."
        fix = "Name one of these, a heading, or lines such as L12-30; or use --milestone next."
        raise refusal("unknown-milestone", message, fix, subject=wanted)
    node = pointers.excerpt(document.root, places[0])
    for milestone in milestones:
        if milestone.node is node or [milestone.node] == node.children:
            return milestone
    for last in node.blocks()[-1:]:  # A note must not split a list.
        node.outer = last.outer
    own = wanted.upper() if pointers.lines_of(wanted) else clip(node.text, 60)
    return with_notes([Milestone(own, node.text, node)], document)[0]


def _listing(milestones: list[Milestone]) -> str:
    return inline.names([f"{milestone.id} ({milestone.state})" for milestone in milestones], 12) or "none"


def remarks(document: BriefDocument, milestones: list[Milestone], chosen: Milestone | None) -> list[str]:
    """What speaks against this choice."""
    if chosen and chosen.state is not MilestoneState.OPEN:
        return [f"The plan marks milestone {chosen.id} as {chosen.state}."]
    if not chosen or chosen not in milestones:
        return []
    position = milestones.index(chosen)
    unfinished = [each for each in milestones[:position] if each.state is not MilestoneState.DONE]
    finished = [each.id for each in milestones[position:] if each.state is MilestoneState.DONE]
    has_progress = any(node.role is Role.PROGRESS and node.box == "x" for node in document.root.walk())
    if unfinished:
        return [f"Earlier milestones are unfinished: {_listing(unfinished)}."]
    if finished:
        return [f"Later milestones are marked done: {inline.names(finished, 4)}. Is this one really open?"]
    if has_progress and not any(map(Milestone.stated, milestones)):
        return [f"Progress has ticked boxes, but names no milestone. Is {chosen.id} really open?"]
    return []
