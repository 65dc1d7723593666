"""From the text of a brief, or one milestone of a plan, to the terms of a contract and an account of every line."""

from collections import Counter
from collections.abc import Sequence

from coding_agents.briefs import checks, criteria, inline, paths, pointers, terms, words
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.document import BriefDocument
from coding_agents.briefs.milestones import aside, choice, work
from coding_agents.briefs.milestones.milestone import Milestone
from coding_agents.briefs.milestones.plan import find_milestones
from coding_agents.briefs.mistyped import refuse_mistyped
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role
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
    document = BriefDocument(text)
    for lines in pointers.pointed(document, set_aside, "--set-aside"):
        document.mark(lines, SET_ASIDE)
    milestones = find_milestones(document)
    chosen = None if milestone is None else choice.choose(document, milestones, milestone)
    remarks = choice.remarks(document, milestones, chosen)
    part = chosen.node if chosen else document.root

    pointed = pointers.pointed(document, criteria_from, "--criteria-from", preferred=part.span())
    document.mark(aside.unread_lines(document, milestones, chosen).difference(*pointed), SET_ASIDE)
    skipped = set(document.uses).union(*pointed)
    document.root.prune(document.uses)

    reader = _Reader(document, pointed, exists)
    if chosen and part is not document.root:
        reader.read_milestone(chosen)
    else:
        reader.read_whole(milestones)
    brief = reader.finish()
    refuse_mistyped(document, skipped, has_criteria=bool(brief.criteria))
    if chosen and part is document.root and not brief.criteria:
        fix = "Point at the work with --milestone HEADING or lines such as L12-30, or name the file with the plan."
        raise refusal("no-criteria", "The file holds no milestone and no criteria.", fix)
    brief.milestone = chosen.id if chosen else ""
    brief.notes += remarks
    return brief


class _Reader:
    """Fills a brief from a document. `pointed` are the lines of `--criteria-from`."""

    def __init__(self, document: BriefDocument, pointed: list[range], exists: paths.Exists) -> None:
        self.document, self.pointed, self.exists = document, pointed, exists
        self.brief = Brief()

    def read_whole(self, milestones: list[Milestone]) -> None:
        root = self.document.root
        found = criteria.default_criteria(root)
        tasks = work.tasks_with_files(milestones)
        for task in tasks:
            if not any(node.line in task.node.span() for node in found):
                found.append(task.node.titled(task.title))
        self._take_criteria(found, "")
        self._take_checks(checks.commands_in(root, steps={line for task in tasks for line in task.node.span()}))
        self.brief.goal = terms.read_goal(self.document)
        terms.read_terms(self.brief, self.document, root, self.exists)
        if milestones and (not found or (len(milestones) > 1 and milestones[0].node.is_section())):
            count = counted(len(milestones), "milestone")
            self.brief.notes.append(f"As a plan it has {count}: --milestone next takes one.")

    def read_milestone(self, milestone: Milestone) -> None:
        """Its own checks and scope replace the plan's, which are then only context."""
        brief, document, node = self.brief, self.document, milestone.node
        self._take_criteria(work.criteria_of(milestone, document.root), f"milestone {milestone.id}")
        if not node.is_named:
            document.mark(node.lines, "goal")
        if node.kind == "row":  # Not every cell fills a field.
            document.uses[node.line] = CONTEXT
        commands = checks.commands_in(document.root, steps=node.span())
        own = [command for command in commands if command.node.line in node.span()]
        self._take_checks(commands if all(command.why_not for command in own) else own)
        aims = [document.copy(part.statements(), "goal") for part in node.subsections() if part.role is Role.GOAL]
        brief.goal = inline.joined(milestone.title, aims) or f"Milestone {milestone.id}"
        terms.read_terms(brief, document, node, self.exists)
        own_scope = list(brief.scope)
        terms.read_terms(brief, document, document.root, self.exists)
        if own_scope:
            brief.scope = own_scope
            document.uses = {line: use for line, use in document.uses.items() if use != "scope" or line in node.span()}

    def finish(self) -> Brief:
        brief = self.brief
        if any(inline.REFERENCE.match(line.strip(" -")) for line in self.document.lines):
            brief.specs += ["requirements.md", "design.md"]  # Kiro keeps them beside its tasks.
        for texts in vars(brief).values():
            if isinstance(texts, list):
                texts[:] = dict.fromkeys(filter(None, texts))
        brief.criteria, brief.decisions = _with_unique_ids(brief.criteria), _with_unique_ids(brief.decisions)
        taken = {*brief.scope, *brief.forbid}
        left = [path for path in brief.offered_scope if path not in taken]
        if left:
            brief.notes.append(f"Only mentioned, so not taken as scope (see --scope): {inline.names(left, 5)}.")
        brief.commits = terms.allows_commits(brief)
        if brief.commit_policy and not brief.commits and not words.is_named(brief.commit_policy, "commits", "denied"):
            brief.notes.append('Commits stay forbidden: the policy does not say "Commits are allowed" (see --commits).')
        brief.outline = self.document.outline()
        return brief

    def _take_criteria(self, found: list[Node], source: str) -> None:
        if self.pointed:
            found = []
            for lines in self.pointed:
                found += criteria.criteria_in(pointers.excerpt(self.document.root, lines))
        entries: dict[inline.Entry, str] = {}  # Each with its source. One that repeats word for word counts once.
        for node in sorted(found, key=lambda node: node.line):
            entry = criteria.entry_of(node)
            if inline.is_struck(entry.text):
                continue
            self.document.claim(node, "criteria")
            if not inline.is_placeholder(entry.text):
                entries.setdefault(entry, source or _source_of(node))
        self.brief.criteria = list(entries)
        sources = Counter(entries.values())
        if sources:
            where = [f"{name} ({count})" for name, count in sources.items()] if len(sources) > 1 else list(sources)
            self.brief.notes.append(
                f"{counted(sources.total(), 'criterion', 'criteria')} from {inline.names(where, 4)}."
            )

    def _take_checks(self, commands: list[checks.Command]) -> None:
        brief = self.brief
        taken = dict.fromkeys(command.text for command in commands if not command.why_not)
        brief.checks = list(taken)
        for node in {command.node for command in commands}:
            if checks.says_only(node, taken):
                self.document.mark(node.lines, "checks")
        left = []
        for text, _, why_not in commands:
            if text not in taken:
                left.append(f"`{clip(text, 44)}` ({why_not})")
                if why_not in checks.OFFERED:
                    brief.offered_checks.append(text)
        if left:
            brief.notes.append(f"Not taken as checks: {inline.names(left, 5)}.")


def _source_of(criterion: Node) -> str:
    """The name of the outermost section that gave it its role."""
    if inline.SCENARIO.match(criterion.text):
        return "scenarios"
    for section in reversed(criterion.above()):
        if section.is_named and section.role is criterion.role:
            return clip(section.text, 40)
    return clip(criterion.parent.text, 40) if criterion.parent and criterion.parent.text else "the top"


def _with_unique_ids(entries: list[tuple[str | None, str]]) -> list[tuple[str | None, str]]:
    """Ids that restart under each story get a suffix: AC1, AC1-2."""
    taken = {own for own, _ in entries}
    uses: Counter[str | None] = Counter()
    unique = []
    for own, text in entries:
        uses[own] += 1
        while own and uses[own] > 1 and f"{own}-{uses[own]}" in taken:
            uses[own] += 1
        unique.append((f"{own}-{uses[own]}" if own and uses[own] > 1 else own, text))
    return unique
