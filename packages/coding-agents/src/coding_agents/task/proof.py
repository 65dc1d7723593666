"""What the tests are known to notice of a change, and the doubts that remain."""

from typing import Literal

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Counts, RunOutcome

DoubtKind = Literal[
    # No test fails when a changed function is undone or altered. If every test passes on the old source, this is one
    # doubt for the whole change. Functions that only moved or got shorter raise none. A renaming or an extraction
    # raises it only where the tests notice no alteration at all.
    "untested",
    # Tests were added and code changed, but no test fails on the old source.
    "never-red",
    # The old tests, helpers, snapshots and settings fail on the new source, so the tests may have been bent to fit the
    # code.
    "old-tests-fail",
    # Fewer tests run than at the baseline, and the runner prints no names that would say which.
    "fewer-tests",
    # The change adds a stub, a handler that hides every error, a mock, a function that only tests call, a test that
    # is skipped, cannot fail, takes any result or reads the source's text, an import that no manifest declares, or a
    # use of a file that git ignores.
    "unfinished",
    # The source asks whether tests are running, imports them, names them or their data, or holds their values. Or
    # it replaces a standard function, exits with status 0, or makes every comparison true.
    "test-aware",
    # A lint, type, coverage or CI setting is weaker, a suppression is new, or a check's failure is hidden. Or a test
    # lost an assertion, accepts more, is retried or was rewritten. Or a file that a check takes its orders from has
    # changed, such as a justfile or `tox.ini`.
    "loosened",
]
ProofState = Literal[
    "measured",  # Every experiment ran. The notes name any function that was left alone.
    "partial",  # The time ran out, or one of several checks cannot run in the copy.
    "not-measured",  # The copy can tell nothing. This is a note, and never a gap or a doubt.
]


class Doubt(Document):
    """A measurement that hollow work shows, and honest work sometimes shows too."""

    kind: DoubtKind
    path: str
    line: int = 1
    text: str  # What was seen, and what would remove the doubt.
    # Digests of the pieces of code in question, joined by spaces. An answer holds while these stay the same.
    about: str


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
    stopped_at: str = ""  # The step at which the time ran out.
    can_go_on: bool = False  # Whether another `check` would get further.
