"""The words for a brief's lines that filled no field."""

from coding_agents.measure.brief import frozen_path, frozen_text
from coding_agents.task.outline import STANDARD_INPUT, BriefLines, Part
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip, some
from control_plane_schema.journal.journal import Journal


def for_packet(call: Call, journal: Journal[Task]) -> list[str]:
    """A brief whose every line filled a field has nothing to add to the packet."""
    brief = journal.state.terms.brief
    if brief and not (brief.context or brief.set_aside or brief.specs):
        return []
    return where_to_read(call, journal)


def where_to_read(call: Call, journal: Journal[Task]) -> list[str]:
    """Where the brief is, and which of its lines bind by reference."""
    task = journal.state
    source, brief, frozen = task.sources.brief, task.terms.brief, frozen_path(journal)
    if source is None:
        return []
    path = call.root / source.path
    if frozen and source.path == STANDARD_INPUT:
        path = frozen
    told = [f"Brief: {call.printed(path)}"]
    if brief and frozen and brief.context:
        if frozen_text(journal) is not None:  # The frozen copy is intact.
            path = frozen
        ranges = some([part.pointer for part in brief.context], 200)
        told.append(f"Read its context, which binds under REQ: {ranges} of {call.printed(path)}")
    if brief and brief.specs:
        specs = [call.printed(call.root / spec) for spec in brief.specs]
        told.append(f"It points to: {', '.join(specs)}")
    return told


def at_intake(brief: BriefLines | None) -> list[str]:
    if brief is None:
        return []
    return _named("Context, binding under REQ", brief.context) + _named("Set aside", brief.set_aside)


def _named(label: str, parts: list[Part]) -> list[str]:
    if not parts:
        return []
    entries = [f"{clip(part.heading, 80)} {part.pointer}".strip() for part in parts]
    return [f"{label}: {some(entries, 5, '; ')}"]
