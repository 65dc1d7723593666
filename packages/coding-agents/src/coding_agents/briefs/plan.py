"""The milestones of a plan: headings, rows of a status table, or items of a list."""

import re
from collections import Counter, defaultdict

from coding_agents.briefs import checks, listed
from coding_agents.briefs.listed import OPEN_ROLES
from coding_agents.briefs.names import Role, normal
from coding_agents.briefs.outline import JUDGED, LABEL, Section
from coding_agents.briefs.stage import NO_WORK, Stage, with_states
from coding_agents.briefs.status import IN_TITLE, row_status
from coding_agents.briefs.titles import CODE_RANK, PART_RANK, id_key, named_key, split_title

WHOLE_PLAN = "plan"

# A second heading on a milestone, such as "Phase 2 results".
_REPORT = re.compile(r"(?:results?|verification|validation|notes|status|log|summary|outcomes?)\b")
_GUIDANCE = re.compile(
    r"\b(?:(?:each|every|an?) (?:exec ?)?plans? (?:must|should|needs)"
    r"|(?:use|write|writing|to create) an? (?:exec ?)?plan"
    r"|plan is required|how to write|to write plans|plan template)\b",
    re.IGNORECASE,
)


def find_stages(root: Section, text: str) -> list[Stage]:
    finders = [_named_headings, _headings_with_status, listed.rows, listed.named_items, _other_headings]
    # A guide has checklists, plain lists and numbered headings too.
    in_a_guide = [listed.boxed_tasks, _plan_below_a_guide]
    elsewhere = [listed.boxed_items, listed.plain_items, _numbered_headings, listed.plain_tasks]
    finders += in_a_guide if is_guide(text) else elsewhere
    stages = []
    for plan in _plans(root):
        sections = [section for section in plan.walk() if section.role not in NO_WORK]
        found = next(filter(None, (find(sections) for find in finders)), [])
        _attach_marks(found, sections)
        stages += found
    return with_states(stages, text)


def _plans(root: Section) -> list[Section]:
    """A file may hold one plan after another, each with a "Milestones" section."""
    holders = {part.parent: None for part in root.walk() if part.role is Role.MILESTONES and part.named}
    plans = [plan for plan in holders if plan and split_title(plan.title)[2] >= CODE_RANK]
    return plans if len(plans) > 1 and len({plan.level for plan in plans}) == 1 else [root]


def is_guide(text: str) -> bool:
    """Whether the file tells how to write plans. It may hold one as well."""
    return bool(_GUIDANCE.search(text))


def single_tasks(root: Section, text: str) -> list[Stage]:
    """Boxes and headings with ids of their own, such as T012 or 2.1, which can be taken alone."""
    items = [(section, block) for section in root.walk() for block in section.blocks if block.box is not None]
    stages = [listed.from_item(item, "", section) for section, item in items if split_title(item.text)[0]]
    headings = [part for part in root.walk() if 1 < part.level < LABEL and split_title(part.title)[0]]
    return with_states(stages + _from_headings([part for part in headings if not part.named]), text)


def whole_plan(root: Section, text: str) -> Stage:
    return with_states([Stage(WHOLE_PLAN, "", root, root.end)], text)[0]


def _from_headings(headings: list[Section]) -> list[Stage]:
    split = [(heading, *split_title(heading.title)) for heading in headings]
    return [Stage(own or str(n), title, part, part.end) for n, (part, own, title, _) in enumerate(split, 1)]


def _named_headings(sections: list[Section]) -> list[Stage]:
    groups: defaultdict[tuple[int, int], list[Section]] = defaultdict(list)
    for section in sections:
        rank = split_title(section.title)[2]
        if rank <= CODE_RANK and section.origin().role not in (*JUDGED, Role.CHECKS, Role.REQUIREMENTS):
            groups[rank, section.level].append(section)
    # Alone, "# Phase 2: Billing" is the plan's own title, and "## S3 bucket" is no milestone.
    ranked = [group for (rank, level), group in sorted(groups.items()) if group[1:] or (level > 1 and rank < PART_RANK)]
    chosen = next((group for group in ranked if len(group) > 1), ranked[0] if ranked else [])
    stages = _from_headings(chosen and _with_stragglers(chosen, sections))
    uses = Counter(stage.id for stage in stages)
    return [stage for stage in stages if uses[stage.id] == 1 or not _REPORT.match(stage.title)]


