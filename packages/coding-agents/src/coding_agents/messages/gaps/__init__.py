"""The words for each gap: what is wrong, and the way out. There is a module for each module of rules."""

from collections.abc import Iterable

from coding_agents.messages.gaps.wording import worded
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import GapDetails
from control_plane_schema.documents.reply import Gap, Refusal


def in_words(gaps: Iterable[GapDetails], command: Spelling) -> list[Gap]:
    return [worded(gap, command) for gap in gaps]


def refuse_any(gaps: Iterable[GapDetails], command: Spelling) -> None:
    found = in_words(gaps, command)
    if found:
        raise Refusal(*found)
