"""The rules, each a pure function that gives gaps. A gap's type stands beside its rule.

To add a gap: give its code in the schema's `gap_codes.py`, its type and rule here, and its words in `messages/gaps/`.
"""

from typing import ClassVar

from control_plane_schema.documents.gap_codes import GapCode


class GapDetails:
    """A gap before it is put into words: a code, and all that its message and its way out need."""

    code: ClassVar[GapCode]
