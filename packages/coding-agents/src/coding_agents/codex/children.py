"""The subagents that Codex's own records tell of."""

from contextlib import suppress

from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.console.rollouts import files_of, first_line, said
from control_plane_schema.documents.actor import Actor


def children_since(moment: float) -> list[Actor]:
    """The subagents, of any thread, whose records were written to after that moment."""
    home = codex_home()
    children = {}
    for file in [*home.glob("sessions/*/*/*/*.jsonl"), *home.glob("archived_sessions/*.jsonl")]:
        with suppress(OSError, LookupError, TypeError):
            if file.stat().st_mtime < moment:
                continue
            facts = first_line([file])["payload"]
            if facts["parent_thread_id"]:
                origins = [str(facts["forked_from_id"])] if facts.get("forked_from_id") else []
                child = Actor(id=str(facts["id"]), parent=str(facts["parent_thread_id"]), inherits=origins)
                children[child.id] = child
    return list(children.values())


def closed_children(thread: str) -> set[str]:
    """The V1 children that this thread has closed. Older versions do not record it."""
    return set(said(files_of(thread), b'"tool":"close_agent"', rb'"receiver_thread_ids":\["([\w-]+)'))
