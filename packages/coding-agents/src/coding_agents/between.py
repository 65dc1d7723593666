"""What passes from one task to the next: decisions made before intake, and work that was left unfinished."""

from typing import Any

from control_plane_schema.contract import Item
from control_plane_schema.journal import Record, State

BETWEEN = "_between"


class Between(State):
    decisions: list[Item] = []
    leftovers: dict[str, str] = {}  # Path → its entry before the unfinished task touched it.

    def on_decide(self, record: Record, id: str, text: str) -> None:
        self.decisions.append(Item(id=id, text=text))

    def on_leave(self, record: Record, files: dict[str, str]) -> None:
        self.leftovers = files | self.leftovers

    def on_pass(self, record: Record, task: str, still_left: dict[str, Any]) -> None:
        self.decisions, self.leftovers, self.notices = [], still_left, []
