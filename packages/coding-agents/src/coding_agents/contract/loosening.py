"""What a change of terms gives up. The receipt lists it."""

from collections.abc import Iterator
from pathlib import Path

from coding_agents.contract.load import Draft
from coding_agents.contract.merge import History, merge
from coding_agents.task.sources import Flags
from coding_agents.task.terms import Terms
from control_plane_schema.documents.rules import contract_loosened
from control_plane_schema.documents.text import clip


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


def loosened_by_flags(root: Path, draft: Draft) -> list[str]:
    """What the flags at intake give up of the brief."""
    if draft.brief is None:
        return []
    terms = draft.terms
    beyond_brief = Flags(kind=terms.kind, solo=terms.solo, rounds=terms.rounds)
    sources = draft.sources.model_copy(update={"flags": beyond_brief, "project": None})
    as_written = merge(root, draft.brief, sources, History(decided=terms.decisions))
    if not as_written.commit_policy:
        as_written.commits = True
    aside = [f"set aside {clip(pointer, 60)}" for pointer in draft.sources.flags.set_aside or [] if pointer]
    return [*terms_loosened(as_written, terms), *aside]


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
