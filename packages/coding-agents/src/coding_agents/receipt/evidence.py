"""What a task's receipt states, with what was measured kept apart from what was judged."""

from typing import Any, Literal

from pydantic import Field

from coding_agents.task.assignment import AssignmentState, WorkerRole
from coding_agents.task.extent import Extent
from coding_agents.task.proof import Proof
from coding_agents.task.review import VerdictResult
from coding_agents.task.rules.checks import waivable_failures
from coding_agents.task.terms import Terms
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.receipt import Evidence, Independence
from control_plane_schema.documents.tree import Changes


class StatedVerdict(Document):
    """The item's text stands once in a receipt, in the contract."""

    id: str
    text: str = Field(default="", exclude=True)
    result: VerdictResult | Literal["unjudged"]
    why: str = ""
    by: str = ""
    independence: Independence | None = None


class StatedFinding(Document):
    id: str
    text: str
    concern: str
    minor: bool
    by: str
    resolved_by: str

    @property
    def blocks(self) -> bool:
        return not self.minor and not self.resolved_by


class StatedAssignment(Document):
    """`files` were measured; `summary` is the worker's own word."""

    name: str
    role: WorkerRole
    goal: str
    state: AssignmentState
    by: str
    summary: str
    files: list[str]
    attachments: list[str]


class TaskEvidence(Evidence):
    """`review` is `independence` in words. `rejections` are all the verdicts ever given against the work.

    `outline` lets a clone that lacks the commit `base` tell what else differs.
    """

    contract: Terms
    epoch: int  # The version of the contract: 1, and one more for each amendment or reopening.
    reason: str = ""
    review: str
    verdicts: list[StatedVerdict]
    rejections: list[StatedVerdict] = []
    findings: list[StatedFinding]
    repairs: list[str]
    assignments: list[StatedAssignment]
    cause: str = ""
    proof: Proof | None = None  # Without its doubts, which stand beside their answers.
    failing_run: Run | None = None
    waived_tests: list[str]
    reviewed: Changes = {}  # The diff that an audit with `--base` was given.
    outline: dict[str, str] = {}
    warnings: list[str] | None = None  # Waivers, net loosening and what is unproved. None: any notice may be one.
    extent: Extent | None = None
    reopenings: list[str] = []  # The reason for each.

    @property
    def pinned(self) -> Changes:
        return self.reviewed | self.files

    @property
    def has_open_finding(self) -> bool:
        return any(finding.blocks for finding in self.findings)

    def accepts_failures(self, run: Run) -> bool:
        """Whether the run failed only in tests whose failure the user has waived."""
        failing = waivable_failures(run)
        return bool(failing) and set(failing) <= set(self.waived_tests)

    def waives(self, code: GapCode, subject: str) -> bool:
        return any(waiver.code == code and subject in waiver.subjects for waiver in self.waivers)

    def model_post_init(self, context: Any) -> None:
        texts = {item.id: item.text for item in self.contract.judged_items()}
        for verdict in self.verdicts + self.rejections:
            verdict.text = texts.get(verdict.id, verdict.text)
