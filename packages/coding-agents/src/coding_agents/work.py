"""One task as it stands now: its journal, one snapshot, and the facts that follow from the two."""

import json
import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import Any

from coding_agents.briefs.file import read_text
from coding_agents.call import Call, command
from coding_agents.measure.contents import Contents, as_text, text_on_disk
from coding_agents.measure.failing_run import find_proof
from coding_agents.messages.dispatch import Dispatcher
from coding_agents.source import weakening
from coding_agents.source.weakening.memory import inspect_once
from coding_agents.task.facts import Facts
from coding_agents.task.judge import judge, resolving
from coding_agents.task.next_step import next_step
from coding_agents.task.parts import Assignment, Claim, Review
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW
from control_plane_schema.documents.brief_digest import frozen_digest
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.order import siblings_beside
from control_plane_schema.documents.reply import Gap, Refusal, Reply
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Changes, Tree
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import GitFailed, refuse_if_lost

END_TURN = "end your turn"
_REVIEWS_COMPARED = 100
_DERIVED = ("changes", "is_ours", "affects_checks", "facts", "gaps", "dispatcher", "_term_digests", "_entries")


class Work:
    def __init__(self, call: Call, journal: Journal[Task], tree: Tree | None = None) -> None:
        self.call, self.journal, self.now = call, journal, time.time()
        self.recall = cache(journal.recall)
        if tree:
            self.tree = tree

    @property
    def task(self) -> Task:
        return self.journal.state

    @property
    def baseline(self) -> Tree:
        assert self.task.baseline
        return self.task.baseline

    @cached_property
    def tree(self) -> Tree:
        try:
            return self.call.store.snapshot(self.baseline)
        except GitFailed:
            refuse_if_lost(
                self.call.root, self.baseline.base[""], "task", self.command("cancel --reason stale_premise")
            )
            raise

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.call.store, self.tree)

    @cached_property
    def changes(self) -> Changes:
        changes = self.tree.since(self.baseline).items()
        return {path: pair for path, pair in changes if self.is_ours(path) and (pair[1] or not self._now_ignored(path))}

    @cached_property
    def is_ours(self) -> Callable[[str], bool]:
        """Whether a change to that path would be this task's."""
        return self._filter(self.task.theirs, self._others())

    @cached_property
    def affects_checks(self) -> Callable[[str], bool]:
        """Anyone's edit can break a check, except under an order: there the job checks the final tree."""
        return self._filter([], self._others() if self.task.sources.order else [])

    @cached_property
    def facts(self) -> Facts:
        task = self.task
        inspection = self._inspect_tests() if task.is_open else None
        return Facts(
            command=self.command,
            now=self.now,
            changes=self.changes,
            head_moved=self.tree.has_commits_since(self.baseline),
            brief_changed=task.is_open and self._brief_changed(),
            runs={check.id: run for check in task.terms.checks if (run := self.run_of(check))},
            proof=find_proof(self) if task.terms.kind == "fix" else None,
            weakened=inspection.weakened if inspection else [],
            flagged=inspection.flagged if inspection else [],
            reviews=[review for review in task.reviews[-_REVIEWS_COMPARED:] if self._counts(review)],
            reviewing=[slot for slot, claim in task.claims.items() if self.holds(claim)],
        )

    @cached_property
    def gaps(self) -> list[Gap]:
        return judge(self.task, self.facts)

    @cached_property
    def dispatcher(self) -> Dispatcher:
        return Dispatcher(self.call, self.task, self.command)

    def command(self, words: str) -> str:
        """Spelt so that it reaches this task from any thread."""
        if self.call.caller.named and "--as" not in words and not words.startswith("take"):
            words += f" --as {shlex.quote(self.call.caller.id)}"
        return command(words + self._which)

    def record(self, kind: str, /, **data: Any) -> None:
        self.journal.append(kind, self.call.caller, **data)
        for name in _DERIVED:  # The snapshot stands.
            self.__dict__.pop(name, None)
        self.recall.cache_clear()

    def next(self) -> str:
        if self.task.is_worker(self.call.caller):
            return self._workers_next()
        step = next_step(self.task, self.facts, self.gaps)
        # A parent that took the work itself must not wait for it.
        if self.task.workers.get(self.call.caller.id) in [each.name for each in step.awaited] and (
            (own := self._workers_next()) != END_TURN
        ):
            return f"finish it yourself, then {own}"
        return self.dispatcher.spell(step, self.facts.reviewing)

    def reply(self, *lines: str, **data: Any) -> Reply:
        return Reply(lines=list(lines), next=self.next(), data={"task": self.journal.id} | data)

    def run_of(self, check: Check, tree: Tree | None = None) -> Run | None:
        return self.task.run_on(check, tree or self.tree, self.affects_checks, self.recall)

    def moved_since(self, seen: str) -> list[str]:
        """The paths in which the task's changes differ from those that a reviewer saw."""
        then = self.recall(seen)
        if then is None:
            return ["."]
        now = self._entries
        altered = [path for path, (_, after) in then.files.items() if self.is_ours(path) and now.get(path) != after]
        return sorted(altered + [path for path in self.changes if path not in then.files])

    def changed_during(self, assignment: Assignment) -> list[str]:
        moved = filter(self.is_ours, self.tree.since(self.recall(assignment.start) or self.baseline))
        return [path for path in moved if path in self.changes or path not in self.task.adopted]

    def changed_by(self, assignment: Assignment) -> list[str]:
        own = Scope(assignment.scope or self.task.terms.scope, self.task.terms.forbid)
        moved = self.changed_during(assignment) if assignment.writes else []
        # Taking back an edit outside the scope is a repair too.
        return [
            path for path in moved if own.covers(path) or (assignment.role == "repairer" and path not in self.changes)
        ]

    def by_products_in_scope(self) -> list[str]:
        """Left out as a check's own, though someone could have saved them while it ran."""
        made = filter(self.task.terms.writable().covers, self.task.by_products)
        return [path for path in made if path in self.tree.files and not self.is_ours(path)]

    def holds(self, claim: Claim) -> bool:
        return self._term_digests.issubset(claim.terms) and not self.moved_since(claim.seen)

    def keep_changes(self) -> str:
        self.contents.keep(filter(self.task.terms.writable().covers, self.changes))
        return self.journal.keep(Tree.of(self.changes))

    @cached_property
    def _which(self) -> str:
        several = self.task.sources.order or len(self.call.store.open_ids()) > 1
        return f" --task {self.journal.id}" if several else ""

    @cached_property
    def _entries(self) -> dict[str, str]:
        return {path: after for path, (_, after) in (self.tree.files | self.changes).items()}

    @cached_property
    def _term_digests(self) -> set[str]:
        return set(self.task.terms.judged_digests())

    def _others(self) -> list[str]:
        order = self.task.sources.order_file
        later: list[str] = []
        with suppress(OSError, ValueError):
            later = json.loads(siblings_beside(self.call.root / order.path).read_bytes()) if order else []
        # A sibling's check may be rewriting its by-products right now. The job judges what becomes of them.
        return self.task.others() + later + (self.call.store.noted_paths() if order else [])

    def _filter(self, exempt: list[str], others: list[str]) -> Callable[[str], bool]:
        brief = [self.task.sources.brief.path] if self.task.sources.brief else []
        left_out = Scope(brief + self.task.left_out(self.tree))
        theirs, writable = Scope(exempt + others), self.task.terms.writable()
        return lambda path: not left_out.covers(path) and (writable.covers(path) or not theirs.covers(path))

    def _counts(self, review: Review) -> bool:
        terms = self.task.terms
        wanted = review.slot == GENERAL_REVIEW or review.slot in terms.required_reviews()
        by_author = review.independence == "self-reviewed" or review.holder.id in self.task.authors
        return wanted and (terms.solo or not by_author) and self.holds(review)

    def _now_ignored(self, path: str) -> bool:
        """An untracked file that a new ignore rule took out of the snapshot was not deleted."""
        was_untracked = path in self.baseline.files and not self.baseline.files[path][0]
        return was_untracked and (self.call.root / path).is_file()

    def _brief_changed(self) -> bool:
        brief = self.task.sources.brief
        try:
            return brief is not None and frozen_digest(read_text(self.call.root / brief.path)) != brief.digest
        except Refusal:
            return True

    def _inspect_tests(self) -> "weakening.Inspection | None":
        commands = [check.command for check in self.task.terms.checks]
        relevant = {path: pair for path, pair in self.changes.items() if weakening.is_relevant(path, commands)}
        if not relevant:
            return None
        before, after = self.contents.sides(relevant)
        # A file that is there but cannot be read must not pass for a deleted one.
        readable = [path for path, (_, entry) in relevant.items() if not entry or path in after]
        texts = {path: (as_text(before.get(path)), as_text(after.get(path))) for path in readable}
        read, memory = partial(text_on_disk, self.call.root), self.journal.folder / "inspection"
        found = inspect_once(texts, commands, read, memory, may_write=self.call.store.has_written)
        for path, (was, _) in relevant.items():
            if was and not (path in before and path in texts):
                found.flag(path, "is too large or was not kept, so it was not compared")
        return found

    def _workers_next(self) -> str:
        me = self.call.caller.id
        name = self.task.workers[me]
        claim, work = self.task.claims.get(name), self.task.assignments.get(name)
        if claim and claim.holder.id == me:
            return self.command(f"review --pass IDS|all --fail 'ID: why'{resolving(self.task, name)}")
        if work and work.state == "running" and work.holder and work.holder.id == me:
            return self.command(f"collect {name} --summary TEXT (or --blocked WHY)")
        return END_TURN
