"""One job as it stands now: its journal, one snapshot, and the facts that follow from the two."""

import time
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from agentic_runner.board import Board
from agentic_runner.call import Call
from agentic_runner.dispatch import Dispatcher
from agentic_runner.facts import Facts
from agentic_runner.graph import Graph
from agentic_runner.guide import next_step
from agentic_runner.job import Frozen, Job
from agentic_runner.judge import way_on
from agentic_runner.survey import Survey
from agentic_runner.terms import may_read_ignored
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.reply import Refusal, Reply, refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.journal.journal import Journal
from control_plane_schema.tree.git import GitFailed, refuse_if_lost

END_TURN = "end your turn"
_BRIEF_LIMIT = 20 << 20
_DERIVED = ("graph", "outputs", "affects_checks", "is_ours", "facts", "board", "dispatcher", "_may_read_ignored")


class Work:
    def __init__(self, call: Call, journal: Journal[Job], tree: Tree | None = None) -> None:
        self.call, self.journal = call, journal
        self.recall = cache(journal.recall)
        self.also_left_out = ""  # A report that is being written.
        if tree:
            self.tree = tree

    @property
    def job(self) -> Job:
        return self.journal.state

    @property
    def baseline(self) -> Tree:
        assert self.job.baseline
        return self.job.baseline

    @cached_property
    def tree(self) -> Tree:
        return self.measure(self.job.watched)

    @property
    def survey(self) -> Survey:
        return self.call.store.surveys[self.tree.fingerprint]

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.job.plan.branch)

    @cached_property
    def outputs(self) -> dict[str, list[str]]:
        """The plan or a brief may lie in a folder of outputs without being one."""
        exempt = set(self.job.exempt())
        return {entry: [path for path in paths if path not in exempt] for entry, paths in self.survey.outputs.items()}

    @cached_property
    def affects_checks(self) -> Callable[[str], bool]:
        outputs = {path for paths in self.outputs.values() for path in paths}
        left_out = {*self.job.exempt(), self.also_left_out} | set(self.job.left_out(self.tree)) - outputs
        return lambda path: path not in left_out

    @cached_property
    def is_ours(self) -> Callable[[str], bool]:
        """Whether a change to that path would be this job's."""
        theirs = Scope(self.job.theirs)
        return lambda path: self.affects_checks(path) and (not theirs.covers(path) or bool(self.graph.owners(path)))

    @cached_property
    def facts(self) -> Facts:
        return Facts(
            command=self.call.command,
            now=time.time(),
            tree=self.tree,
            baseline=self.baseline,
            changes={path: pair for path, pair in self.tree.since(self.baseline).items() if self.is_ours(path)},
            outputs=self.outputs,
            ignored=self.survey.ignored,
            edited_briefs=[path for path, frozen in self.job.briefs.items() if self._is_edited(path, frozen)],
            run_of=self.run_of,
        )

    @cached_property
    def board(self) -> Board:
        return Board(self.job, self.graph, self.facts)

    @cached_property
    def dispatcher(self) -> Dispatcher:
        return Dispatcher(self.call, self.board)

    @cached_property
    def plan_is_edited(self) -> bool:
        """Whether the plan's file now says something else than the job follows. Comments and line ends do not."""
        file = self.job.plan_file
        if not (data := read_or_empty(self.call.root / file.path)) or digest(data) == file.digest:
            return False
        from agentic_runner.plan_file import read_plan

        try:
            return read_plan(self.call.root / file.path, self.call.root) != self.job.plan
        except Refusal:
            return True

    def measure(self, watched: list[str]) -> Tree:
        self.call.store.watched = watched
        try:
            return self.call.store.snapshot(self.baseline)
        except GitFailed:
            refuse_if_lost(
                self.call.root, self.baseline.base[""], "job", self.call.command("cancel --reason stale_premise")
            )
            raise

    def stand_on(self, tree: Tree) -> None:
        """Judges by a recorded tree, in place of the files as they are now."""
        self.tree, found = tree, {entry: [entry] for entry in self.job.watched}
        self.call.store.surveys[tree.fingerprint] = Survey(tree.fingerprint, found, frozenset())

    def record(self, kind: str, /, **data: Any) -> None:
        self.journal.append(kind, self.call.caller, **data)
        for name in _DERIVED:
            self.__dict__.pop(name, None)
        self.recall.cache_clear()

    def adopt(self, run: Run) -> None:
        """Records a result that was not obtained just now."""
        self.journal.keep(self.tree)
        self.record("run", run=run, by_products={}, rewrote={})

    def run_of(self, check: Check, branch: str) -> Run | None:
        """For a branch, what its siblings write does not count: the job checks the final tree."""

        def counts(path: str) -> bool:
            if path in self.survey.ignored and check.command not in self._may_read_ignored:
                return False
            owners = self.graph.owners(path) if branch else []
            concerns = not owners or any(name == branch or self.graph.precedes(name, branch) for name in owners)
            return concerns and self.affects_checks(path)

        return self.job.run_on(check, self.tree, counts, self.recall)

    def next(self) -> str:
        me = self.call.caller
        if not self.job.is_worker(me):
            return self.dispatcher.spell(next_step(self.board))
        for name in self.board.in_state("running"):
            if (holder := self.job.progress[name].holder) and holder.id == me.id and self.board.may_start(name):
                return self.dispatcher.own_step(name)
        return "tell the job's lead" if me.named else END_TURN

    def way_on(self, name: str) -> str:
        """Lifting a pause or changing the plan is not an owner's decision."""
        is_owner = self.job.is_worker(me := self.call.caller) or (me.depth and me.id not in self.job.leads)
        if is_owner and (not self.board.may_start(name) or self.job.progress[name].state == "cancelled"):
            return "End your turn, and tell the parent"
        return way_on(self.board, name)

    def reply(self, *lines: str, **data: Any) -> Reply:
        return Reply(lines=list(lines), next=self.next(), data={"job": self.journal.id} | data)

    @cached_property
    def _may_read_ignored(self) -> set[str]:
        return may_read_ignored(self.job.plan)

    def _is_edited(self, path: str, frozen: Frozen) -> bool:
        try:
            data = _read_brief(self.call.root / path)
        except (OSError, Refusal):
            return True
        return digest(data) != frozen.digest and _wording(data) != frozen.wording


def freeze(brief: Path) -> Frozen:
    data = _read_brief(brief)
    return Frozen(digest=digest(data), wording=_wording(data))


def _read_brief(brief: Path) -> bytes:
    if brief.stat().st_size > _BRIEF_LIMIT:
        fix = "Name a shorter brief that points to this file"
        raise refusal("too-large", f"is over {_BRIEF_LIMIT >> 20} MB", fix, brief.name)
    return brief.read_bytes()


def _wording(data: bytes) -> str:
    from control_plane_schema.documents.brief_digest import frozen_digest

    return frozen_digest(data.decode("utf-8-sig", errors="surrogateescape"))
