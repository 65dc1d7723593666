"""From the text of a brief, or one milestone of a plan, to the terms of a contract and an account of every line."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from coding_agents.briefs import checks, criteria, goal, inline, paths, pointers, terms, words
from coding_agents.briefs.brief import Brief, ChosenMilestone
from coding_agents.briefs.document import Document
from coding_agents.briefs.milestones import choice
from coding_agents.briefs.milestones.milestone import Milestone, criteria_of, is_routine, statuses_of
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.milestones.status import State
from coding_agents.briefs.milestones.titles import TASK_RANK, split_title
from coding_agents.briefs.mistyped import refuse_mistyped
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import DIARIES, Role
from coding_agents.task.outline import CONTEXT, SET_ASIDE
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip, counted


def read_brief(
    text: str,
    criteria_from: Sequence[str] = (),
    set_aside: Sequence[str] = (),
    milestone: str | None = None,
    exists: paths.Exists = lambda _path: False,
) -> Brief:
    """Each pointer is a heading, or lines such as L12-30. `exists` says whether the repository has a path."""
    document, brief = Document(text), Brief()
    for pointer in filter(None, set_aside):
        for lines in pointers.pointed(document, pointer, "--set-aside", "unknown-id"):
            document.mark(lines, SET_ASIDE)
    milestones = find_milestones(document)
    chosen = None if milestone is None else choice.choose(document, milestones, milestone)
    remarks = choice.remarks(document, milestones, chosen) if chosen else []
    part = chosen if chosen and chosen.node is not document.root else None

    pointed = _criteria_lines(document, criteria_from, part)
    unread = _diaries(document, part) | (choice.lines_of_others(document, milestones, part) if part else set())
    document.mark(unread.difference(*pointed), SET_ASIDE)
    skipped = set(document.uses)
    document.root.prune(skipped)
    found = [node for lines in pointed for node in criteria.criteria_in(pointers.excerpt(document.root, lines))]
    if part:
        _read_milestone(brief, document, part, found if pointed else None, exists)
    else:
        _read_whole(brief, document, milestones, found if pointed else None, exists)
    refuse_mistyped(document, skipped.union(*pointed), has_criteria=bool(brief.criteria))
    if chosen and not part and not brief.criteria:
        fix = "Point at the work with --milestone HEADING or lines such as L12-30, or name the file with the plan."
        raise refusal("no-criteria", "The file holds no milestone and no criteria.", fix)
    brief.milestone = ChosenMilestone(chosen.id, chosen.title or clip(brief.goal, 60)) if chosen else None
    brief.notes += remarks
    return _finished(brief, document)


def _criteria_lines(document: Document, criteria_from: Sequence[str], part: Milestone | None) -> list[range]:
    """Of several like headings, those within the milestone are meant."""
    pointed = []
    for pointer in filter(None, criteria_from):
        found = pointers.pointed(document, pointer, "--criteria-from", "no-criteria")
        pointed += [lines for lines in found if part and lines.start in part.node.span()] or found
    return pointed


def _diaries(document: Document, part: Milestone | None) -> set[int]:
    """The lines of diaries, of a short status, and of steps to commit, for which the commit policy speaks."""
    lines: set[int] = set()
    for node in document.root.walk():
        if (node.is_named and node.role in DIARIES) or is_routine(node, "commit"):
            is_work = part and (node is part.node or part.node in node.walk())
            lines.update(line for line in node.span() if not (part and is_work and line in part.node.span()))
    holders = [section for section in document.sections if section.level <= 1] + ([part.node] if part else [])
    for status in (status for holder in holders for status in statuses_of(holder) if status.kind == "text"):
        if len(status.text.split()) <= 3 and status.parent:
            lines.update(status.lines)
    return lines


def _read_whole(
    brief: Brief, document: Document, milestones: list[Milestone], pointed: list[Node] | None, exists: paths.Exists
) -> None:
    found = criteria.default_criteria(document.root) if pointed is None else pointed
    # A plan whose tasks each name their files, as superpowers writes it, can be done as one job.
    tasks = [each for each in milestones if split_title(each.node.text).rank == TASK_RANK]
    if pointed is None and any(task.node.has(Role.SCOPE) for task in tasks):
        bare = [task for task in tasks if not any(node.line in task.node.span() for node in found)]
        found += [replace(task.node, text=task.title, children=[]) for task in bare]
    _take_criteria(brief, document, found, "")
    _take_checks(brief, document, checks.commands_in(document.root, [each.node.span() for each in tasks]))
    brief.goal = goal.read_goal(document)
    terms.read_terms(brief, document, document.root, exists)
    if milestones and (not found or any(each.node.is_section() for each in milestones[1:])):
        finished = sum(each.state is State.DONE for each in milestones)
        count = counted(len(milestones), "milestone")
        brief.notes.append(f"As a plan it has {count}, {finished} finished: --milestone next takes one.")


def _read_milestone(
    brief: Brief, document: Document, milestone: Milestone, pointed: list[Node] | None, exists: paths.Exists
) -> None:
    """Its own checks and scope replace the plan's, which are then only context."""
    node = milestone.node
    found = choice.named_criteria(document, milestone) if pointed is None else pointed
    if pointed is None:
        found += criteria_of(milestone, has_others=bool(found))
    _take_criteria(brief, document, found, f"milestone {milestone.id}")
    document.mark(node.lines, "goal")
    if node.kind == "row":  # Not every cell fills a field.
        document.uses[node.line] = CONTEXT
    commands = checks.commands_in(document.root, [node.span()])
    own = [command for command in commands if command.node.line in node.span()]
    _take_checks(brief, document, own if any(not command.why_not for command in own) else commands)
    aims = [goal.copied(document, goal.statements(part)) for part in node.subsections() if part.role is Role.GOAL]
    brief.goal = inline.joined(milestone.title, aims) or f"Milestone {milestone.id}"
    terms.read_terms(brief, document, node, exists)
    own_scope = list(brief.scope)
    terms.read_terms(brief, document, document.root, exists)
    if own_scope:
        brief.scope = own_scope
        document.uses = {line: use for line, use in document.uses.items() if use != "scope" or line in node.span()}


