"""Where a task's terms come from. An amendment reads them again."""

from typing import NamedTuple

from pydantic import field_validator

from coding_agents.task.project import Project
from coding_agents.task.terms import Kind
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.order import Order, Source


class CheckChange(NamedTuple):
    """Two commands, either of which may be "". With both, the added one takes the other's place."""

    dropped: str
    added: str


class Flags(Document):
    """What was typed at `intake` and `amend`, by the flag's name. None where a flag was never given."""

    goal: str | None = None
    criterion: list[str] | None = None
    scope: list[str] | None = None
    scope_add: list[str] = []
    forbid: list[str] | None = None
    check: list[str] | None = None
    timeout: int | None = None
    kind: Kind | None = None
    solo: bool | None = None
    commits: bool | None = None
    concern: list[str] | None = None
    rounds: int | None = None
    proof: bool | None = None
    criteria_from: list[str] | None = None
    set_aside: list[str] | None = None
    depends: list[str] | None = None
    parallel: list[str] | None = None
    junit: list[str] | None = None
    drop: list[str] = []
    check_changes: list[CheckChange] = []

    @field_validator("criteria_from", mode="before")
    @classmethod
    def _as_list(cls, stored: object) -> object:
        """Earlier journals hold one heading."""
        return [stored] if isinstance(stored, str) else stored

    def amended_by(self, later: "Flags") -> "Flags":
        """A flag stays until it is given again. Those that add or drop add up."""
        amended = self.model_copy(update=later.model_dump(exclude_none=True))
        if later.scope is None:
            amended.scope_add = self.scope_add + later.scope_add
        amended.check_changes = later.check_changes
        if later.check is None:
            amended.check_changes = self.check_changes + later.check_changes
        amended.drop = self.drop + later.drop
        return amended


class Sources(Document):
    brief: Source | None = None
    milestone: str = ""
    order: Order | None = None
    order_file: Source | None = None
    project: Project | None = None  # As it was at intake.
    earlier_reports: list[str] = []  # From the workers of the milestone before.
    flags: Flags = Flags.model_construct()


def id_list(values: list[str] | None) -> list[str]:
    """Lists of ids take commas or a repeated flag."""
    words = " ".join(values or ()).replace(",", " ").split()
    return list(dict.fromkeys(words))
