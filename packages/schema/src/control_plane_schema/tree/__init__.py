"""The content of a working tree, measured without writing anything."""

from control_plane_schema.documents.tree import ABSENT, STATE_FOLDERS, Changes, Tree
from control_plane_schema.tree.snapshot import snapshot

__all__ = ["ABSENT", "STATE_FOLDERS", "Changes", "Tree", "snapshot"]
