"""What an inspection finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

RemarkKind = Literal[
    "assertion-dropped",
    "test-softened",  # It accepts more than it did.
    "test-folded",
    "test-replaced",  # Rewritten under a new name.
    "new-tests-left-out",
    "unparsable",
    "script-changed",  # One that a check runs, and that is not interpreted.
    "step-dropped",
]


class Remark(NamedTuple):
    """An edit that may weaken the tests, and may not."""

    kind: RemarkKind
    subject: str  # A path, with `::name` for a test or script in it.
    message: str
    line: int = 1
    code: str = ""  # The test's body, if it is about a test.


@dataclass
class Inspection:
    weakened: list[tuple[str, str]] = field(default_factory=list)  # Subjects, with what became of them.
    remarks: list[Remark] = field(default_factory=list)

    def weaken(self, subject: str, message: str) -> None:
        self.weakened.append((subject, message))

    def remark(self, kind: RemarkKind, subject: str, message: str, line: int = 1, code: str = "") -> None:
        self.remarks.append(Remark(kind, subject, message, line, code))