def _with_stragglers(chosen: list[Section], sections: list[Section]) -> list[Section]:
    """Later work that is titled otherwise, such as "Final phase", or whose heading has another level."""
    taken = {part for heading in chosen for part in heading.walk()}
    rank, keys = split_title(chosen[0].title)[2], {named_key(heading.title) for heading in chosen}
    headings = list(chosen)
    for part in sections:
        if part in taken or part.line < chosen[0].line or part.level >= LABEL or part.role is not Role.UNKNOWN:
            continue
        below = list(part.walk())
        tasks = [block for each in below for block in each.blocks if block.box is not None]
        is_work = any(named_key(task.text) not in keys for task in tasks)
        is_named = split_title(part.title)[2] == rank and named_key(part.title) not in keys
        if (is_work or is_named) and taken.isdisjoint(below):
            headings.append(part)
            taken.update(below)
    return sorted(headings, key=lambda part: part.line)


def _headings_with_status(sections: list[Section]) -> list[Stage]:
    """One plan after another, with status lines."""
    headings = [part for part in sections if 0 < part.level < LABEL and not part.named]
    with_status = [part for part in headings if _has(part, Role.STATUS)]
    levels = [level for level, count in Counter(part.level for part in with_status).items() if count > 1]
    return _shallowest([part for part in headings if part.level in levels and _has(part, Role.STATUS, *JUDGED)], 2)


def _has(section: Section, *roles: Role) -> bool:
    return any(child.role in roles for child in section.children)


def _shallowest(headings: list[Section], least: int) -> list[Stage]:
    groups = ([part for part in headings if part.level == level] for level in range(1, LABEL))
    return _from_headings(next((group for group in groups if len(group) >= least), []))


def _other_headings(sections: list[Section]) -> list[Stage]:
    headings = [part for part in sections if 0 < part.level < LABEL and part.role not in JUDGED]
    below = [part for part in headings if not part.named and part.parent and part.parent.role is Role.MILESTONES]
    # "4. Verification" is a milestone where it has boxes; "Validation" is the plan's own section.
    free = [part for part in headings if split_title(part.title)[0] or _is_topic(part)]
    return _shallowest(below, 1) or _shallowest([part for part in free if part.box is not None or _has_boxes(part)], 2)


def _is_topic(section: Section) -> bool:
    if normal(section.title) in ("testing", "tests"):
        return not any(checks.gather(section))
    return not section.named and section.role in OPEN_ROLES


def _has_boxes(section: Section) -> bool:
    return any(block.box is not None for part in section.walk() for block in part.blocks)


def _plan_below_a_guide(sections: list[Section]) -> list[Stage]:
    plans = [part for part in sections[2:] if _has(part, Role.GOAL) and _has(part, Role.MILESTONES)]
    return listed.plain_items([child for plan in plans for child in plan.children])


def _numbered_headings(sections: list[Section]) -> list[Stage]:
    if any(part.role in JUDGED and part.parent and part.parent.level <= 1 for part in sections):
        return []  # A brief with numbered sections.
    return _shallowest([part for part in sections if split_title(part.title)[0] and not part.named], 2)


def _attach_marks(stages: list[Stage], sections: list[Section]) -> None:
    """A plan with a heading for each milestone often keeps their status in a table or list of its own."""
    headed = [stage for stage in stages if not any(mark.cells or mark.box is not None for mark in stage.marks)]
    by_key = {id_key(stage.id): stage for stage in headed}
    inside = {part for stage in headed for part in stage.body.walk()}
    for section in (section for section in sections if section not in inside):
        for block in section.blocks:
            if row_status(block.cells) is not None:
                key = id_key(split_title(listed.row_cells(block)[0][1])[0])
            else:
                is_mark = block.box is not None or (block.kind == "item" and IN_TITLE.search(block.text))
                key = named_key(block.text) if is_mark else ""
            if (stage := by_key.get(key)) and block.line != stage.body.line:
                stage.marks.append(block)
