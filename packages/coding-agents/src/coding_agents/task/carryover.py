"""What passes from one task to the next: decisions made before intake, and work that was left unfinished."""

from typing import ClassVar, NamedTuple, get_args

from coding_agents.task.records import Decided
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.records import Noticed, Record, Stamp
from control_plane_schema.documents.scope import Scope

JOURNAL = "_between"


class LeftUnfinished(Record):
    """A task closed as not done. `files` maps each path that it changed to its entry before."""

    kind = "leave"
    files: dict[str, str]
    scope: list[str]
    decided: list[str]


class PassedOn(Record):
    """A new task took over all that concerns its scope."""

    kind = "pass"
    task: str
    scope: list[str]
    still_left: dict[str, str]


CarryoverRecord = Decided | LeftUnfinished | PassedOn | Noticed


class Unfinished(NamedTuple):
    scope: list[str]
    decided: list[str]


class Carryover(Document):
    RECORDS: ClassVar[tuple[type[Record], ...]] = get_args(CarryoverRecord)

    decisions: list[Item] = []
    unfinished: list[Unfinished] = []
    leftovers: dict[str, str] = {}  # Path → its entry before the unfinished task touched it.
    notices: list[str] = []

    def apply(self, record: CarryoverRecord, stamp: Stamp) -> None:
        match record:
            case Decided():
                self.decisions.append(Item(id=record.id, text=record.text))
            case LeftUnfinished():
                if record.decided:
                    self.unfinished.append(Unfinished(record.scope, record.decided))
                self.leftovers = record.files | self.leftovers
            case PassedOn():
                taken = Scope(record.scope)
                self.unfinished = [task for task in self.unfinished if not taken.overlap(task.scope)]
                self.decisions, self.leftovers, self.notices = [], record.still_left, []
            case Noticed():
                self.notices.append(record.text)

    def summary(self) -> None:
        """The hooks need not know of it."""

    def decided_about(self, scope: list[str]) -> list[str]:
        """What the user confirmed for an unfinished task on the same files, which still holds for the next one."""
        texts = []
        for task in self.unfinished:
            if Scope(scope).overlap(task.scope):
                texts += task.decided
        return list(dict.fromkeys(texts))
