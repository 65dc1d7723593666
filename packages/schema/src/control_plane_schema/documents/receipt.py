"""The receipt: an unsigned in-toto Statement v1 whose predicate is the evidence."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import ConfigDict, Field

from control_plane_schema.documents.base import Document, encode
from control_plane_schema.documents.contract import Contract, Run

Outcome = Literal["open", "done", "blocked", "cancelled"]
_FIXED_WORDS = ("outcome", "kind", "result", "independence", "state", "standing", "producer", "code")
Reason = Literal["user_stop", "safety_stop", "scope_violation", "stale_timeout", "blocker_or_failure", "stale_premise"]


class Evidence(Document):
    """What every producer states; each may add more.

    `notices` are the waivers and loosenings. `order` is the SHA-256 of the order that this answers. `files` maps each
    changed path to its "mode content-id" before and after, "" standing for absent. `tree` is the final fingerprint.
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
    files: dict[str, tuple[str, str]] = {}
    runs: list[Run] = []
    by_products: list[str] = []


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
    files = (Subject(name=path, digest={"gitBlob": now[7:]}) for path, (_, now) in evidence.files.items() if now)
    return [Subject(name=".", digest={"sha256": evidence.tree}), *files]


def statement(evidence: Evidence, scrub: Callable[[str], str]) -> bytes:
    """The bytes of a receipt. `scrub` makes each text fit to share."""
    receipt = {
        "predicate": scrubbed(evidence.model_dump(), scrub),
        "predicateType": "urn:agentic-control-plane:receipt:v1",
        "_type": "https://in-toto.io/Statement/v1",
        "subject": subjects(evidence),
    }
    return encode(receipt, indent=1) + b"\n"


def scrubbed(value: Any, scrub: Callable[[str], str]) -> Any:
    """Our own fixed words, and tuples, which hold content ids, are left as they are."""
    if isinstance(value, dict):
        return {key: item if key in _FIXED_WORDS else scrubbed(item, scrub) for key, item in value.items()}
    if isinstance(value, list):
        return [scrubbed(item, scrub) for item in value]
    return scrub(value) if isinstance(value, str) else value
