"""From the text of a brief, or one milestone of a plan, to the terms of a contract and an account of every line."""

from collections.abc import Sequence
from operator import attrgetter

from coding_agents.briefs import checks, criteria, inline, paths, terms
from coding_agents.briefs.account import Account
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.document import lines_of, read_document
from coding_agents.briefs.goal import read_goal
from coding_agents.briefs.hints import find_hints
from coding_agents.briefs.milestones import aside, choice
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.mistyped import refuse_mistyped
from coding_agents.briefs.node import Node
from coding_agents.task.outline import CONTEXT, SET_ASIDE
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.text import clip, counted, some


def read_brief(
    text: str,
    criteria_from: Sequence[str] = (),
    set_aside: Sequence[str] = (),
    milestone: str | None = None,
    exists: paths.Exists = lambda _path: False,
) -> Brief:
    """Each pointer is a heading, or lines such as L12-30. `exists` says whether the repository has a path."""
    document = read_document(text)
    root, account = document.root, Account(document)
    account.mark(document.lines_set_aside(set_aside), SET_ASIDE)
    milestones = find_milestones(document)
    chosen = Milestone("", "", root)
    if milestone is not None:
        chosen = choice.choose(document, milestones, milestone, account.uses)
    is_whole = chosen.node is root
    pointed = document.pointed(criteria_from, "--criteria-from", preferred=chosen.node.span())
    account.mark(aside.unread_lines(root, milestones, chosen).difference(*pointed), SET_ASIDE)
    kept = set(root.span()).difference(account.uses)
    work, plan = chosen.node.only(kept), root.only(kept.difference(chosen.node.span()))
    if work.kind == "row":  # Not every cell fills a field.
        account.mark(work.lines, CONTEXT)

    found = criteria.of_whole(work) if is_whole else chosen.criteria(work)
    if pointed:
        found, by_number = [], set(map(lines_of, criteria_from))
        for lines in pointed:
            read = criteria.of_lines if lines in by_number else criteria.criteria_in
            found += read(document.excerpt(lines).only(kept))
    brief = Brief(milestone=chosen.id, criteria=_take_criteria([node.only(kept) for node in found], account))
    account.judged = [node.line for node in found if node.line in work.span()]
    account.judged = account.judged or [section.line for section in work.sections() if section.level > 1]
    refuse_mistyped(document, kept.difference(*pointed), has_criteria=bool(brief.criteria))
    if milestone is not None and is_whole and not brief.criteria:
        fix = "Point at the work with --milestone HEADING or lines such as L12-30, or name the file with the plan."
        raise refusal("no-criteria", "The file holds no milestone and no criteria.", fix)

    # A milestone's own checks and scope replace the plan's, which are then only context.
    commands = checks.commands_in(work, is_step=not is_whole)
    if not any(command.is_validation and not command.why_not for command in commands):
        commands += checks.commands_in(plan)
    checks.take_checks(commands, brief, account, exists)
    brief.goal = read_goal(work, account, None if is_whole else chosen)
    terms.TermsReader(brief, account, exists).read(work, plan)

    brief.hints = find_hints(work, plan, brief, account, exists)
    brief.notes += choice.remarks(document, milestones, chosen, has_criteria=bool(brief.criteria))
    return _finished(brief, account)


def _take_criteria(found: list[Node], account: Account) -> list[tuple[str, str]]:
    entries: list[tuple[str, str]] = []
    for node in sorted(found, key=attrgetter("line")):
        entry = criteria.entry_of(node)
        if not inline.is_struck(entry.text) and not inline.is_placeholder(entry.text):
            account.take(node, "criteria")
            entries.append(entry)
    return entries


def _finished(brief: Brief, account: Account) -> Brief:
    """Without repeats, and with its outline."""
    for texts in vars(brief).values():
        if isinstance(texts, list):
            texts[:] = dict.fromkeys(filter(None, texts))
    for entries in brief.criteria, brief.decisions:
        entries[:] = zip(inline.unique_ids([own for own, _ in entries]), [text for _, text in entries], strict=True)
    brief.outline = account.outline()
    if brief.criteria:
        headings = dict.fromkeys(
            clip(each.heading, 40) or each.pointer for each in brief.outline if each.use == "criteria"
        )
        brief.notes.insert(
            0, f"{counted(len(brief.criteria), 'criterion', 'criteria')} from {some(headings, 4) or 'its row'}."
        )
    return brief
