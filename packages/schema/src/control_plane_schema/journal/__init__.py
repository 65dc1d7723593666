"""Append-only, hash-chained records, and the folder that holds them."""

from .chain import Record
from .ledger import Ledger, State
from .log import Journal
from .store import Store

__all__ = ["Journal", "Ledger", "Record", "State", "Store"]
