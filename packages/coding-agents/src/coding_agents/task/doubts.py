"""A task's doubts: their ids, their answers, and the few groups in which open ones are shown."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from coding_agents.task.proof import Doubt, Proof
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document, short_digest_of

# Cut: Open doubts in a reply. More are grouped, and the task's `doubts.txt` has all.
MOST_OPEN = 5


class Answer(Document):
    why: str
    by: Actor
    under_solo: bool = False


class Examination(Document):
    """What `check` found out about the changes `seen`, after the runs that ended at these times.

    `seconds` is the budget that the terms gave it. `was_cut_short` says that a failing check kept it from experiments.
    """

    seen: str
    runs: list[float]
    is_fix: bool
    seconds: int | None
    was_cut_short: bool
    proof: Proof


class NumberedDoubt(NamedTuple):
    id: str
    doubt: Doubt
    answer: Answer | None = None


class DoubtGroup(NamedTuple):
    """Like doubts. The first speaks for them, and an answer to its id answers them all."""

    members: list[NumberedDoubt]

    @property
    def id(self) -> str:
        return self.members[0].id


def key_of(doubt: Doubt) -> str:
    """The same while the code in question stays the same, wherever it moves in its file."""
    return short_digest_of([doubt.kind, doubt.path, doubt.about])


def open_groups(doubts: list[NumberedDoubt]) -> list[DoubtGroup]:
    """The unanswered doubts, grouped no more than it takes."""
    unanswered = [numbered for numbered in doubts if numbered.answer is None]
    groups = [DoubtGroup([numbered]) for numbered in unanswered]
    for likeness in _same_kind_and_file, _same_kind:
        if len(groups) > MOST_OPEN:
            groups = _grouped(unanswered, likeness)
    if len(groups) > MOST_OPEN:
        rest = [member for group in groups[MOST_OPEN - 1 :] for member in group.members]
        groups = [*groups[: MOST_OPEN - 1], DoubtGroup(rest)]
    return groups


def _grouped(doubts: list[NumberedDoubt], likeness: Callable[[Doubt], Hashable]) -> list[DoubtGroup]:
    groups: dict[Hashable, DoubtGroup] = {}
    for numbered in doubts:
        groups.setdefault(likeness(numbered.doubt), DoubtGroup([])).members.append(numbered)
    return list(groups.values())


def _same_kind_and_file(doubt: Doubt) -> Hashable:
    return doubt.kind, doubt.path


def _same_kind(doubt: Doubt) -> Hashable:
    return doubt.kind
