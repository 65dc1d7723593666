"""A review, its verdicts and its findings. A review's slot is `review`, or `review-CONCERN`."""

from typing import Literal, NamedTuple

from coding_agents.task.terms import GENERAL_REVIEW
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.receipt import Independence

VerdictResult = Literal["pass", "unknown", "fail"]


class Verdict(NamedTuple):
    result: VerdictResult
    why: str = ""


class Claim(Document):
    """A reviewer at work on the changes `seen`, under the terms with these digests."""

    holder: Actor
    seen: str
    terms: list[str]


class Review(Claim):
    slot: str
    verdicts: dict[str, Verdict]
    rejects: bool
    independence: Independence

    def objections(self) -> dict[str, Verdict]:
        return {id: verdict for id, verdict in self.verdicts.items() if verdict.result != "pass"}


class Finding(Document):
    id: str
    text: str
    minor: bool = False
    slot: str
    by: str
    seen: str
    resolved_by: str = ""

    @property
    def blocks(self) -> bool:
        return not self.minor and not self.resolved_by


def is_review(name: str) -> bool:
    return name.partition("-")[0] == GENERAL_REVIEW


def concern_of(slot: str) -> str:
    return slot.partition("-")[2]


def latest_by_slot(reviews: list[Review]) -> dict[str, Review]:
    return {review.slot: review for review in reviews}
