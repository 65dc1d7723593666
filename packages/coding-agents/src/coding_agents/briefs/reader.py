"""From the text of a brief, or one milestone of a plan, to the terms of a contract and an account of every line."""

from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

from coding_agents.briefs import checks, criteria, inline, leftovers, paths, terms
from coding_agents.briefs.account import Account
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.commands import is_testing
from coding_agents.briefs.document import read_document
from coding_agents.briefs.milestones import aside, choice
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.milestones.titles import Rank, split_title
from coding_agents.briefs.mistyped import refuse_mistyped
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic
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
    unread = aside.diary_lines(root)
    if chosen.node is not root:
        unread |= aside.lines_of_others(root, milestones, chosen)
        unread = unread.difference(chosen.node.span()) | aside.diary_lines(chosen.node)
    pointed = document.pointed(criteria_from, "--criteria-from", preferred=chosen.node.span())
    account.mark(unread.difference(*pointed), SET_ASIDE)
    skipped = set(account.uses).union(*pointed)

    reader = _Reader(account, exists, pointed)
    kept = work = root.only(reader.kept)
    if chosen.node is root:
        reader.read_whole(kept, milestones)
    else:
        work = chosen.node.only(reader.kept)
        reader.read_milestone(root, chosen, work)
    brief = reader.finish()
    refuse_mistyped(document, skipped, has_criteria=bool(brief.criteria))
    if milestone is not None and chosen.node is root and not brief.criteria:
        fix = "Point at the work with --milestone HEADING or lines such as L12-30, or name the file with the plan."
        raise refusal("no-criteria", "The file holds no milestone and no criteria.", fix)
    if not pointed:
        brief.notes += leftovers.possible_criteria(work, account)
    brief.notes += leftovers.possible_scope(work if reader.terms.has_scope else kept, brief, exists)
    brief.notes += leftovers.possible_failures(kept, brief)
    brief.notes += leftovers.possible_bans(kept, brief, exists)
    if milestone is not None:
        brief.milestone = chosen.id
        brief.notes += choice.remarks(document, milestones, chosen)
    return brief


class _Reader:
    """Fills a brief from the lines that are not set aside. `pointed` are those of `--criteria-from`."""

    def __init__(self, account: Account, exists: paths.Exists, pointed: list[range]) -> None:
        self.account, self.pointed, self.brief = account, pointed, Brief()
        self.terms = terms.TermsReader(self.brief, account, exists)
        self.kept = set(account.document.root.span()).difference(account.uses)

    def read_whole(self, root: Node, milestones: list[Milestone]) -> None:
        found = criteria.default_criteria(root)
        judged = {node.line for node in found}
        steps: set[int] = set()
        # Tasks that name their files, as superpowers writes them, can be done as one job.
        if any(split_title(each.node.text).rank is Rank.TASK and each.node.named(Topic.SCOPE) for each in milestones):
            for task in milestones:
                steps.update(task.node.span())
                if judged.isdisjoint(task.node.span()):
                    found.append(task.node.alone(task.title))
        self._take_criteria(found)
        self._take_checks(checks.commands_in(root, steps))
        self.brief.goal = terms.read_goal(root, self.account)
        self.terms.read(root)
        if milestones and (not found or (len(milestones) > 1 and milestones[0].node.is_section())):
            count = counted(len(milestones), "milestone")
            self.brief.notes.append(f"As a plan it has {count}: --milestone next takes one.")

    def read_milestone(self, root: Node, milestone: Milestone, own: Node) -> None:
        """`own` is what is read of it. Its checks and scope replace the plan's, which are then only context."""
        plan = root.only(self.kept.difference(own.span()))
        if own.kind == "row":  # Not every cell fills a field.
            self.account.mark(own.lines, CONTEXT)
        self._take_criteria(milestone.criteria(own))
        commands = checks.commands_in(own, own.span())
        if not any(command.is_validation and not command.why_not for command in commands):
            commands += checks.commands_in(plan, steps=())
        self._take_checks(commands)
        self.account.take(own.alone(own.text), "goal")
        aims = [terms.take_goal(section, self.account) for section in own.named(Topic.GOAL)]
        self.brief.goal = inline.joined(milestone.title, aims) or f"Milestone {milestone.id}"
        self.terms.read(own)
        self.terms.read(plan)

    def _take_criteria(self, found: list[Node]) -> None:
        if self.pointed:
            found = []
            for lines in self.pointed:
                found += criteria.criteria_in(self.account.document.excerpt(lines).only(self.kept))
        for node in sorted(found, key=attrgetter("line")):
            entry = criteria.entry_of(node.only(self.kept))
            if not inline.is_struck(entry.text) and not inline.is_placeholder(entry.text):
                self.account.take(node, "criteria")
                self.brief.criteria.append(entry)

    def _take_checks(self, commands: list[checks.Command]) -> None:
        taken: dict[Node, list[str]] = {}
        # The reply has room for only a few of those that are not taken, so tests go first.
        commands = sorted(commands, key=lambda each: bool(each.why_not) and not is_testing(each.text))
        for command in commands:
            text = command.from_root(self.terms.exists)
            if not command.why_not:
                self.brief.checks.append(text)
                taken.setdefault(command.node, []).append(command.text)
            elif command.why_not in (checks.MENTIONED, checks.HEDGED):  # Nothing in it speaks against it.
                self.brief.offered_checks.append(text)
        for node, texts in taken.items():
            self.account.mark(checks.lines_held_by(texts, node), "checks")
        given = set(chain(*taken.values()))
        left = {text: f"`{clip(text, 44)}` ({why})" for text, _, why, *_ in commands if text not in given}
        if left:
            self.brief.notes.append(f"Not taken as checks: {some(left.values(), 5)}.")

    def finish(self) -> Brief:
        brief = self.brief
        self.terms.finish()
        for texts in vars(brief).values():
            if isinstance(texts, list):
                texts[:] = dict.fromkeys(filter(None, texts))
        for entries in brief.criteria, brief.decisions:
            for position, own in enumerate(inline.unique_ids([own for own, _ in entries])):
                entries[position] = (own, entries[position][1])
        for title in self.account.document.sections[1:2]:  # The document's name goes with the goal.
            if title.level == 1 and not title.is_named:
                self.account.take(title.alone(title.text), "goal")
        brief.outline = self.account.outline()
        if brief.criteria:
            parts = [part for part in brief.outline if part.use == "criteria"]
            headings = dict.fromkeys(clip(part.heading, 40) or part.pointer for part in parts)
            brief.notes.insert(0, f"{counted(len(brief.criteria), 'criterion', 'criteria')} from {some(headings, 4)}.")
        return brief
