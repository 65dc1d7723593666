"""What an inspection reads, and what it finds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

Read = Callable[[str], str | None]
Changes = Mapping[str, tuple[str | None, str | None]]


@dataclass
class Inspection:
    weakened: list[tuple[str, str]] = field(default_factory=list)
    flagged: list[str] = field(default_factory=list)

    def weaken(self, subject: str, message: str) -> None:
        self.weakened.append((subject, message))

    def flag(self, subject: str, message: str) -> None:
        self.flagged.append(f"{subject}: {message}")
