"""What the tests are known to notice of a change, and the doubts that remain."""

from typing import Literal

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Counts, RunOutcome

DoubtKind = Literal["untested", "never-red", "old-tests-fail", "fewer-tests", "unfinished", "test-aware", "loosened"]
ProofState = Literal["measured", "partial", "not-measured"]


class Doubt(Document):
    """A measurement that hollow work shows, and honest work sometimes shows too."""

    kind: DoubtKind
    path: str
    line: int = 1
    text: str  # What was seen, and what would remove the doubt.
    about: str  # A digest of the code in question, without its position: an answer holds while this stays the same.


class BaselineRun(Document):
    """How one check went on the files as they were before the change. `counts.failing` are the old failures."""

    command: str
    outcome: RunOutcome
    counts: Counts | None = None
    counts_now: Counts | None = None  # Counted in the copy too, where a runner may show more of its tests.
    # For a check that fails now and runs no tests, such as a linter: its lines that the baseline did not print.
    new_complaints: list[str] | None = None


class FixProof(Document):
    """A check that fails on the baseline's source and passes now. `tests` is empty if it names none."""

    command: str
    tests: list[str] = []


class Proof(Document):
    state: ProofState
    why: str = ""  # The reason for any state but `measured`.
    red: list[str] = []  # The tests that pass now and fail on the baseline's source.
    noticed: list[str] = []  # The changed functions in which the tests noticed every undoing and alteration.
    doubts: list[Doubt] = []
    notes: list[str] = []  # What was not tried, and what is worth knowing.
    no_longer_run: list[str] = []  # Tests that ran at the baseline, are still defined, and now run under no name.
    baselines: list[BaselineRun] = []
    fix: FixProof | None = None
    # Whether the baseline's source was tried for a fix. If not, a failing run made before the source changed counts.
    fix_tried: bool = False
