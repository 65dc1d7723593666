"""Which milestone `--milestone` means, and what its criteria are."""

from dataclasses import replace

from coding_agents.briefs import checks, criteria, inline, plan, terms
from coding_agents.briefs.blocks import joined
from coding_agents.briefs.criteria import Found
from coding_agents.briefs.names import Role
from coding_agents.briefs.outline import JUDGED, LABEL, Section
from coding_agents.briefs.stage import NO_WORK, Stage, match
from coding_agents.briefs.status import State, is_state
from coding_agents.briefs.titles import id_key, named_key
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip


def choose(root: Section, text: str, stages: list[Stage], wanted: str) -> Stage:
    listing = inline.names([f"{stage.id} ({stage.state.value})" for stage in stages], 12)
    if wanted.strip().casefold() != "next":
        if stage := match(stages, wanted) or match(plan.single_tasks(root, text), wanted):
            return stage
        message = f"The plan has no milestone {clip(wanted, 60)}. It has: {listing}."
        raise refusal("unknown-milestone", message, "Name one of these, or use --milestone next.", subject=wanted)
    stage = next((stage for stage in stages if stage.state is not State.DONE), None)
    if not stage:
        fix = "Add a milestone to the plan, or name one to do again with --milestone ID."
        message = f"Every milestone of the plan is finished: {listing}."
        judged = [part for part in shared_by(root, stages) if part.role in JUDGED]
        if unticked := [part.title for part in judged if any(block.box == "" for block in part.blocks)]:
            message += f" Boxes are still open under {inline.names(unticked, 3)}."
            fix = "Take those with --criteria-from HEADING, and no --milestone."
        raise refusal("no-criteria", message, fix)
    if stage.state is State.BLOCKED and not stage.note:
        fix = f"Ask the user: take it anyway with --milestone {stage.id}, or name another."
        message = f"The plan marks its next milestone, {stage.id}, as blocked. It has: {listing}."
        raise refusal("milestone-blocked", message, fix, subject=stage.id)
    return stage


def shared_by(root: Section, stages: list[Stage]) -> list[Section]:
    inside = {part for stage in stages for part in stage.body.walk()}
    return [part for part in root.walk() if part not in inside]


def around(root: Section, stages: list[Stage], chosen: Stage) -> tuple[list[Section], list[Section]]:
    """The plan's sections outside its milestones: the parts that name the chosen one, and all that apply to it.

    Left out are other plans in the same file, and whatever starts by naming another milestone ("M3: `make e2e`").
    """
    ours = set(chosen.body.above())
    theirs = {part for stage in stages for part in stage.body.above() if not part.named or _is_plan(part)} - ours
    key = id_key(chosen.id)
    other_keys = {id_key(stage.id) for stage in stages} - {key}
    named, applying = [], []
    for part in shared_by(root, [*stages, chosen]):
        chain = [part, *part.above()]
        keys = {named_key(each.title) for each in chain if each not in ours}
        if theirs.isdisjoint(chain) and other_keys.isdisjoint(keys):
            blocks = [block for block in part.blocks if named_key(block.text) not in other_keys]
            applying.append(replace(part, blocks=blocks, children=[]))
            if own := [block for block in blocks if key in keys or named_key(block.text) == key]:
                named.append(replace(part, blocks=own, children=[]))
    return named, applying


def _is_plan(section: Section) -> bool:
    return any(child.role is Role.MILESTONES for child in section.children)


def following(stages: list[Stage], chosen: Stage) -> str | None:
    """What `next` will give once this one is done."""
    return next((stage.id for stage in stages if stage is not chosen and stage.state is not State.DONE), None)


def remarks(stages: list[Stage], chosen: Stage) -> list[str]:
    notes = [] if chosen.state is State.OPEN else [f"The plan marks milestone {chosen.id} as {chosen.state.value}."]
    earlier = stages[: stages.index(chosen)] if chosen in stages else []
    if unfinished := [f"{stage.id} ({stage.state.value})" for stage in earlier if stage.state is not State.DONE]:
        notes.append(f"Earlier milestones are unfinished: {inline.names(unfinished)}.")
    later = stages[len(earlier) + 1 :] if chosen in stages and chosen.state is State.OPEN else []
    if finished := [stage.id for stage in later if stage.state is State.DONE]:
        notes.append(f"Later milestones are marked done: {inline.names(finished, 4)}. Is this one really open?")
    return notes


def criteria_of(stage: Stage, elsewhere: list[Section], prose: list[str]) -> list[Found]:
    """Its criteria and boxes; else its list; else its prose; else its title. The rest is added to `prose`."""
    source = f"milestone {stage.id}"
    found = list(criteria.gather(stage.body, prose))
    found += [one for part in elsewhere if part.role in JUDGED for one in criteria.from_blocks(part, source, prose)]
    work = [part for part in stage.body.walk() if part.role in (Role.UNKNOWN, Role.TASKS, Role.MILESTONES)]
    boxed = [part for part in stage.body.walk() if part.role not in (*JUDGED, *NO_WORK)]
    blocks = [block for part in work for block in part.blocks if block.kind != "code" and not is_state(block.text)]
    items = [block for part in boxed for block in part.blocks if block.box is not None]
    items = [block for block in items if not checks.is_only_commands(block)]
    steps: list[Section] = []
    if not found and not items:
        steps = [part for part in work if _is_step(part) and part is not stage.body]
        items = [block for block in blocks if block.kind != "text"] or ([] if steps else blocks)
    found += [Found(block.line, *criteria.entry(block), source) for block in items]
    found += [Found(part.line, None, joined(part.title, [terms.full_text(part)]), source) for part in steps]
    taken = {id(block) for block in (*items, *(block for part in steps for block in part.blocks))}
    prose += [block.whole() for block in blocks if id(block) not in taken]
    found = [Found(one.line, one.id, one.text, source) for one in criteria.filled(found)]
    return found or ([] if inline.is_placeholder(stage.title) else [Found(0, None, stage.title, source)])


def _is_step(section: Section) -> bool:
    """A subheading that names work, and has no list to speak for it."""
    is_leaf = section.level < LABEL and not section.named and not section.children
    return is_leaf and all(block.kind in ("text", "code") for block in section.blocks)
