"""From the text of a brief, or one milestone of a plan, to the terms of a contract."""

from collections import Counter
from itertools import pairwise

from coding_agents.briefs import checks, choice, criteria, inline, paths, plan, terms
from coding_agents.briefs.blocks import joined
from coding_agents.briefs.brief import Brief, Milestone
from coding_agents.briefs.commits import allows_commits
from coding_agents.briefs.criteria import Found
from coding_agents.briefs.goal import find_goal
from coding_agents.briefs.names import Role, normal
from coding_agents.briefs.outline import JUDGED, LABEL, SCENARIO, Section, outline, read_blocks
from coding_agents.briefs.plan_outline import plan_outline
from coding_agents.briefs.stage import Stage
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip, counted

__all__ = ["Brief", "Milestone", "read_brief"]


def read_brief(
    text: str,
    *,
    criteria_from: str | None = None,
    milestone: str | None = None,
    exists: paths.Exists = lambda _path: False,
) -> Brief:
    blocks = read_blocks(text, criteria_from or "")
    root = outline(blocks, text) if milestone is None else plan_outline(blocks, text)
    named = [part for part in root.walk() if part.title and (part.level < LABEL or part.blocks)]
    brief = Brief(headings=list(dict.fromkeys(part.title for part in named)))
    if milestone is None:
        _read_whole(brief, root, criteria_from, exists)
        if not brief.criteria and (stages := plan.find_stages(plan_outline(blocks, text), text)):
            brief.notes.append(f"As a plan it has {counted(len(stages), 'milestone')}: --milestone next takes one.")
    else:
        stages = plan.find_stages(root, text)
        is_divided = bool(stages)
        stages = stages or [plan.whole_plan(root, text)]
        if not is_divided:
            _read_whole(brief, root, criteria_from, exists)
            has_list = any(criteria.lookalikes(part) for part in root.walk() if part.role in JUDGED)
            if not brief.criteria or (plan.is_guide(text) and not has_list):
                headings = inline.names(brief.headings) or "none"
                message = f"The file holds no milestone and no criteria. Its headings: {headings}."
                raise refusal("no-criteria", message, "Name the file that holds the plan, or add a milestone to it.")
        stage = choice.choose(root, text, stages, milestone)
        if is_divided:
            _read_milestone(brief, root, stage, stages, criteria_from, exists)
        brief.milestone = Milestone(stage.id, stage.title or clip(brief.goal, 60), choice.following(stages, stage))
        brief.notes += choice.remarks(stages, stage)
    return _tidied(brief)


def _read_whole(brief: Brief, root: Section, criteria_from: str | None, exists: paths.Exists) -> None:
    sections = list(root.walk())
    _take_checks(brief, sections)
    found = (
        _from_heading(brief, root, criteria_from) if criteria_from else list(criteria.gather(root, brief.requirements))
    )
    if not found and not criteria_from:
        for section in sections:
            section.role = Role.CRITERIA if section.role is Role.EXPECTED else section.role
        found = list(criteria.gather(root, []))
    if not found and not criteria_from:  # A plain note: a title and some boxes.
        tops = [part for part in sections if part.level <= 1 and not part.named and not _has_headings(part)]
        marked = [block for part in tops for block in part.blocks if criteria.is_marked(block)]
        found = [Found(block.line, *criteria.entry(block), "the list") for block in marked]
    _take_criteria(brief, found, sections)
    brief.goal = find_goal(sections)
    terms.read_into(brief, sections, exists)


