"""Append-only, hash-chained records, and the folder that holds them."""

from control_plane_schema.journal.chain import Record
from control_plane_schema.journal.ledger import Ledger, State
from control_plane_schema.journal.log import Journal
from control_plane_schema.journal.store import Store

__all__ = ["Journal", "Ledger", "Record", "State", "Store"]
