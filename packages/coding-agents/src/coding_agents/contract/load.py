"""What `intake` and `amend` share: reading the brief and the order, and refusing terms that cannot stand."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coding_agents.briefs.file import read_text
from coding_agents.call import Call, command
from coding_agents.contract.merge import Numbering, compose, defects
from coding_agents.task.parts import Sources
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.console.options import id_list
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.brief_digest import frozen_digest
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.order import Order, Source
from control_plane_schema.documents.reply import Gap, Refusal, refusal
from control_plane_schema.documents.rules import contract_loosened
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import some
from control_plane_schema.journal.journal import Journal

if TYPE_CHECKING:
    from coding_agents.briefs.reader import Brief

ORDER_LIMIT = 64 << 20


@dataclass
class Draft:
    terms: Terms
    sources: Sources
    brief: "Brief | None"


def with_order(call: Call, sources: Sources, name: str) -> Sources:
    path = call.locate(name)
    try:
        if path.stat().st_size > ORDER_LIMIT:
            raise ValueError
        data = path.read_bytes()
        order = Order.model_validate(json.loads(data))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "not an order that this release can read"
        raise refusal("order-invalid", str(cause), "Give the file that the job's `take` named", name) from None
    if sources.order and order.job == sources.order.job and not order.is_for_same_branch(sources.order):
        fix = f"Open another task for it: {command(f'intake --order {shlex.quote(name)}')}"
        raise refusal("order-invalid", f"is for {order.branch}, and this task for {sources.order.branch}", fix, name)
    file = Source(path=call.shown(path), digest=digest(data))
    return sources.model_copy(update={"order": order, "order_file": file, "brief": order.brief})


def draft(call: Call, sources: Sources, decided: list[Item], numbering: Numbering) -> Draft:
    brief = None
    if sources.brief:
        from coding_agents.briefs.reader import read_brief

        text = read_text(call.root / sources.brief.path)
        brief = read_brief(
            text,
            criteria_from=sources.flags.get("criteria_from"),
            milestone=sources.milestone or None,
            exists=lambda path: _exists(call.root / path),
        )
        frozen = Source(path=sources.brief.path, digest=frozen_digest(text))
        sources = sources.model_copy(
            update={"brief": frozen, "milestone": brief.milestone.id if brief.milestone else ""}
        )
    return Draft(compose(str(call.root), brief, sources, decided, numbering), sources, brief)


def refuse_defects(call: Call, drafted: Draft, verb: str, given: dict[str, Any], others: list[Journal[Task]]) -> None:
    terms, suggested = drafted.terms, []
    if not terms.checks:
        from coding_agents.briefs.suggest import suggest_checks

        suggested = suggest_checks(call.root)
    gaps = (
        defects(str(call.root), terms, verb, drafted.brief, suggested)
        + _unknown_checks(terms, given)
        + _against_order(call, drafted)
    )
    for other in others:
        if shared := _shared_files(terms, other.state.terms):
            finish = command(f"status --task {other.id}")
            fix = f"Narrow --scope, or first finish or cancel that task: `{finish}`"
            gaps.append(
                Gap(code="scope-overlap", subject=other.id, message=f"is open and may write {some(shared)}", fix=fix)
            )
    if gaps:
        raise Refusal(*gaps, lines=drafted.brief.notes if drafted.brief else [], data={"contract": terms})


def tell_neighbours(call: Call, terms: Terms, others: list[Journal[Task]]) -> None:
    scope = written_by(terms)
    for other in others:
        if not set(scope) <= set(other.state.neighbours):
            other.append("neighbour", call.caller, scope=scope)


def written_by(*terms: Terms) -> list[str]:
    return [entry for each in terms for entry in sorted(each.writable().entries)]


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # A sentence can be longer than any file name.
        return False


def _shared_files(ours: Terms, theirs: Terms) -> list[str]:
    barred = Scope(ours.forbid + theirs.forbid)
    own = Scope(entry for entry in written_by(ours) if not barred.covers(entry))
    return own.overlap(entry for entry in written_by(theirs) if not barred.covers(entry))


def _unknown_checks(terms: Terms, given: dict[str, Any]) -> list[Gap]:
    named = id_list(given.get("parallel")) + [text.partition("=")[0].strip() for text in given.get("depends", [])]
    known = [check.id for check in terms.checks]
    fix = f"Name one of {some(known)}, as in --depends C1=src,tests or --parallel C1,C2"
    return [
        Gap(code="unknown-id", subject=id, message="no such check", fix=fix)
        for id in named
        if id not in [*known, "all"]
    ]


def _against_order(call: Call, drafted: Draft) -> list[Gap]:
    order, terms = drafted.sources.order, drafted.terms
    if not order:
        return []
    ordered = compose(
        str(call.root), drafted.brief, drafted.sources.model_copy(update={"flags": {}}), [], Numbering([])
    )
    if not drafted.brief and not order.contract.criteria and terms.goal == ordered.goal:
        ordered.criteria = []  # Criteria of one's own spell the goal out; they drop nothing.
    loosened = list(contract_loosened(ordered, terms)) + (["made it an audit"] if terms.kind == "audit" else [])
    fix = "Leave out that flag, or have the job's plan amended and take the branch again"
    return [Gap(code="order-loosened", subject=order.branch, message=text, fix=fix) for text in loosened]
