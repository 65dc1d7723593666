"""What a journal needs of the state that its records add up to."""

from typing import Any, ClassVar, Protocol, Self

from control_plane_schema.documents.ledger import Ledger
from control_plane_schema.documents.receipt import Outcome
from control_plane_schema.documents.records import Record, Stamp
from control_plane_schema.documents.summary import HookSummary
from control_plane_schema.documents.tree import Tree


class State(Protocol):
    """A pydantic model, so that it can be cached. `RECORDS` must include `Noticed`, which a repair appends."""

    RECORDS: ClassVar[tuple[type[Record], ...]]

    def apply(self, record: Any, stamp: Stamp) -> None: ...

    def summary(self) -> HookSummary | None:
        """What hooks may know while the work is open; None once it is not."""

    def model_dump(self, *, exclude_defaults: bool) -> dict[str, Any]: ...

    @classmethod
    def model_construct(cls) -> Self: ...

    @classmethod
    def model_validate(cls, obj: Any) -> Self: ...


class TaskOrJob(State, Protocol):
    """`baseline` is None where a repair lost the first record. `receipt` is the digest of the closing receipt."""

    outcome: Outcome
    opened: float
    baseline: Tree | None
    ledger: Ledger
    receipt: str

    @property
    def is_open(self) -> bool: ...

    @property
    def goal(self) -> str: ...
