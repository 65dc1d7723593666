"""What a brief says."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Milestone:
    id: str
    title: str
    following: str | None  # The id of the next unfinished one.


@dataclass
class Brief:
    goal: str = ""
    criteria: list[tuple[str | None, str]] = field(default_factory=list)
    decisions: list[tuple[str | None, str]] = field(default_factory=list)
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
    headings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    milestone: Milestone | None = None
