"""What has happened to one branch."""

from typing import Literal

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.order import Source


class Ticket(Document):
    """What a branch was taken under. `inputs` counts the deliveries that each of its needs had made by then."""

    order: Source
    record: int
    terms: str
    asks: list[str]
    scope: list[str]
    inputs: dict[str, int]


class Proof(Document):
    """What a Coding Agents receipt brought. `checks` are those that the plan does not have."""

    file: Source
    ticket: Ticket | None = None
    id: str
    summary: str
    checks: list[Check] = []
    waived: list[str] = []  # The commands that did not pass.


class Delivery(Document):
    record: int
    by: Actor
    files: dict[str, str]  # Path → its entry, as `Facts.entry` gives it.
    changed: list[str]  # What this delivery itself answers for.
    notices: list[str] = []
    proof: Proof | None = None


class Approval(Document):
    name: str
    content: str
    how: str


class Progress(Document):
    state: Literal["open", "running", "blocked", "cancelled", "delivered"] = "open"
    note: str = ""  # Why it is blocked or cancelled.
    planned: int = 0  # The record that last changed its table.
    holder: Actor | None = None
    makers: list[Actor] = []  # Everyone who has held it.
    taken: float = 0
    ticket: Ticket | None = None
    deliveries: list[Delivery] = []
    approval: Approval | None = None
    paused: float = 0
    pause: str = ""
    paused_by: str = ""
