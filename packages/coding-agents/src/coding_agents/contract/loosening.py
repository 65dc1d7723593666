"""What a change of terms gives up. The receipt lists it, and an order forbids it."""

from collections.abc import Iterator

from coding_agents.task.terms import Terms
from control_plane_schema.documents.rules import contract_loosened
from control_plane_schema.documents.text import clip


def terms_loosened(old: Terms, new: Terms) -> Iterator[str]:
    yield from contract_loosened(old, new)
    if old.goal and old.goal != new.goal:
        yield f"replaced the goal ({clip(old.goal, 200)})"
    binding = {*new.requirement_lines(), *new.stop_conditions}
    yield from (
        f"dropped: {clip(text, 200)}" for text in old.requirement_lines() + old.stop_conditions if text not in binding
    )
    if dropped := [concern for concern in old.concerns if concern not in new.concerns]:
        yield f"dropped the review for {', '.join(dropped)}"
    if new.solo and not old.solo:
        yield "gave up the independent review"
    if old.kind != new.kind and new.kind != "fix":
        yield f"changed the kind from {old.kind} to {new.kind}"
    if new.rounds > old.rounds:
        yield f"allowed {new.rounds} rounds"
