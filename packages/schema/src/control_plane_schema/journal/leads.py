"""Remembers the closed task or job that each thread last led, so that no closed journal need be read to tell."""

from pathlib import Path

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import short_digest_of
from control_plane_schema.journal.files import read_or_empty, replace
from control_plane_schema.journal.store import Store


def note_leads(store: Store, work_id: str, threads: list[str]) -> None:
    for thread in threads:
        replace(_note(store, thread), work_id.encode(), sync=False)


def last_led(store: Store, caller: Actor) -> str:
    """Its id, though its folder may have been deleted; "" if there is none."""
    return read_or_empty(_note(store, caller.id)).decode(errors="replace")


def _note(store: Store, thread: str) -> Path:
    return store.folder / "_leads" / short_digest_of(thread)
