"""What a job's receipt states, with what was measured kept apart from what was attested."""

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.receipt import Evidence, Independence, StatedDoubt
from control_plane_schema.documents.tree import Changes


class StatedReview(Document):
    """A reviewer's verdict that the criteria hold for the branch's files as they are."""

    by: str
    independence: Independence
    note: str


class Rejection(Document):
    by: str
    why: str


class BranchEvidence(Document):
    """`standing` and `files` were measured, and `summary` is the owner's own word.

    `task` is a coding task's summary, and `receipt` its file. `touched_up` are the files that its approver edited.
    """

    name: str
    owner: str
    why: str
    goal: str
    needs: list[str]
    standing: str
    reason: str
    by: str
    files: list[str]
    task: str = ""
    receipt: Source | None = None
    summary: str = ""
    doubts: list[StatedDoubt] = []
    checks: list[str] = []
    criteria: list[str] = []
    review: StatedReview | None = None
    rejections: list[Rejection] = []
    touched_up: list[str] = []


class Attestation(Document):
    """An approver's word, which nothing measures. `how` says who typed it."""

    branch: str
    approver: str
    given: bool
    how: str
    note: str = ""


class Waiting(Document):
    """What an open job asks of a person: the files to look at, and the commands with which they answer."""

    branch: str
    what: str
    files: list[str] = []
    diff: str = ""
    commands: list[str]


class JobEvidence(Evidence):
    """`notes` are worth knowing, and tell of no risk."""

    epoch: int  # The version of the plan: 1, and one more for each amendment.
    reason: str = ""
    branches: list[BranchEvidence]
    approvals: list[Attestation]
    ignored: list[str]  # Those of `files` that a clone will not have.
    notes: list[str] = []
    waiting: list[Waiting] = []

    @property
    def pinned(self) -> Changes:
        ignored = set(self.ignored)
        return {path: change for path, change in self.files.items() if path not in ignored}
