"""All that the judge and the guide know besides the task's state. Gathering it is `Work`'s job."""

from collections.abc import Callable
from dataclasses import dataclass, field

from coding_agents.task.parts import Result, Review
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.tree import Changes

_WORST_LAST: list[Result] = ["pass", "unknown", "fail"]


@dataclass(frozen=True)
class Facts:
    command: Callable[[str], str]  # Spells a command for this task.
    now: float = 0
    changes: Changes = field(default_factory=dict)
    head_moved: bool = False
    brief_changed: bool = False
    runs: dict[str, Run] = field(default_factory=dict)  # By check id: the run that counts for this tree.
    proof: Run | None = None  # A failing run on another tree.
    weakened: list[tuple[str, str]] = field(default_factory=list)
    flagged: list[str] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)  # Those that hold for these changes and terms.
    reviewing: list[str] = field(default_factory=list)  # The claims that do.

    def verdicts(self) -> dict[str, tuple[Result, str, Review]]:
        """Within a review's slot the latest word counts; across slots, the worst."""
        latest = {(each.slot, id): (*verdict, each) for each in self.reviews for id, verdict in each.verdicts.items()}
        ranked = sorted(latest.items(), key=lambda pair: _WORST_LAST.index(pair[1][0]))
        return {id: verdict for (_, id), verdict in ranked}
