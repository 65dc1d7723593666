"""What the flags at intake give up of a brief."""

from pathlib import Path
from typing import NamedTuple

from coding_agents.contract.load import Draft
from coding_agents.contract.merge import History, merge
from coding_agents.task.loosening import set_aside_by, terms_loosened
from coding_agents.task.sources import Flags
from coding_agents.task.terms import Terms


class Overridden(NamedTuple):
    """`as_written` are the terms that the brief alone would give, where the flags loosen them."""

    losses: list[str]
    as_written: Terms | None = None


def loosened_by_flags(root: Path, draft: Draft) -> Overridden:
    if draft.brief is None:
        return Overridden([])
    terms = draft.terms
    beyond_brief = Flags(kind=terms.kind, solo=terms.solo, rounds=terms.rounds)
    sources = draft.sources.model_copy(update={"flags": beyond_brief, "project": None})
    as_written = merge(root, draft.brief, sources, History(decided=terms.decisions))
    as_written.proof = terms.proof
    if not as_written.commit_policy:
        as_written.commits = True
    losses = list(terms_loosened(as_written, terms))
    return Overridden(losses + set_aside_by(draft.sources.flags), as_written if losses else None)
