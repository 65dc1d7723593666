"""What an inspection finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

RemarkKind = Literal[
    "assertion-dropped",
    "test-softened",  # It accepts more than it did.
    "test-edited",
    "test-folded",
    "test-replaced",  # Rewritten under a new name.
    "unparsable",
    "script-changed",  # One that a check runs, and that is not interpreted.
    "step-dropped",
    "step-edited",
    "settings-changed",
]


class Remark(NamedTuple):
    """An edit that weakens nothing for certain."""

    kind: RemarkKind
    subject: str  # A path, with `::name` for a test or script in it.
    message: str
    line: int = 1
    code: str = ""  # The test's body, if it is about a test.


@dataclass
class Inspection:
    weakened: list[tuple[str, str]] = field(default_factory=list)  # Subjects, with what became of them.
    remarks: list[Remark] = field(default_factory=list)

    @property
    def flagged(self) -> list[str]:
        return [f"{remark.subject}: {remark.message}" for remark in self.remarks]

    def weaken(self, subject: str, message: str) -> None:
        self.weakened.append((subject, message))

    def remark(self, kind: RemarkKind, subject: str, message: str, line: int = 1, code: str = "") -> None:
        self.remarks.append(Remark(kind, subject, message, line, code))

    def flag(self, path: str, message: str) -> None:
        """Note a file that could not be compared."""
        self.remark("unparsable", path, message)
