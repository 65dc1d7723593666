"""What a job's journal holds: one model for each kind of record. `name` is a branch's, unless it says otherwise."""

from typing import Any, Literal

from pydantic import field_serializer, model_validator

from agentic_runner.job.format_1 import upgrade_approval, upgrade_delivery
from agentic_runner.plan.form import Plan
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.receipt import Outcome
from control_plane_schema.documents.records import CheckRan, Noticed, Record, ReportWritten
from control_plane_schema.documents.tree import Tree


class FrozenBrief(Document):
    """The digests of a brief's bytes, and of its wording, which a ticked box or another line end does not move."""

    digest: str
    wording: str


class Ticket(Document):
    """What a branch was taken under. `inputs` counts the deliveries that each of its needs had made by then."""

    order: Source
    record: int
    terms: str
    asks: list[str]
    scope: list[str]
    inputs: dict[str, int]


class TaskReceipt(Document):
    """What a Coding Agents receipt brought. `checks` are those that the plan does not have."""

    file: Source
    ticket: Ticket | None = None
    id: str
    summary: str
    checks: list[Check] = []
    waived: list[str] = []  # The commands that did not pass.


class Planned(Record):
    """What the first plan and every amendment have in common."""

    plan: Plan
    file: Source
    briefs: dict[str, FrozenBrief]
    baseline: Tree
    notices: list[str]

    @field_serializer("plan")
    def _without_defaults(self, plan: Plan) -> dict[str, Any]:
        return plan.model_dump(exclude_defaults=True)


class Opened(Planned):
    """`leftovers` are what an unfinished job changed outside this one's scopes: path → its entry before."""

    kind = "open"
    leftovers: dict[str, str]


class Amended(Planned):
    kind = "amend"
    why: str
    theirs: list[str]
    reopened: list[str]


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
    """`files` maps each path to its entry, as `entry_in` gives it. This delivery itself answers for `changed`."""

    kind = "deliver"
    name: str
    files: dict[str, str]
    changed: list[str]
    notices: list[str] = []
    by_products: dict[str, str] = {}
    task: TaskReceipt | None = None

    _upgrade = model_validator(mode="before")(upgrade_delivery)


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

    _upgrade = model_validator(mode="before")(upgrade_approval)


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


BranchRecord = Taken | Delivered | Stopped | Approved
JobRecord = Opened | Amended | BriefRefrozen | Checkpointed | Resumed | Closed
AnyRecord = JobRecord | BranchRecord | Noticed | CheckRan | ReportWritten
