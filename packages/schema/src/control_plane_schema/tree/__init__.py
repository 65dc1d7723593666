"""The content of a working tree, measured without writing anything."""

from .model import ABSENT, STATE_FOLDERS, Changes, Tree
from .snapshot import snapshot

__all__ = ["ABSENT", "STATE_FOLDERS", "Changes", "Tree", "snapshot"]
