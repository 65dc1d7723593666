"""All that the rules know besides a task's state. `measure` gathers it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from coding_agents.task.doubts import NumberedDoubt
from coding_agents.task.ownership import Ownership
from coding_agents.task.proof import Proof
from coding_agents.task.review import Review, VerdictResult
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.hidden import Snapshot
from control_plane_schema.documents.tree import Changes

EVERYTHING = "."  # Stands for the paths that moved, where that can no longer be told.
_SEVERITY: dict[VerdictResult, int] = {"pass": 0, "unknown": 1, "fail": 2}


class Judgement(NamedTuple):
    result: VerdictResult
    why: str
    review: Review


@dataclass(frozen=True)
class Changeset:
    """The work tree now, and the task's part of what differs from its baseline."""

    tree: Snapshot
    ownership: Ownership
    changes: Changes


@dataclass(frozen=True)
class Facts(Changeset):
    now: float = 0
    head_moved: bool = False
    brief_changed: bool = False
    runs: dict[str, Run] = field(default_factory=dict)  # By check id: the run that counts for this tree.
    proof: Proof | None = None  # What `check` found out about these changes, after those runs.
    proof_was_cut_short: bool = False  # By a check that did not pass.
    doubts: list[NumberedDoubt] = field(default_factory=list)
    failing_run: Run | None = None  # For a fix that the copy could not try: a run that failed before it was made.
    weakened: list[tuple[str, str]] = field(default_factory=list)  # Each test or cause, and what became of it.
    moved: dict[str, list[str]] = field(default_factory=dict)  # By the changes that a recent reviewer saw.
    reviews: list[Review] = field(default_factory=list)  # Those that hold for these changes and terms.
    reviewing: list[str] = field(default_factory=list)  # The slots whose claim still holds.

    def moved_since(self, seen: str) -> list[str]:
        """The paths in which the task's changes differ from those that a reviewer saw."""
        return self.moved.get(seen, [EVERYTHING])

    def judgements(self) -> dict[str, Judgement]:
        """By item. Within a review's slot the latest word counts; across slots, the worst."""
        latest = {}
        for review in self.reviews:
            for id, verdict in review.verdicts.items():
                latest[review.slot, id] = Judgement(verdict.result, verdict.why, review)
        worst: dict[str, Judgement] = {}
        for (_, id), judgement in latest.items():
            if id not in worst or _SEVERITY[judgement.result] >= _SEVERITY[worst[id].result]:
                worst[id] = judgement
        return worst
