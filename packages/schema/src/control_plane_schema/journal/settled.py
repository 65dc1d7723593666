"""Remembers the bytes that closed work left in the tree, so that other work need not read its journal."""

import json
from contextlib import suppress

from control_plane_schema.documents.base import encode
from control_plane_schema.documents.tree import STATE_FOLDERS, Changes, Settled, Tree
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.store import Store

_FILE = "_settled"


def read_settled(store: Store) -> dict[str, Settled]:
    """By path, for both plugins. Where the note is lost, the files count as the next task's."""
    settled: dict[str, Settled] = {}
    for folder in STATE_FOLDERS:
        with suppress(OSError, ValueError, TypeError, AttributeError):
            for path, fields in json.loads((store.root / folder / _FILE).read_bytes()).items():
                noted = Settled(*fields)
                if path not in settled or settled[path].at < noted.at:
                    settled[path] = noted
    return settled


def note_settled(store: Store, final: Tree, changes: Changes, is_done: bool, at: float) -> None:
    """Under the lock, as work closes. What has been committed since is forgotten, unless other work may yet see it."""
    settled = read_settled(store)
    if len(store.open_ids()) <= 1:
        settled = {path: noted for path, noted in settled.items() if path in final.files}
    for path, change in changes.items():
        at_base = final.files[path].before if path in final.files else change.after
        settled[path] = Settled(change.after, at_base, is_done, at)
    replace(store.folder / _FILE, encode(settled), sync=False)
