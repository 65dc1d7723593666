"""The words for a verdict that cannot be recorded."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import verdicts
from control_plane_schema.documents.text import some


@words_for.register
def _no_such_item(gap: verdicts.NoSuchItem, command: Spelling) -> Words:
    return Words(some(gap.ids), "nothing to judge by that id", f"Use {some(gap.known, 20)}, or --finding TEXT")


@words_for.register
def _no_such_finding(gap: verdicts.NoSuchFinding, command: Spelling) -> Words:
    return Words(some(gap.ids), "no such finding", f"Use {some(gap.known)}" if gap.known else "Leave out --resolve")


@words_for.register
def _nothing_judged(gap: verdicts.NothingJudged, command: Spelling) -> Words:
    return Words("", "No item was judged", "Run it again with --pass, --fail or --unknown")
