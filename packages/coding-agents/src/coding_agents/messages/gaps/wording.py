"""Finds the words for a gap by its type."""

from functools import singledispatch
from typing import NamedTuple

from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import GapDetails
from control_plane_schema.documents.reply import Gap


class Words(NamedTuple):
    subject: str
    message: str
    fix: str


@singledispatch
def words_for(gap: GapDetails, command: Spelling) -> Words:
    raise TypeError(f"{type(gap).__name__} has no words")


def worded(gap: GapDetails, command: Spelling) -> Gap:
    words = words_for(gap, command)
    return Gap(code=gap.code, subject=words.subject, message=words.message, fix=words.fix)
