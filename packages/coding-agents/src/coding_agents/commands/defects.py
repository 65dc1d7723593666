"""Refuses terms that cannot be a contract, for `intake`, `amend` and `reopen`."""

from coding_agents.contract.brief import outline_lines
from coding_agents.contract.defects import defects, overlaps
from coding_agents.contract.load import Draft
from coding_agents.messages.gaps import in_words, refuse_any
from coding_agents.messages.spelling import Spelling
from coding_agents.task.sources import Flags
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.journal.journal import Journal


def refuse_defects(call: Call, draft: Draft, verb: str, typed: Flags, others: list[Journal[Task]]) -> None:
    likely_checks = []
    if not draft.terms.checks:
        from coding_agents.measure.usual_commands import usual_checks

        offered = draft.brief.offered_checks[:5] if draft.brief else []
        likely_checks = list(dict.fromkeys(offered + usual_checks(call.root)))
    neighbours = {other.id: other.state.terms for other in others}
    gaps = in_words(defects(call.root, draft, verb, typed, neighbours, likely_checks), Spelling())
    if gaps:
        told = draft.notes + outline_lines(draft.outline)
        raise Refusal(*gaps, lines=told, data={"contract": draft.terms, "outline": draft.outline})


def refuse_overlaps(terms: Terms, others: list[Journal[Task]]) -> None:
    refuse_any(list(overlaps(terms, {other.id: other.state.terms for other in others})), Spelling())
