"""One worker's bounded part of a task."""

from typing import Literal

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import NO_TEXTS, Document

WorkerRole = Literal["implementer", "explorer", "repairer", "evidence"]
AssignmentState = Literal["ready", "running", "blocked", "collected", "cancelled"]

# The names that can be taken with no `assign`.
BUILT_IN: dict[str, WorkerRole] = {"repair": "repairer", "evidence": "evidence"}


class Assignment(Document):
    name: str
    role: WorkerRole = "implementer"
    goal: str = ""
    scope: list[str] = NO_TEXTS  # Empty: the task's, whatever that becomes.
    covers: list[str] = NO_TEXTS
    after: list[str] = NO_TEXTS
    due: int = 0
    agent: str = ""
    state: AssignmentState = "ready"
    holder: Actor | None = None
    replaced: list[str] = NO_TEXTS
    taken: float = 0
    ended: float = 0
    start: str = ""  # The tree that its diff runs from.
    terms: str = ""  # The digest of what bound it when it was taken.
    summary: str = ""
    files: list[str] = NO_TEXTS
    attachments: list[str] = NO_TEXTS

    @property
    def writes(self) -> bool:
        return self.role in ("implementer", "repairer")

    @property
    def is_open(self) -> bool:
        return self.state not in ("collected", "cancelled")

    @property
    def attempt(self) -> str:
        """What a waiver names, since `repair` can be taken again."""
        return f"{self.name}@{self.start[:6]}"

    def is_held_by(self, actor: Actor) -> bool:
        return self.holder is not None and self.holder.id == actor.id

    def is_overdue(self, now: float) -> bool:
        return self.state == "running" and 0 < self.due < now - self.taken
