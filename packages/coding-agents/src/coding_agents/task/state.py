"""The state of a task: what its journal's records add up to."""

from typing import ClassVar, get_args

from coding_agents.task import fold, hook_summary
from coding_agents.task.assignment import Assignment
from coding_agents.task.binding import Binding
from coding_agents.task.doubts import Answer, Examination
from coding_agents.task.proof import BaselineRun
from coding_agents.task.records import TaskRecord
from coding_agents.task.review import Claim, Finding, Review
from coding_agents.task.sources import Sources
from coding_agents.task.terms import GENERAL_REVIEW, Terms
from control_plane_schema.documents import rules
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Item, Run
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.ledger import Ledger
from control_plane_schema.documents.receipt import Outcome, Waiver
from control_plane_schema.documents.records import Record, Stamp
from control_plane_schema.documents.summary import HookSummary
from control_plane_schema.documents.tree import Mark, Tree


class Task(Document):
    RECORDS: ClassVar[tuple[type[Record], ...]] = get_args(TaskRecord)

    opened: float = 0
    terms: Terms = Terms.model_construct()
    sources: Sources = Sources.model_construct()
    epoch: int = 0
    decided: list[str] = []  # Decisions that came by `decide` and not from the brief.
    retired: list[Item] = []  # Ids are never used again.
    waivers: list[Waiver] = []
    notices: list[str] = []
    as_written: Terms | None = None  # The brief's own terms, where flags at intake loosened them.
    agreed: Terms | None = None  # The terms at intake, with every later decision.
    occasions: dict[str, str] = {}  # Each loosening ever made → when, and why.
    unsorted_notices: list[str] = []  # Those of format 1, any of which may tell of a loosening.

    baseline: Tree | None = None
    review_base: Tree | None = None  # Where an audit's diff starts.
    theirs: list[str] = []
    earlier: dict[str, str] = {}  # Path → its entry when the task took in its uncommitted edit.
    marks: dict[str, Mark] = {}  # Of the forbidden files that git ignores.
    adopted: dict[str, None] = {}  # Paths in which an amendment moved the baseline.
    binding: Binding = Binding.model_construct()
    upstream: list[str] = []  # The newest of others' commits that the baseline has taken in.
    followed: dict[str, str] = {}  # Path → the entry that those commits gave it in the baseline.
    ledger: Ledger = Ledger.model_construct()

    sessions: list[str] = []
    deepest: int = 0  # How deep a worker's thread may be.
    leads: list[str] = []
    authors: dict[str, None] = {}  # A set that JSON can hold: who led the task or wrote in it.
    workers: dict[str, str] = {}  # Thread → what it took last.
    assignments: dict[str, Assignment] = {}

    claims: dict[str, Claim] = {}
    spoiled: list[str] = []  # Reviewers under whom the task's files moved.
    reviews: list[Review] = []
    findings: list[Finding] = []
    repairs: list[str] = []
    gave_up: str = ""  # Why a repairer stopped, until the next review.

    examinations: list[Examination] = []  # The latest few.
    doubt_ids: dict[str, str] = {}  # By the doubt's key, as are the answers.
    answers: dict[str, Answer] = {}

    reopenings: list[str] = []  # The reason for each.
    settled_reviews: int = 0  # How many reviews there were when it was last done.
    cause: str = ""
    outcome: Outcome = "open"
    final: str = ""  # The tree that it closed on.
    closing: str = ""  # The receipt's summary.
    receipt: str = ""  # The digest of the receipt's bytes.
    is_plan_finished: bool = False  # As it was at closing.

    def apply(self, record: TaskRecord, stamp: Stamp) -> None:
        fold.apply(self, record, stamp)

    def summary(self) -> HookSummary | None:
        return hook_summary.of(self) if self.is_open else None

    @property
    def is_open(self) -> bool:
        return self.baseline is not None and self.outcome == "open"

    @property
    def is_newly_reopened(self) -> bool:
        """Whether it was reopened, and has had no review since it was done."""
        return bool(self.reopenings) and len(self.reviews) == self.settled_reviews

    @property
    def goal(self) -> str:
        return self.terms.goal

    @property
    def start(self) -> Tree:
        """The baseline, of a task that is known to have opened."""
        assert self.baseline
        return self.baseline

    def open_assignments(self) -> list[Assignment]:
        return [assignment for assignment in self.assignments.values() if assignment.is_open]

    def running(self) -> list[Assignment]:
        return [assignment for assignment in self.assignments.values() if assignment.state == "running"]

    def running_writers(self) -> list[Assignment]:
        return [assignment for assignment in self.running() if assignment.writes]

    def other_writers(self, caller: Actor) -> list[Assignment]:
        """Those who may be editing files while the caller acts."""
        return [writer for writer in self.running_writers() if not writer.is_held_by(caller)]

    def scope_of(self, assignment: Assignment) -> list[str]:
        return assignment.scope or self.terms.scope

    def awaited_by(self, assignment: Assignment) -> list[str]:
        """The assignments that must be in before this one can begin."""
        return [name for name in assignment.after if self.assignments[name].is_open]

    def ready(self) -> list[Assignment]:
        """The assignments that a worker could take now."""
        ready = []
        for assignment in self.assignments.values():
            if assignment.state == "ready" and not self.awaited_by(assignment):
                ready.append(assignment)
        return ready

    def is_worker(self, actor: Actor) -> bool:
        return rules.is_worker(actor, self.workers, self.leads)

    def waived(self, code: GapCode) -> set[str]:
        subjects: set[str] = set()
        for waiver in self.waivers:
            if waiver.code == code:
                subjects.update(waiver.subjects)
        return subjects

    def at_baseline(self, run: Run) -> BaselineRun | None:
        """How the same check went at the baseline, if that was found out after this run."""
        for examination in reversed(self.examinations):
            if run.ended in examination.runs:
                by_command = {baseline.command: baseline for baseline in examination.proof.baselines}
                return by_command.get(run.command)
        return None

    def decided_items(self) -> list[Item]:
        decided = set(self.decided)
        return [item for item in self.terms.decisions if item.id in decided]

    def rejected_rounds(self) -> int:
        """Since it was last done. Reopening a task that was not done gives it no new rounds."""
        return len({review.seen for review in self.reviews[self.settled_reviews :] if review.rejects})

    def required_reviews(self) -> list[str]:
        """The slots that must have a review. Work that needed none needs one once it has been rejected."""
        required = self.terms.required_reviews()
        if not required and any(review.rejects for review in self.reviews):
            return [GENERAL_REVIEW]
        return required

    def latest_review(self, slot: str) -> Review | None:
        for review in reversed(self.reviews):
            if review.slot == slot:
                return review
        return None

    def minor_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.minor]

    def blocking_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.blocks]

    def findings_for(self, slot: str) -> list[Finding]:
        """The open findings that this review may resolve: a concern's own are that concern's to judge again."""
        required = self.terms.required_reviews()
        unresolved = [finding for finding in self.findings if not finding.resolved_by]
        if slot == GENERAL_REVIEW:
            return unresolved
        return [finding for finding in unresolved if finding.slot == slot or finding.slot not in required]

    def blocking_ids(self, slot: str) -> list[str]:
        """The findings that this review must resolve for the work to pass."""
        return [finding.id for finding in self.findings_for(slot) if finding.blocks]