def _read_milestone(
    brief: Brief,
    root: Section,
    stage: Stage,
    stages: list[Stage],
    criteria_from: str | None,
    exists: paths.Exists,
) -> None:
    own = list(stage.body.walk())
    elsewhere, shared = choice.around(root, stages, stage)
    _take_checks(brief, own)
    if not brief.checks:
        _take_checks(brief, shared)
    found = (
        _from_heading(brief, stage.body, criteria_from)
        if criteria_from
        else choice.criteria_of(stage, elsewhere, brief.requirements)
    )
    _take_criteria(brief, found, [])
    aims = [terms.full_text(part) for part in stage.body.children if part.role in (Role.GOAL, Role.SUMMARY)]
    aims += [block.text for block in stage.body.blocks[:1] if block.kind == "text" and not stage.title]
    brief.goal = joined(stage.title, aims[:1]) or f"Milestone {stage.id}"
    terms.read_into(brief, own, exists)
    own_scope = list(brief.scope)
    terms.read_into(brief, shared, exists)
    brief.scope = own_scope or brief.scope
    taken = {one.line for one in found}
    judged = [part for part in shared if part.role in JUDGED and any(block.line not in taken for block in part.blocks)]
    if overall := [part.origin().title for part in judged if criteria.lookalikes(part)]:
        brief.notes.append(f"Not taken, as they are for the whole plan: {inline.names(overall, 3)}.")


def _has_headings(section: Section) -> bool:
    return any(child.level < LABEL for child in section.children)


def _from_heading(brief: Brief, root: Section, heading: str) -> list[Found]:
    wanted = normal(heading)
    sections = [part for part in root.walk() if part.title]
    chosen = [part for part in sections if normal(part.title) == wanted]
    chosen = chosen or [part for part in sections if wanted and wanted in normal(part.title)]
    if not chosen:
        message = f"The brief has no heading {clip(heading, 60)}. It has: {inline.names(brief.headings, 20)}."
        raise refusal("no-criteria", message, "Name one of these with --criteria-from.", subject=heading)
    found: list[Found] = []
    seen: set[Section] = set()
    for section in chosen:
        if section not in seen:
            seen.update(section.walk())
            for part in [part for part in section.walk() if part.origin() is section.origin()]:
                part.role = Role.PROOF if part.role in checks.VALIDATING else Role.CRITERIA
            section.named = True
            found += criteria.gather(section, brief.requirements)
    return found


def _take_criteria(brief: Brief, found: list[Found], sections: list[Section]) -> None:
    struck = [one.text for one in found if inline.is_struck(one.text)]
    found = sorted((one for one in criteria.filled(found) if not inline.is_struck(one.text)), key=lambda one: one.line)
    brief.criteria = criteria.unique([(one.id, one.text) for one in found])
    sources = Counter(one.source for one in found)
    if found:
        where = [f"{clip(name, 40)} ({count})" if len(sources) > 1 else name for name, count in sources.items()]
        brief.notes.insert(0, f"{counted(len(found), 'criterion', 'criteria')} from {inline.names(where, 4)}.")
    lines = {one.line for one in found}
    left = [
        f"{clip(part.title or 'the top', 40)} ({count})"
        for before, part in pairwise([None, *sections])
        if part
        and not SCENARIO.match(part.title)
        and part.line not in lines
        and not any(block.line in lines for top in part.blocks for block in top.walk())
        and (count := criteria.lookalikes(part, before))
    ]
    if struck:
        brief.notes.append(f"Not taken, as they are struck out: {inline.names(struck, 3)}.")
    if left:
        brief.notes.append(f"Not taken as criteria (see --criteria-from): {inline.names(left, 5)}.")


def _take_checks(brief: Brief, sections: list[Section]) -> None:
    commands = sorted((one for section in sections for one in checks.gather(section)), key=lambda one: one.line)
    brief.checks = list(dict.fromkeys(one.text for one in commands if not one.passed_over))
    taken = set(brief.checks)
    left = [f"`{clip(one.text, 40)}` ({one.passed_over})" for one in commands if one.text not in taken]
    if left:
        brief.notes.append(f"Not taken as checks: {inline.names(left, 5)}.")


def _tidied(brief: Brief) -> Brief:
    for texts in (brief.requirements, brief.non_goals, brief.questions, brief.scope, brief.forbid):
        texts[:] = dict.fromkeys(filter(None, texts))
    brief.decisions = criteria.unique(list(dict.fromkeys(brief.decisions)))
    brief.commits = allows_commits(brief.commit_policy, brief.permissions)
    return brief
