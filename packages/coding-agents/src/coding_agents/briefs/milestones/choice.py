"""Which milestone `--milestone` means."""

from collections.abc import Container

from coding_agents.briefs import words
from coding_agents.briefs.document import BriefDocument, lines_of
from coding_agents.briefs.milestones.milestone import Milestone, states_of
from coding_agents.briefs.milestones.plan import single_tasks, with_notes
from coding_agents.briefs.milestones.titles import BLOCKED, DONE, OPEN, id_key, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic
from coding_agents.briefs.tree import nest
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip, counted, some


def choose(document: BriefDocument, milestones: list[Milestone], wanted: str, aside: Container[int] = ()) -> Milestone:
    """The next milestone, or the one with this id or title; else the task, heading or lines that `wanted` names."""
    wanted = wanted.strip()
    if not milestones and wanted.casefold() in ("next", "plan"):
        milestones = with_notes([Milestone("plan", "", document.root)], document)
    if wanted.casefold() == "next":
        has_subject = document.has(Topic.GOAL, Topic.SUMMARY, Topic.REQUIREMENTS) or milestones[0].node.level
        if document.has(Topic.GUIDE, Topic.TEMPLATE) and not has_subject:
            message = "The file only explains how to write plans: it has no milestone, and no goal of its own."
            raise refusal("no-criteria", message, "Name the file with the plan, or point with --milestone L12-30.")
        return _next([each for each in milestones if each.node.line not in aside or not each.node.lines])
    found = _match(milestones, wanted) or _match(with_notes(single_tasks(document.root), document), wanted)
    return found or _pointed(document, milestones, wanted)


def _next(milestones: list[Milestone]) -> Milestone:
    for milestone in milestones:
        if milestone.state() == BLOCKED and not milestone.note:
            message = f"The plan marks its next milestone, {milestone.id}, as blocked. It has: {_listing(milestones)}."
            fix = f"Ask the user: take it anyway with --milestone {milestone.id}, or name another."
            raise refusal("milestone-blocked", message, fix, subject=milestone.id)
        if milestone.state() != DONE:
            return milestone
    fix = "Add a milestone, or name one to do again with --milestone ID. For other open work, use --criteria-from."
    raise refusal("no-criteria", f"Every milestone of the plan is finished: {_listing(milestones)}.", fix)


def _match(milestones: list[Milestone], wanted: str) -> Milestone | None:
    """By its id or title. "2. Data model" is not "Milestone 2: Store"."""
    for milestone in milestones:
        if wanted.casefold() in (milestone.id.casefold(), milestone.title.casefold(), milestone.node.text.casefold()):
            return milestone
    title = split_title(wanted)
    for milestone in milestones:
        if id_key(milestone.id) == id_key(title.id) and words.normal(title.name()) in words.normal(milestone.title):
            return milestone
    return None


def _pointed(document: BriefDocument, milestones: list[Milestone], wanted: str) -> Milestone:
    """What is pointed at is work wherever it stands, be it in a diary or the backlog."""
    places = document.places(wanted)
    if len(places) != 1:
        message = f"The plan has no single milestone {clip(wanted, 60)}. It has: {_listing(milestones)}."
        fix = "Name one of these, a heading, or lines such as L12-30; or use --milestone next."
        raise refusal("unknown-milestone", message, fix, subject=wanted)
    lines, excerpt = places[0], document.excerpt(places[0])
    for milestone in milestones:
        if document.written(milestone.node.span()) == document.written(lines):
            return milestone
    node = Node("label", excerpt.text, lines.start, lines.stop, excerpt.lines, box=excerpt.box, parent=excerpt.parent)
    nest(node, excerpt.children)
    for block in document.blocks:
        if lines.stop - 1 in block.span():  # A note must not split a list, table or paragraph.
            node.outer = block.outer or block.span()
    own = wanted.upper() if lines_of(wanted) else clip(node.text, 60)
    return with_notes([Milestone(own, node.text, node)], document)[0]


def _listing(milestones: list[Milestone]) -> str:
    return some([f"{milestone.id} ({milestone.state()})" for milestone in milestones], 12) or "none"


def remarks(document: BriefDocument, milestones: list[Milestone], chosen: Milestone, has_criteria: bool) -> list[str]:
    """What the caller needs to judge this choice."""
    if not chosen.id:
        is_plan = milestones and (not has_criteria or (len(milestones) > 1 and milestones[0].node.is_section()))
        count = counted(len(milestones), "milestone")
        return [f"As a plan it has {count}: --milestone next takes one."] if is_plan else []
    is_unclear = not has_criteria and chosen.node is not document.root
    cause = [f"No part of milestone {chosen.id} is plainly its criteria."] if is_unclear else []
    if chosen.state() != OPEN:
        return [f"The plan marks milestone {chosen.id} as {chosen.state()}.", *cause]
    if chosen.node is document.root:
        return ["No milestone was found, so this is the whole plan. For a part, give --milestone HEADING."]
    listing = f"Milestones: {_listing(milestones)}."
    unticked = [each.id for each in milestones if each.state() == DONE and OPEN in states_of(each.boxes())]
    if unticked:
        listing += f" Marked as done, though boxes are open: {some(unticked, 12)}."
    if not chosen.marks() and not chosen.note:
        listing += f" Milestone {chosen.id} has no box or status: see that it is not done already."
    elif states_of([box for box in chosen.node.boxes() if box is not chosen.node]) == {DONE}:
        listing += f" All the boxes below milestone {chosen.id} are ticked: see that it is not done already."
    return [listing, *cause]
