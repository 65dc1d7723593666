"""The things that a task's state is made of."""

from typing import Any, Literal

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.order import Order, Source

Result = Literal["pass", "unknown", "fail"]
Independence = Literal["independent", "unknown", "self-reviewed"]


class Sources(Document):
    """Where the terms come from; an amendment reads them again."""

    brief: Source | None = None
    milestone: str = ""
    order: Order | None = None
    order_file: Source | None = None
    flags: dict[str, Any] = {}


class Assignment(Document):
    name: str
    role: Literal["implementer", "explorer", "repairer", "evidence"] = "implementer"
    goal: str = ""
    scope: list[str] = []  # Empty: the task's, whatever that becomes.
    covers: list[str] = []
    after: list[str] = []
    due: int = 0
    agent: str = ""
    state: Literal["ready", "running", "blocked", "collected", "cancelled"] = "ready"
    holder: Actor | None = None
    replaced: list[str] = []
    taken: float = 0
    ended: float = 0
    start: str = ""  # The tree that its diff runs from.
    terms: str = ""
    summary: str = ""
    files: list[str] = []
    attachments: list[str] = []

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

    def is_overdue(self, now: float) -> bool:
        return self.state == "running" and 0 < self.due < now - self.taken


class Claim(Document):
    """A reviewer at work on the changes `seen`, under the terms with these digests."""

    holder: Actor
    seen: str
    terms: list[str]


class Review(Claim):
    slot: str
    verdicts: dict[str, tuple[Result, str]]
    rejects: bool
    independence: Independence


class Finding(Document):
    id: str
    text: str
    minor: bool = False
    slot: str
    by: str
    seen: str
    resolved_by: str = ""

    @property
    def blocks(self) -> bool:
        return not self.minor and not self.resolved_by


class Waiver(Document):
    code: str
    subjects: list[str]
    why: str
