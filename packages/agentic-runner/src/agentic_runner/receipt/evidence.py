"""What a job's receipt states, with what was measured kept apart from what was attested."""

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.receipt import Evidence


class BranchEvidence(Document):
    """`standing` and `files` were measured. `task` is a coding task's summary, and `receipt` its file."""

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


class Attestation(Document):
    """An approver's word, which nothing measures. `how` says who typed it."""

    branch: str
    approver: str
    given: bool
    how: str


class JobEvidence(Evidence):
    epoch: int
    reason: str = ""
    branches: list[BranchEvidence]
    approvals: list[Attestation]
    ignored: list[str]  # Those of `files` that a clone will not have.
