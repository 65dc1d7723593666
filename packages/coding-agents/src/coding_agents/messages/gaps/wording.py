"""Finds the words for a gap by its type."""

from functools import singledispatch
from importlib import import_module
from typing import NamedTuple

from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import GapDetails
from control_plane_schema.documents.reply import Gap


class Words(NamedTuple):
    """`fix` is the way out. `waive_if` says when the user might accept the gap instead, as in "it is meant"."""

    subject: str
    message: str
    fix: str
    waive_if: str = ""


@singledispatch
def words_for(gap: GapDetails, command: Spelling) -> Words:
    """Most replies have no gap, so a module registers its words only when one of them is first needed."""
    rules = type(gap).__module__.rpartition(".")[2]
    import_module(f"{__package__}.{rules}")
    if words_for.dispatch(type(gap)) is words_for.dispatch(object):
        raise TypeError(f"{type(gap).__name__} has no words")
    return words_for(gap, command)


def worded(gap: GapDetails, command: Spelling) -> Gap:
    words = words_for(gap, command)
    ways = [words.fix] if words.fix else []
    if words.waive_if:
        ways.append(f"Ask the user: if {words.waive_if}, `{command(f'waive {gap.code} --why TEXT')}`")
    return Gap(code=gap.code, subject=words.subject, message=words.message, fix=". ".join(ways))
