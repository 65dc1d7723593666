"""What has happened to one branch."""

from typing import Literal

from agentic_runner.job.records import (
    Approved,
    BranchRecord,
    Delivered,
    Rechecked,
    Rejected,
    ReviewPassed,
    ReviewTaken,
    Stopped,
    Taken,
    TaskReceipt,
    Ticket,
)
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.receipt import StatedDoubt
from control_plane_schema.documents.records import Stamp

State = Literal["open", "running", "blocked", "cancelled", "delivered", "rejected"]


class Delivery(Delivered):
    """A delivery with its record's number in the journal, and its time."""

    record: int
    at: float


class Reviewing(Document):
    """A review that was taken, and has no verdict yet."""

    reviewer: Actor
    taken: ReviewTaken


class Pause(Document):
    since: float
    why: str
    by: str


class Progress(Document):
    state: State = "open"
    note: str = ""  # Why it is blocked, cancelled or rejected.
    planned: int = 0  # The record that last changed its table.
    holder: Actor | None = None
    makers: list[Actor] = []  # Everyone who has held it.
    taken: float = 0
    ticket: Ticket | None = None
    deliveries: list[Delivery] = []
    reviewing: Reviewing | None = None
    review: ReviewPassed | None = None
    reviewed_delivery: int = 0  # How many deliveries it had made by then.
    approved_delivery: int = 0
    rejected_delivery: int = 0
    rejections: list[Rejected] = []
    approval: Approved | None = None
    pause: Pause | None = None

    @property
    def task(self) -> TaskReceipt | None:
        """The coding task that answered for its latest delivery."""
        if not self.deliveries:
            return None
        return self.deliveries[-1].task

    @property
    def delivered_files(self) -> dict[str, str]:
        """The files of its latest delivery, each with its entry then."""
        if not self.deliveries:
            return {}
        return self.deliveries[-1].files

    @property
    def doubts(self) -> list[StatedDoubt]:
        """The doubts of all its coding tasks, since a later one answers only for what changed since."""
        tasks = {delivery.task.id: delivery.task for delivery in self.deliveries if delivery.task}
        doubts = []
        for task in tasks.values():
            doubts += task.doubts
        return doubts

    @property
    def is_handed_in(self) -> bool:
        """Whether it was delivered after it was last taken."""
        return bool(self.ticket and self.deliveries and self.deliveries[-1].record > self.ticket.record)

    @property
    def is_sent_back(self) -> bool:
        """Whether its latest delivery stands rejected, with no owner at work on it."""
        return self.rejected_delivery == len(self.deliveries) > 0 and self.state in ("rejected", "blocked")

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
            case Rechecked():
                self.deliveries[-1].unchecked = False
            case Stopped():
                self.state, self.note, self.reviewing = record.state, record.note, None
            case ReviewTaken():
                self.reviewing = Reviewing(reviewer=stamp.by, taken=record)
            case ReviewPassed():
                self.review, self.reviewing = record, None
                self.reviewed_delivery = len(self.deliveries)
            case Approved():
                self.state, self.note, self.approval = "delivered", "", record
                self.approved_delivery, self.rejected_delivery = len(self.deliveries), 0
            case Rejected():
                self._reject(record)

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
        self.reviewing = None
        self.holder, self.ticket = stamp.by, ticket
        if stamp.by not in self.makers:
            self.makers.append(stamp.by)

    def _deliver(self, record: Delivered, stamp: Stamp) -> None:
        self.state, self.note = "delivered", ""
        self.reviewing = None
        self.deliveries.append(Delivery.model_construct(**dict(record), record=stamp.number, at=stamp.at))
        if record.touched_up_by and self.review:  # The approver has the last word; nobody reviews it.
            self.review.content, self.reviewed_delivery = record.content, len(self.deliveries)

    def _reject(self, record: Rejected) -> None:
        self.state, self.note = "rejected", record.why
        self.reviewing, self.approval = None, None
        self.rejections.append(record)
        self.rejected_delivery = len(self.deliveries)
