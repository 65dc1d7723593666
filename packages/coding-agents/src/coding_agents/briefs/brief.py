"""What a brief says, and what became of each of its lines."""

from dataclasses import dataclass, field

from coding_agents.task.outline import Part

# Why a command that could serve as a check was passed over.
MENTIONED = "only mentioned"
HEDGED = "manual or conditional"


@dataclass
class Brief:
    goal: str = ""
    criteria: list[tuple[str, str]] = field(default_factory=list)  # Each after its author's id, if it has one.
    decisions: list[tuple[str, str]] = field(default_factory=list)
    requirements: list[str] = field(default_factory=list)
    non_goals: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    permissions: list[str] = field(default_factory=list)
    stop_conditions: list[str] = field(default_factory=list)
    commit_policy: str = ""
    commits: bool = False
    scope: list[str] = field(default_factory=list)
    forbid: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)  # Each command that is no check, with the reason.
    specs: list[str] = field(default_factory=list)  # As typed: from the root, or from the brief's folder.
    outline: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    hints: dict[str, str] = field(default_factory=dict)  # Each by the flag that settles it.
    milestone: str = ""  # The id of the one that was read.

    @property
    def offered_checks(self) -> list[str]:
        return [command for command, why in self.passed_over.items() if why in (MENTIONED, HEDGED)]
