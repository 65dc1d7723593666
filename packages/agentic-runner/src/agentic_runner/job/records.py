"""What a job's journal holds: one model for each kind of record. `name` is a branch's, unless it says otherwise."""

from typing import Any, Literal

from pydantic import field_serializer, model_validator

from agentic_runner.job.format_1 import upgrade_approval, upgrade_delivery
from agentic_runner.plan.form import Plan
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.receipt import Independence, Outcome, StatedDoubt
from control_plane_schema.documents.records import CheckRan, Noticed, Record, ReportWritten
from control_plane_schema.documents.tree import Mark, Tree


class FrozenBrief(Document):
    """The digests of a brief's bytes, and of its wording, which a ticked box or another line end does not move."""

    digest: str
    wording: str


class Ticket(Document):
    """What a branch was taken under. Entries are as `entry_in` gives them.

    `inputs` counts the deliveries that each of its needs had made by then, and `mended` holds those of their files that
    a later branch had rewritten. `read` holds its own inputs and items, where they differed from the job's base.
    In a batch, `outdated` holds the outputs whose item had changed, and `all_due` says that all must be looked at.
    """

    order: Source
    record: int
    terms: str
    asks: list[str]
    scope: list[str]
    inputs: dict[str, int]
    mended: dict[str, str] = {}
    read: dict[str, str] = {}
    outdated: dict[str, str] = {}
    all_due: bool = False


class TaskReceipt(Document):
    """What a Coding Agents receipt brought. `checks` are those that the plan does not have."""

    file: Source
    ticket: Ticket | None = None
    id: str
    summary: str
    checks: list[Check] = []
    waived: list[str] = []  # The commands that did not pass.
    doubts: list[StatedDoubt] = []


class Planned(Record):
    """What the first plan and every amendment have in common. `marks` are of forbidden files that git ignores."""

    plan: Plan
    file: Source
    briefs: dict[str, FrozenBrief]
    baseline: Tree
    marks: dict[str, Mark] = {}
    notices: list[str]

    @field_serializer("plan")
    def _without_defaults(self, plan: Plan) -> dict[str, Any]:
        return plan.model_dump(exclude_defaults=True)


class Opened(Planned):
    """`leftovers` are what an unfinished job changed outside this one's scopes: path → its entry before."""

    kind = "open"
    leftovers: dict[str, str]


class Amended(Planned):
    """With `forgets`, only this plan's outputs and inputs are watched from now on. Format 1 kept all earlier ones."""

    kind = "amend"
    why: str
    theirs: list[str]
    reopened: list[str]
    notes: list[str] = []
    forgets: bool = False


class BriefRefrozen(Record):
    """A brief was edited before any work rested on it."""

    kind = "brief"
    path: str
    frozen: FrozenBrief


class Taken(Record):
    kind = "take"
    name: str
    ticket: Ticket


class Delivered(Record):
    """`files` maps each path to its entry, as `entry_in` gives it. This delivery itself answers for `changed`.

    `content` is what a verdict on it would be tied to. `diff` is the file that shows what changed since a rejection.
    `heads` is where a branch that may commit left HEAD. An approver's own edit is a delivery too, `touched_up_by` them;
    it is `unchecked` if that left the branch's checks without a pass.
    """

    kind = "deliver"
    name: str
    files: dict[str, str]
    changed: list[str]
    notices: list[str] = []
    by_products: dict[str, str] = {}
    task: TaskReceipt | None = None
    content: str = ""
    summary: str = ""
    diff: str = ""
    heads: dict[str, str] = {}
    touched_up_by: str = ""
    unchecked: bool = False

    _upgrade = model_validator(mode="before")(upgrade_delivery)


class Rechecked(Record):
    """The branch's checks passed on its touched-up files."""

    kind = "recheck"
    name: str


class Stopped(Record):
    kind = "stop"
    name: str
    state: Literal["blocked", "cancelled"]
    note: str


class Approved(Record):
    """`name` is the approver's. `relayed` says that an agent typed it, and `by_maker` that this agent did the work."""

    kind = "approve"
    branch: str
    name: str
    content: str
    relayed: bool
    by_maker: bool
    note: str = ""

    _upgrade = model_validator(mode="before")(upgrade_approval)


class ReviewTaken(Record):
    """A verdict counts only for the `content` and the `criteria` that the reviewer was given."""

    kind = "take-review"
    name: str
    content: str
    criteria: list[str]


class ReviewPassed(Record):
    kind = "review"
    name: str
    content: str
    criteria: list[str]
    by: str
    independence: Independence
    note: str = ""


class Rejected(Record):
    """`submission` is the digest of what was rejected, and `kept` the folder that holds a copy of its files."""

    kind = "reject"
    name: str
    by: str
    is_review: bool
    why: str
    submission: str
    kept: str


class Checkpointed(Record):
    kind = "checkpoint"
    why: str
    tree: str
    standings: dict[str, str]
    paused: list[str]


class Resumed(Record):
    kind = "resume"
    names: list[str]


class Closed(Record):
    """`receipt` is the digest of its bytes."""

    kind = "close"
    outcome: Outcome
    reason: str
    tree: str
    summary: str
    leftovers: dict[str, str]
    receipt: str


Verdict = Approved | ReviewPassed | Rejected
BranchRecord = Taken | Delivered | Rechecked | Stopped | ReviewTaken | Verdict
JobRecord = Opened | Amended | BriefRefrozen | Checkpointed | Resumed | Closed
AnyRecord = JobRecord | BranchRecord | Noticed | CheckRan | ReportWritten
