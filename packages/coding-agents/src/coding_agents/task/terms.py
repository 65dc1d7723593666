"""The contract of a coding task."""

from typing import Literal

from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.contract import Contract, Item
from control_plane_schema.documents.scope import Scope

Kind = Literal["change", "fix", "audit"]
REQUIREMENTS = "REQ"
GENERAL_REVIEW = "review"


class Terms(Contract):
    kind: Kind = "change"
    requirements: list[str] = []
    non_goals: list[str] = []
    questions: list[str] = []
    permissions: list[str] = []
    stop_conditions: list[str] = []
    commit_policy: str = ""
    solo: bool = False
    concerns: list[str] = []
    rounds: int = 3

    def writable(self) -> Scope:
        return Scope([] if self.kind == "audit" else self.scope, self.forbid)

    def requirement_lines(self) -> list[str]:
        return self.constraints + self.requirements + [f"Non-goal: {text}" for text in self.non_goals]

    def judged_items(self) -> list[Item]:
        """Everything that needs a verdict."""
        together = "; ".join(self.requirement_lines())
        return self.criteria + self.decisions + ([Item(id=REQUIREMENTS, text=together)] if together else [])

    def judged_digests(self) -> list[str]:
        """A verdict holds while none of these is new."""
        texts = [self.goal, *(f"{i.id} {i.text}" for i in self.criteria + self.decisions), *self.requirement_lines()]
        return [digest_of(text)[:8] for text in texts]

    def is_goal_only(self) -> bool:
        return [item.text for item in self.judged_items()] == [self.goal]

    def required_reviews(self) -> list[str]:
        if self.concerns:
            return [f"{GENERAL_REVIEW}-{concern}" for concern in self.concerns]
        return [] if self.solo and self.is_goal_only() else [GENERAL_REVIEW]
