"""What was agreed, and the result of running one of its checks."""

from typing import Annotated, Literal

from pydantic import Field

from control_plane_schema.documents.base import NO_TEXTS, Document

# Fixed (seconds): The time-out of a check, unless you set another.
DEFAULT_TIMEOUT = 1800
# Where a check writes JUnit XML. It is stored only if there is any, so that digests of earlier checks hold.
JUnitPaths = Annotated[list[str], Field(exclude_if=lambda paths: not paths)]


class Item(Document):
    id: str
    text: str


class Check(Document):
    """With `paths`, a result holds until one of them changes. Neighbours that are `parallel` run side by side."""

    id: str
    command: str
    paths: list[str] = []
    parallel: bool = False
    junit: JUnitPaths = []


class Contract(Document):
    goal: str = ""
    scope: list[str] = []
    forbid: list[str] = []
    criteria: list[Item] = []
    decisions: list[Item] = []
    constraints: list[str] = []
    checks: list[Check] = []
    timeout: int = DEFAULT_TIMEOUT
    commits: bool = False


class Counts(Document):
    """`complete` says that the tests named in `failing` explain the whole failure."""

    passed: int = 0
    failed: int = 0
    skipped: int = 0
    deselected: int = 0
    failing: list[str] = NO_TEXTS
    complete: bool = True

    @property
    def executed(self) -> int:
        return self.passed + self.failed

    def __str__(self) -> str:
        tally = {"failed": self.failed, "passed": self.passed, "skipped": self.skipped, "deselected": self.deselected}
        return ", ".join(f"{number} {word}" for word, number in tally.items() if number) or "0 tests"


RunOutcome = Literal["passed", "failed", "no-tests", "timed-out", "missing", "sandbox"]


class Run(Document):
    """One run of a check, on the tree with that fingerprint. `counts` is null where they could not be read.

    `waived` says that a job accepts this failure on this tree. `cause` tells people why, what the sandbox denied,
    or why no test is known to have run. `junit` are the check's paths from which the counts were read.
    """

    command: str
    tree: str
    outcome: RunOutcome
    exit: int
    seconds: float
    ended: float
    log: str
    counts: Counts | None = None
    cause: str = ""
    waived: bool = False
    junit: JUnitPaths = NO_TEXTS
    unseen: str = ""  # As the tree had it.
    cannot_fail: bool = False  # The command exits 0 whatever the files hold.

    def describe(self) -> str:
        if self.outcome == "passed" and self.cannot_fail:
            return f"{self.counts or 'ran'}, but cannot fail"
        words = {
            "passed": str(self.counts or "passed"),
            "failed": str(self.counts) if self.counts and self.counts.failed else f"failed, exit {self.exit}",
            "no-tests": self.cause or f"executed no test ({self.counts})",
            "timed-out": f"timed out after {self.seconds:.0f} s",
            "missing": "a program is not installed",
            "sandbox": f"failed in the sandbox: {self.cause}",
        }
        return words[self.outcome]
