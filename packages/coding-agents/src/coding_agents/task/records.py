"""The kinds of record in a task's journal. This is the stored format."""

from typing import Literal

from coding_agents.task.assignment import Assignment, WorkerRole
from coding_agents.task.binding import Binding
from coding_agents.task.doubts import Examination
from coding_agents.task.review import Finding, Verdict
from coding_agents.task.sources import Sources
from coding_agents.task.terms import Terms
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.receipt import Independence, Outcome
from control_plane_schema.documents.records import CheckRan, Noticed, Record, ReportWritten
from control_plane_schema.documents.tree import Mark, Tree


class Epoch(Record):
    """What `intake` and `amend` both settle. `theirs` are the paths that the user may go on editing.

    `earlier` has the entry of each file that was edited before the task took it in. `marks` are those of the forbidden
    files that git ignores. `loosened` is what these terms give up; format 1 has None, and tells that in `notices`.
    """

    terms: Terms
    sources: Sources
    baseline: Tree
    notices: list[str] = []
    loosened: list[str] | None = None
    theirs: list[str] = []
    earlier: dict[str, str] = {}
    marks: dict[str, Mark] = {}
    binding: Binding = Binding.model_construct()


class Opened(Epoch):
    """`deepest` is how deep a worker's thread may be, and `review_base` where an audit's diff starts.

    `decided` are the decisions that came by `decide`.
    """

    kind = "open"
    deepest: int
    review_base: Tree | None
    decided: list[str]
    as_written: Terms | None = None  # The brief's own terms, where flags loosened them.


class Amended(Epoch):
    kind = "amend"
    why: str


class Followed(Record):
    """The baseline moved past others' commits. `upstream` are the newest of them that HEAD now has."""

    kind = "follow"
    baseline: Tree
    upstream: list[str]


class Led(Record):
    """Its writer leads the task, and so cannot review it."""

    kind = "lead"


class NeighbourOpened(Record):
    """Only format 1 has it. Neighbours are now read from the open tasks themselves."""

    kind = "neighbour"
    scope: list[str]


class Decided(Record):
    kind = "decide"
    id: str
    text: str


class Assigned(Record):
    kind = "assign"
    name: str
    role: WorkerRole = "implementer"
    goal: str = ""
    scope: list[str] = []
    covers: list[str] = []
    after: list[str] = []
    due: int = 0
    agent: str = ""
    start: str = ""

    def assignment(self) -> Assignment:
        return Assignment.model_validate(self.model_dump())


class Taken(Record):
    """`role` comes with work that needs no `assign`."""

    kind = "take"
    name: str
    start: str
    terms: str
    role: WorkerRole | Literal[""] = ""


class Collected(Record):
    kind = "collect"
    name: str
    summary: str
    files: list[str]
    blocked: bool
    cause: str
    attached: list[str]


class Attached(Record):
    """A file that was made only as evidence. It is left out, as a check's by-product is."""

    kind = "attach"
    path: str
    entry: str


class Cancelled(Record):
    """Of one assignment or review."""

    kind = "cancel"
    name: str
    reason: str


class ReviewClaimed(Record):
    kind = "claim"
    slot: str
    seen: str
    terms: list[str]


class ReviewSpoiled(Record):
    """The task's files moved under the reviewer that held this slot."""

    kind = "spoil"
    slot: str


class Reviewed(Record):
    kind = "review"
    slot: str
    seen: str
    terms: list[str]
    verdicts: dict[str, Verdict]
    rejects: bool
    independence: Independence
    findings: list[Finding]
    resolved: list[str]
    notices: list[str]


class Examined(Record):
    kind = "proof"
    examination: Examination


class Answered(Record):
    """Why each doubt is fine, by the doubt's key."""

    kind = "answer"
    answers: dict[str, str]


class Waived(Record):
    kind = "waive"
    code: GapCode
    subjects: list[str]
    why: str


class Closed(Record):
    """`tree` is the final fingerprint, and `receipt` the digest of the receipt's bytes."""

    kind = "close"
    outcome: Outcome
    reason: str
    cause: str
    tree: str
    summary: str
    receipt: str
    is_plan_finished: bool = False  # The task was a milestone, and no other of its plan is open.


class Reopened(Record):
    """`baseline` has moved past the commits that were made while the task was closed."""

    kind = "reopen"
    why: str
    baseline: Tree
    binding: Binding
    notices: list[str] = []


TermsRecord = Reopened | Opened | Amended | Followed | Led | NeighbourOpened | Decided | Waived | Noticed | Closed
WorkerRecord = Assigned | Taken | Collected | Attached | Cancelled
ReviewRecord = ReviewClaimed | ReviewSpoiled | Reviewed | Examined | Answered
TaskRecord = TermsRecord | WorkerRecord | ReviewRecord | CheckRan | ReportWritten
