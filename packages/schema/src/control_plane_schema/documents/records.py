"""What a journal holds, and the kinds of record that tasks and jobs have in common."""

from typing import ClassVar, NamedTuple

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Run


class Record(Document):
    """The `data` of a journal's line. A field that is added later needs a default, so that older lines still open."""

    kind: ClassVar[str]


class Stamp(NamedTuple):
    """Who wrote a record and when. `number` is how many records came before it."""

    by: Actor
    at: float
    number: int


class Noticed(Record):
    """Something that the receipt must say."""

    kind = "notice"
    text: str


class CheckRan(Record):
    """`by_products` go from a path to its entry after the run."""

    kind = "run"
    run: Run
    by_products: dict[str, str] = {}


class ReportWritten(Record):
    """A report in the work tree. It is no change while it keeps this entry."""

    kind = "report"
    path: str
    entry: str
