"""What has happened to one branch."""

from typing import Literal

from agentic_runner.job.records import Approved, BranchRecord, Delivered, Stopped, Taken, TaskReceipt, Ticket
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.records import Stamp

State = Literal["open", "running", "blocked", "cancelled", "delivered"]


class Delivery(Document):
    """A `Delivered` record, with its number in the journal."""

    record: int
    files: dict[str, str]
    changed: list[str]
    notices: list[str] = []
    task: TaskReceipt | None = None


class Pause(Document):
    since: float
    why: str
    by: str


class Progress(Document):
    state: State = "open"
    note: str = ""  # Why it is blocked or cancelled.
    planned: int = 0  # The record that last changed its table.
    holder: Actor | None = None
    makers: list[Actor] = []  # Everyone who has held it.
    taken: float = 0
    ticket: Ticket | None = None
    deliveries: list[Delivery] = []
    approval: Approved | None = None
    pause: Pause | None = None

    @property
    def task(self) -> TaskReceipt | None:
        """The coding task that answered for its latest delivery."""
        return self.deliveries[-1].task if self.deliveries else None

    def is_held_by(self, actor: Actor) -> bool:
        return self.holder is not None and self.holder.id == actor.id

    def was_made_by(self, actor: Actor) -> bool:
        return any(maker.id == actor.id for maker in self.makers)

    def apply(self, record: BranchRecord, stamp: Stamp) -> None:
        match record:
            case Taken():
                self._take(record.ticket, stamp)
            case Delivered():
                self._deliver(record, stamp)
            case Stopped():
                self.state, self.note = record.state, record.note
            case Approved():
                self.approval = record

    def reopen(self) -> None:
        self.state, self.note, self.ticket = "open", "", None

    def resume(self, at: float) -> None:
        if self.pause:
            self.taken += at - self.pause.since  # A pause is not the owner's delay.
        self.pause = None

    def _take(self, ticket: Ticket, stamp: Stamp) -> None:
        if self.state != "running" or not self.is_held_by(stamp.by):
            self.taken = stamp.at
        self.state, self.note = "running", ""
        self.holder, self.ticket = stamp.by, ticket
        if stamp.by not in self.makers:
            self.makers.append(stamp.by)

    def _deliver(self, record: Delivered, stamp: Stamp) -> None:
        self.state, self.note = "delivered", ""
        delivery = Delivery(
            record=stamp.number, files=record.files, changed=record.changed, notices=record.notices, task=record.task
        )
        self.deliveries.append(delivery)
