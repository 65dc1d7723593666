"""The receipt: an unsigned in-toto Statement v1 whose predicate is the evidence."""

from collections.abc import Callable
from typing import Literal

from pydantic import ConfigDict, Field, model_validator

from control_plane_schema.documents.base import Document, encode
from control_plane_schema.documents.contract import Contract, Run
from control_plane_schema.documents.fields import map_texts
from control_plane_schema.documents.format_1 import upgrade_evidence
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.text import clip
from control_plane_schema.documents.tree import Changes, content_id

Independence = Literal[
    "independent",  # Codex's records show that no reviewer led the task, wrote in it or inherited such a history.
    "unknown",  # A reviewer's record could not be read, as outside Codex or under `--ephemeral`.
    "self-reviewed",  # An author gave the verdict, under `--solo`.
    "checks-alone",  # A `--solo` task with only a goal needed no review.
]
LeftOutReason = Literal[
    "brief",  # The brief. It is frozen, and has a gap of its own.
    "by-product",  # A report, or an untracked file that a check wrote, until something else edits it. Never source.
    "cache",  # An untracked tool cache, such as `__pycache__` or `node_modules`.
    "earlier",  # An edit outside the scope that was uncommitted at intake, until it changes or the scope covers it.
    "user",  # A path given to `--theirs`. In the scope, or if forbidden, only until it changes.
    "neighbour",  # A file in the scope of another task or job, while that is open.
    "unfinished",  # What a blocked or cancelled task left, until it changes.
    "sibling",  # Another owner's file in the same job, which judges it.
    "input",  # A file that a job only reads.
]
_NOTICES_SHOWN = 10
Outcome = Literal["open", "done", "blocked", "cancelled"]
Reason = Literal["user_stop", "safety_stop", "scope_violation", "stale_timeout", "blocker_or_failure", "stale_premise"]


class Waiver(Document):
    """The instances of a gap that the user accepted."""

    code: GapCode
    subjects: list[str]
    why: str


class StatedDoubt(Document):
    """A measurement that hollow work shows, and honest work sometimes shows too. `answer` says why it is fine."""

    id: str
    kind: str
    path: str
    line: int
    text: str
    about: str = ""  # Digests of the pieces of code in question, joined by spaces.
    answer: str = ""
    by: str = ""
    answered_as: Literal["reviewer", "author", ""] = ""


class LeftOut(Document):
    """A file that git would commit, and that is no part of the work. A cache is named by its folder, with no entry."""

    reason: LeftOutReason
    entry: str = ""


class Evidence(Document):
    """What every producer states; each may add more.

    `notices` tell people of waivers and loosenings. `order` is the SHA-256 of the order that this answers.
    `files` maps each changed path to its "mode content-id" before and after, "" standing for absent.
    `tree` is the final fingerprint. `independence` is that of the least independent review, and null where there was
    none. `gaps` are what is not met.
    """

    model_config = ConfigDict(extra="allow")

    summary: str
    notices: list[str] = []
    outcome: Outcome
    producer: str
    id: str
    order: str = ""
    tree: str
    contract: Contract
    files: Changes = {}
    runs: list[Run] = []
    by_products: list[str] = []
    earlier: list[str] = []  # Those of `files` that already had uncommitted edits when the work began.
    left_out: dict[str, LeftOut] = {}
    covered: int = 0  # How many more differing files other done receipts answer for.
    doubts: list[StatedDoubt] = []
    waivers: list[Waiver] = []
    independence: Independence | None = None
    gaps: list[Gap] = []
    base: str = ""  # The commit that the work began on.

    _upgrade = model_validator(mode="before")(upgrade_evidence)

    @property
    def pinned(self) -> Changes:
        """The files that the receipt speaks for."""
        return self.files

    @property
    def named(self) -> dict[str, str]:
        """The files that it only names, with the entry that each had."""
        return {path: left_out.entry for path, left_out in self.left_out.items()}

    def opening_lines(self) -> list[str]:
        """What the reply says first when the work closes."""
        lines = [f"{self.id} {self.summary}"]
        lines += [clip(notice, 300) for notice in self.notices[:_NOTICES_SHOWN]]
        if len(self.notices) > _NOTICES_SHOWN:
            lines.append(f"+{len(self.notices) - _NOTICES_SHOWN} more notices in the receipt")
        return lines


class Subject(Document):
    name: str
    digest: dict[str, str]


class Receipt(Document):
    # The evidence leads, so that the file's first lines are the outcome and the waivers.
    predicate: Evidence
    predicate_type: Literal["urn:agentic-control-plane:receipt:v1"] = Field(alias="predicateType")
    type: Literal["https://in-toto.io/Statement/v1"] = Field(alias="_type")
    subject: list[Subject]


def subjects(evidence: Evidence) -> list[Subject]:
    listed = [Subject(name=".", digest={"sha256": evidence.tree})]
    for path, change in evidence.files.items():
        if change.after:
            listed.append(Subject(name=path, digest={"gitBlob": content_id(change.after)}))
    return listed


def statement(evidence: Evidence, scrub: Callable[[str], str]) -> bytes:
    """The bytes of a receipt. `scrub` makes each text fit to share."""
    receipt = {
        "predicate": map_texts(evidence.model_dump(), scrub),
        "predicateType": "urn:agentic-control-plane:receipt:v1",
        "_type": "https://in-toto.io/Statement/v1",
        "subject": subjects(evidence),
    }
    return encode(receipt, indent=1) + b"\n"