def _take_criteria(brief: Brief, document: Document, found: list[Node], source: str) -> None:
    entries = {}
    sources: Counter[str] = Counter()
    struck = []
    for node in sorted(found, key=lambda node: node.line):
        entry = criteria.entry_of(node)
        if inline.is_struck(entry.text):
            struck.append(entry.text)
            continue
        document.claim(node, "criteria")
        if not inline.is_placeholder(entry.text) and (node.line, entry) not in entries:
            entries[node.line, entry] = entry
            sources[source or _source_of(node)] += 1
    brief.criteria = criteria.with_unique_ids(entries.values())
    where = [f"{name} ({count})" if len(sources) > 1 else name for name, count in sources.items()]
    left = []
    for section in document.root.sections():
        if criteria.lookalikes(section) and not any(map(document.is_claimed, section.blocks())):
            left.append(f"{clip(section.text or 'the top', 40)} ({len(criteria.lookalikes(section))})")
    _note(brief, f"{counted(len(entries), 'criterion', 'criteria')} from", where)
    _note(brief, "Not taken, as they are struck out:", struck)
    _note(brief, "Not taken as criteria (see --criteria-from):", left)


def _source_of(criterion: Node) -> str:
    if inline.SCENARIO.match(criterion.text):
        return "scenarios"
    if criterion.is_section() and criterion.role is Role.UNKNOWN:
        return "headings"
    sections = [part for part in criterion.above() if part.is_section() and part.text]
    named = [part for part in sections if part.is_named and part.role is criterion.role]
    return clip((named[-1:] or sections)[0].text, 40) if sections else "the list"


def _take_checks(brief: Brief, document: Document, commands: list[checks.Command]) -> None:
    commands = [each for each in commands if not any(is_routine(step, "see_it_fail") for step in each.node.above())]
    brief.checks = list(dict.fromkeys(command.text for command in commands if not command.why_not))
    for node in dict.fromkeys(command.node for command in commands):
        if checks.says_only(node, brief.checks):
            document.mark(node.lines, "checks")
    left = {command.text: command.why_not for command in commands if command.text not in brief.checks}
    brief.offered_checks = [text for text, why in left.items() if why in (checks.MENTIONED, checks.HEDGED)]
    _note(brief, "Not taken as checks:", [f"`{clip(text, 44)}` ({why})" for text, why in left.items()])


def _note(brief: Brief, lead: str, names: list[str]) -> None:
    if names:
        brief.notes.append(f"{lead} {inline.names(names, 5)}.")


def _finished(brief: Brief, document: Document) -> Brief:
    if any(inline.REFERENCE.match(line.strip(" -")) for line in document.lines):
        brief.specs += ["requirements.md", "design.md"]  # Kiro keeps them beside its tasks.
    for texts in (brief.requirements, brief.non_goals, brief.questions, brief.scope, brief.forbid, brief.specs):
        texts[:] = dict.fromkeys(filter(None, texts))
    brief.decisions = criteria.with_unique_ids(dict.fromkeys(brief.decisions))
    brief.commits = terms.allows_commits(brief)
    if brief.commit_policy and not brief.commits and not words.is_named(brief.commit_policy, "commits", "denied"):
        brief.notes.append('Commits stay forbidden: the policy does not say "Commits are allowed" (see --commits).')
    brief.outline = document.outline()
    return brief
