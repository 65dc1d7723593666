"""The rules, each a pure function that gives gaps. A gap's type stands beside its rule.

To add a gap: give its code in the schema's `gap_codes.py`, its type and rule here, and its words in `messages/gaps/`.
"""

from control_plane_schema.documents.gap_codes import GapDetails

__all__ = ["GapDetails"]
