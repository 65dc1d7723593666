"""What a change of terms gives up, and what a task has given up in the end."""

from collections.abc import Iterator
from typing import NamedTuple

from coding_agents.task.sources import Flags
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.documents.rules import contract_loosened
from control_plane_schema.documents.text import clip


class NetLoosening(NamedTuple):
    """Lines for people. `routine` is more room to work in, which lowers no bar: scope, commits and rounds."""

    lowered: list[str]
    routine: list[str]


def terms_loosened(old: Terms, new: Terms) -> Iterator[str]:
    yield from contract_loosened(old, new)
    if old.goal and old.goal != new.goal:
        yield f"replaced the goal ({clip(old.goal, 200)})"
    binding = {*new.requirement_lines(), *new.stop_conditions}
    for text in old.requirement_lines() + old.stop_conditions:
        if text not in binding:
            yield f"dropped: {clip(text, 200)}"
    if old.context_digests and old.context_digests != new.context_digests:
        yield "changed the brief's context"
    yield from _review_loosened(old, new)


def set_aside_by(flags: Flags) -> list[str]:
    return [f"set aside {clip(pointer, 60)}" for pointer in flags.set_aside or [] if pointer]


def net_loosening(task: Task) -> NetLoosening:
    """The present terms beside those first agreed. What was given up and later restored is no loss."""
    if not task.occasions:
        return NetLoosening([], [])
    now = task.terms
    room = {"scope": now.scope, "commits": now.commits, "rounds": now.rounds}
    lowered = set_aside_by(task.sources.flags)
    everything: list[str] = []
    for first in filter(None, [task.as_written, task.agreed]):
        lowered += terms_loosened(first.model_copy(update=room), now)
        everything += terms_loosened(first, now)
    routine = [loss for loss in everything if loss not in lowered]
    return NetLoosening(_by_occasion(task, lowered), _by_occasion(task, routine))


def _by_occasion(task: Task, losses: list[str]) -> list[str]:
    """In the order of the occasions."""
    grouped: dict[str, list[str]] = {}
    for occasion in task.occasions.values():
        grouped[occasion] = []
    for loss in dict.fromkeys(losses):
        grouped.setdefault(task.occasions.get(loss, "Amended"), []).append(loss)
    return [f"{occasion}: {'; '.join(each)}" for occasion, each in grouped.items() if each]


def _review_loosened(old: Terms, new: Terms) -> Iterator[str]:
    dropped = [concern for concern in old.concerns if concern not in new.concerns]
    if dropped:
        yield f"dropped the review for {', '.join(dropped)}"
    if new.solo and not old.solo:
        yield "gave up the independent review"
    if old.kind != new.kind and new.kind != "fix":
        yield f"changed the kind from {old.kind} to {new.kind}"
    if new.proof == 0 and old.proof != 0:
        yield "turned the proof off"
    if new.rounds > old.rounds:
        yield f"allowed {new.rounds} rounds"
