"""What every rule yields."""

from typing import ClassVar, Protocol

from control_plane_schema.documents.gap_codes import GapCode


class Shortfall(Protocol):
    """A gap before it is put into words: a code, and the details as fields."""

    code: ClassVar[GapCode]
