"""A task's brief as it is now, beside its frozen copy."""

from pathlib import Path

from coding_agents.briefs.file import read_text
from coding_agents.task.outline import SET_ASIDE, STANDARD_INPUT
from coding_agents.task.sources import Sources
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.brief_digest import frozen_digest
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.journal.journal import Journal


def frozen_path(journal: Journal[Task]) -> Path | None:
    """Where the frozen copy is. A task from 0.1.0 has none."""
    brief = journal.state.terms.brief
    return journal.folder / brief.frozen if brief else None


def frozen_text(journal: Journal[Task]) -> str | None:
    """The frozen copy, unless there is none or it was edited."""
    path, brief = frozen_path(journal), journal.state.sources.brief
    try:
        text = read_text(path) if path else None
    except Refusal:
        return None
    lines = journal.state.terms.brief
    if text is None or brief is None or lines is None:
        return None
    return text if frozen_digest(text) == (lines.masked_digest or brief.digest) else None


def has_brief_changed(call: Call, journal: Journal[Task]) -> bool:
    """Whether the lines that bind say something else now, or can no longer be found."""
    sources = journal.state.sources
    if sources.brief is None:
        return False
    if sources.brief.path == STANDARD_INPUT:
        return frozen_text(journal) is None
    try:
        text = read_text(call.root / sources.brief.path)
        if frozen_digest(text) == sources.brief.digest:
            return False
        frozen = frozen_text(journal)
        if frozen is None:
            return True
        frozen, text = call.secrets.mask(frozen), call.secrets.mask(text)
        return _binding(frozen, sources) != _binding(text, followed(sources, frozen, text))
    except Refusal:
        return True


def _binding(text: str, sources: Sources) -> list[str]:
    from coding_agents.briefs.edits import wording  # Slow to import.
    from coding_agents.briefs.reader import read_brief

    brief = read_brief(
        text, sources.flags.criteria_from or [], sources.flags.set_aside or [], sources.milestone or None
    )
    return wording(text, [part for part in brief.outline if part.use != SET_ASIDE])


def followed(sources: Sources, frozen: str, text: str) -> Sources:
    """The sources with their pointers into the frozen copy turned into pointers into this text."""
    from coding_agents.briefs.edits import Edit  # Slow to import.

    edit, flags = Edit(frozen, text), sources.flags.model_copy()
    if flags.criteria_from:
        flags.criteria_from = [edit.required(pointer, "--criteria-from") for pointer in flags.criteria_from]
    if flags.set_aside:  # Whatever can no longer be told apart binds again.
        flags.set_aside = list(filter(None, map(edit.moved, flags.set_aside)))
    return sources.model_copy(update={"flags": flags, "milestone": edit.milestone(sources.milestone)})
