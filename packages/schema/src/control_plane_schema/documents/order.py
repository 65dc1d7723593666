"""What a job asks of one branch's owner. The receipt that answers it lies beside it."""

from pathlib import PurePath
from typing import Literal, TypeVar

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Contract
from control_plane_schema.documents.tree import Tree

AnyPath = TypeVar("AnyPath", bound=PurePath)


class Source(Document):
    """A file, by its path (from the repository's root where it lies inside) and the SHA-256 of its bytes."""

    path: str
    digest: str


class Order(Document):
    """An owner may tighten an order, never loosen it.

    `purpose` is the whole job's goal, and `due` counts from when the branch was taken.
    `inputs` maps each file to read to its digest. `siblings` are the paths that are other owners' business.
    `depth` is how many more layers of workers the owner may spawn. `changed` maps each file in scope that has
    changed since the branch's last delivery (or else since the job began) to its mode and content id then, or to
    "" if it did not exist. `again` says why a delivered branch is ordered again. `wording` is the brief's digest with
    ticked boxes and line ends left out. `start` is the scope as it was when the order was written.
    `items` maps each item of a batch that is missing or out of date to its outputs. `rejections` are the reasons for
    which earlier deliveries were sent back, the latest last.
    """

    version: Literal[1] = 1
    job: str
    branch: str
    owner: str
    why: str = ""
    purpose: str = ""
    approver: str = ""
    due: str = ""
    contract: Contract
    brief: Source | None = None
    wording: str = ""
    outputs: list[str] = []
    inputs: dict[str, str] = {}
    siblings: list[str] = []
    depth: int = 1
    changed: dict[str, str] = {}
    start: Tree | None = None
    again: str = ""
    items: dict[str, list[str]] = {}
    rejections: list[str] = []

    def is_for_same_branch(self, other: "Order | None") -> bool:
        return other is not None and (self.job, self.branch) == (other.job, other.branch)


def receipt_beside(order: AnyPath) -> AnyPath:
    return order.with_suffix(".receipt.json")


def siblings_beside(order: AnyPath) -> AnyPath:
    """An order never changes, so paths that become other owners' business later are listed here, as JSON."""
    return order.with_suffix(".siblings.json")
