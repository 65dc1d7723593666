"""The state of a job, as folded from its journal."""

from typing import ClassVar, NamedTuple, get_args

from agentic_runner.job.progress import Pause, Progress
from agentic_runner.job.records import (
    Amended,
    AnyRecord,
    Approved,
    BriefRefrozen,
    Checkpointed,
    Closed,
    Delivered,
    FrozenBrief,
    JobRecord,
    Opened,
    Planned,
    Rechecked,
    Rejected,
    Resumed,
    ReviewPassed,
    ReviewTaken,
    Stopped,
    Taken,
)
from agentic_runner.plan.form import Plan
from control_plane_schema.documents import rules
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.ledger import Ledger
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.receipt import Outcome
from control_plane_schema.documents.records import CheckRan, Noticed, Record, ReportWritten, Stamp
from control_plane_schema.documents.summary import HookSummary
from control_plane_schema.documents.tree import Mark, Tree


class Accepted(NamedTuple):
    """The branch that last answered for a path, the path's entry then, and the number of that record."""

    branch: str
    entry: str
    record: int


class Job(Document):
    RECORDS: ClassVar[tuple[type[Record], ...]] = get_args(AnyRecord)

    outcome: Outcome = "open"
    opened: float = 0
    baseline: Tree | None = None
    plan: Plan = Plan.model_construct(branch={})
    plan_file: Source = Source.model_construct(path="", digest="")
    epoch: int = 0  # How many versions of the plan there have been.
    papers: list[str] = []  # Every file that has been its plan or a frozen brief.
    briefs: dict[str, FrozenBrief] = {}
    watched: list[str] = []  # The outputs and inputs, which are measured even where git ignores them.
    marks: dict[str, Mark] = {}
    theirs: list[str] = []
    leftovers: dict[str, str] = {}  # Path → its entry before an unfinished job touched it.

    progress: dict[str, Progress] = {}  # Also of branches that the plan has dropped.
    accepted: dict[str, Accepted] = {}
    ledger: Ledger = Ledger.model_construct()
    notices: list[str] = []
    notes: list[str] = []  # Worth knowing, but no risk.
    heads: dict[str, str] = {}  # Where a branch that may commit left HEAD.
    checkpoint: Checkpointed | None = None

    sessions: list[str] = []
    leads: list[str] = []
    workers: dict[str, str] = {}  # Thread → the branch that it took last, to work on or to review.

    final: str = ""  # The fingerprint of the tree that it closed on.
    closing: str = ""  # Its receipt's summary.
    receipt: str = ""  # The digest of its receipt's bytes.

    @property
    def is_open(self) -> bool:
        return self.baseline is not None and self.outcome == "open"

    @property
    def goal(self) -> str:
        return self.plan.goal

    @property
    def start(self) -> Tree:
        """The baseline, which every job has that a command can find."""
        assert self.baseline
        return self.baseline

    def is_worker(self, actor: Actor) -> bool:
        return rules.is_worker(actor, self.workers, self.leads)

    def exempt(self) -> list[str]:
        """The plans and briefs that are no part of the job's changes. A former one is, once the plan names it."""
        named = {*self.watched, *self.plan.writes}
        return [path for path in self.papers if path in self.briefs or path not in named]

    def summary(self) -> HookSummary | None:
        if not self.is_open:
            return None
        summary = HookSummary(
            sessions=self.sessions,
            leads=self.leads,
            scope=sorted(self.plan.writes),
            exempt=self.exempt() + self.theirs + self.plan.reads,
            paused=all(self.progress[name].pause for name in self.plan.branch),
        )
        for name, branch in self.plan.branch.items():
            progress = self.progress[name]
            if progress.state == "running" and progress.holder and not progress.pause:
                summary.add_holder(progress.holder.id, name, branch.writes)
            if progress.reviewing:
                summary.add_holder(progress.reviewing.reviewer.id, name, [])
        return summary

    def apply(self, record: AnyRecord, stamp: Stamp) -> None:
        match record:
            case Taken() | ReviewTaken():
                self._take(record, stamp)
            case Delivered():
                self._deliver(record, stamp)
            case Stopped() | Rechecked() | ReviewPassed() | Rejected():
                self.progress[record.name].apply(record, stamp)
            case Approved():
                self.progress[record.branch].apply(record, stamp)
            case CheckRan() | ReportWritten():
                self.ledger.add(record)
            case Noticed():
                self.notices.append(record.text)
            case _:
                self._steer(record, stamp)
        if stamp.by.session and stamp.by.session not in self.sessions:
            self.sessions.append(stamp.by.session)

    def _steer(self, record: JobRecord, stamp: Stamp) -> None:
        match record:
            case Opened():
                self.opened, self.leftovers = stamp.at, record.leftovers
                self._adopt_plan(record, stamp)
            case Amended():
                self._amend(record, stamp)
            case BriefRefrozen():
                self.briefs[record.path] = record.frozen
                self.notices.append(f"{record.path} was edited after the plan was read, before its branch was taken")
            case Checkpointed():
                self._checkpoint(record, stamp)
            case Resumed():
                self._resume(record, stamp)
            case Closed():
                self.outcome, self.closing, self.receipt = record.outcome, record.summary, record.receipt
                self.final, self.leftovers = record.tree, record.leftovers

    def _amend(self, record: Amended, stamp: Stamp) -> None:
        for name in self.plan.branch.keys() - record.plan.branch.keys():
            if self.progress[name].state != "delivered":
                self.progress[name].state = "cancelled"
        for name in record.reopened:
            self.progress[name].reopen()
        for path in record.baseline.since(self.start):
            self.accepted.pop(path, None)
        if record.baseline.heads != self.start.heads:
            self.heads = {}
        self.theirs += record.theirs
        self.notes += record.notes
        if record.forgets:
            self.watched = []
        self._adopt_plan(record, stamp)

    def _adopt_plan(self, record: Planned, stamp: Stamp) -> None:
        for name, branch in record.plan.branch.items():
            if self.plan.branch.get(name) != branch:
                self.progress.setdefault(name, Progress.model_construct()).planned = stamp.number
        self.plan, self.plan_file = record.plan, record.file
        self.baseline, self.briefs, self.marks = record.baseline, record.briefs, record.marks
        self.papers = list(dict.fromkeys([*self.papers, record.file.path, *record.briefs]))
        self.watched = list(dict.fromkeys(self.watched + record.plan.named_files))
        self.notices += record.notices
        self.epoch += 1
        self._add_lead(stamp.by)

    def _take(self, record: Taken | ReviewTaken, stamp: Stamp) -> None:
        self.progress[record.name].apply(record, stamp)
        if stamp.by.id:
            self.workers[stamp.by.id] = record.name

    def _deliver(self, record: Delivered, stamp: Stamp) -> None:
        self.progress[record.name].apply(record, stamp)
        for path in record.changed:
            self.accepted[path] = Accepted(record.name, record.files[path], stamp.number)
        self.ledger.by_products |= record.by_products
        self.heads = record.heads or self.heads

    def _checkpoint(self, record: Checkpointed, stamp: Stamp) -> None:
        self.checkpoint = record
        for name in record.paused:
            progress = self.progress[name]
            if progress.pause is None:
                progress.pause = Pause(since=stamp.at, why=record.why, by=stamp.by.id)
            elif not self.is_worker(stamp.by):  # An owner cannot make the lead's pause its own, and then lift it.
                progress.pause = Pause(since=progress.pause.since, why=record.why, by=stamp.by.id)

    def _resume(self, record: Resumed, stamp: Stamp) -> None:
        for name in record.names:
            self.progress[name].resume(stamp.at)
        if not stamp.by.depth:
            self._add_lead(stamp.by)

    def _add_lead(self, actor: Actor) -> None:
        if actor.id and actor.id not in self.leads and not self.is_worker(actor):
            self.leads.append(actor.id)
