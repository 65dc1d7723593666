"""What passes from one task to the next: decisions made before intake, and work that was left unfinished."""

from typing import Any

from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.scope import Scope
from control_plane_schema.journal import Record, State

BETWEEN = "_between"


class Between(State):
    decisions: list[Item] = []
    unfinished: list[tuple[list[str], list[str]]] = []  # The scope of each such task, and what was decided for it.
    leftovers: dict[str, str] = {}  # Path → its entry before the unfinished task touched it.

    def decided_about(self, scope: list[str]) -> list[str]:
        """What the user confirmed for an unfinished task still holds for the next one on the same files."""
        return [text for theirs, decided in self.unfinished if Scope(scope).overlap(theirs) for text in decided]

    def on_decide(self, record: Record, id: str, text: str) -> None:
        self.decisions.append(Item(id=id, text=text))

    def on_leave(self, record: Record, files: dict[str, str], scope: list[str], decided: list[str]) -> None:
        self.unfinished += [(scope, decided)] if decided else []
        self.leftovers = files | self.leftovers

    def on_pass(self, record: Record, task: str, scope: list[str], still_left: dict[str, Any]) -> None:
        self.unfinished = [(theirs, decided) for theirs, decided in self.unfinished if not Scope(scope).overlap(theirs)]
        self.decisions, self.leftovers, self.notices = [], still_left, []
