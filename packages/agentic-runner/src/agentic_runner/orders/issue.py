"""Puts orders on disk."""

from agentic_runner.job.basis import changed_inputs, is_superseded, mended_now, reads_now, sources
from agentic_runner.job.board import Board
from agentic_runner.job.items import is_all_due, outdated_outputs
from agentic_runner.job.records import Ticket
from agentic_runner.job.rules.pairing import holds
from agentic_runner.job.state import Job
from agentic_runner.job.terms import asks
from agentic_runner.measure.answers import read_answer
from agentic_runner.measure.neighbours import open_claims
from agentic_runner.orders.compose import siblings
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest, digest_of, encode
from control_plane_schema.documents.order import Order, Source, receipt_beside, siblings_beside
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal


def issue(call: Call, journal: Journal[Job], board: Board, order: Order) -> tuple[Order, Ticket]:
    """Writes the order, unless the branch has one that still serves: a receipt answers one order only."""
    name, job = order.branch, board.job
    terms = _terms(order)
    old = job.progress[name].ticket
    if old and not job.progress[name].is_handed_in:
        kept = _order_that_still_serves(call, board, name, old, terms)
        if kept:
            return kept, old
    path = journal.folder / "orders" / f"{name[:40]}-{journal.length}.json"
    data = encode(order, indent=1)
    replace(path, data)
    receipt_beside(path).unlink(missing_ok=True)
    ticket = Ticket(
        order=Source(path=call.shown(path), digest=digest(data)),
        record=journal.length,
        terms=terms,
        asks=asks(job, name),
        scope=list(filter(board.graph.scope(name).covers, order.contract.scope)),
        inputs={need: len(job.progress[need].deliveries) for need in sources(board.holdings, name)},
        mended=mended_now(board.holdings, name),
        read=reads_now(board.holdings, name),
        outdated=outdated_outputs(board.holdings, name),
        all_due=is_all_due(board.holdings, name),
    )
    return order, ticket


def tell_coding_owners(call: Call, journal: Journal[Job]) -> None:
    """Writes beside each open coding order which paths are others' business now, so that its task ignores them."""
    job, other_jobs = journal.state, open_claims(call, journal.id)
    for name, branch in job.plan.branch.items():
        progress = job.progress[name]
        if branch.owner == CODING and progress.ticket and progress.state in ("running", "blocked"):
            path = siblings_beside(call.root / progress.ticket.order.path)
            replace(path, encode(siblings(job, name, other_jobs)), sync=False)


def _terms(order: Order) -> str:
    """The digest of what an order asks. A coding task keeps its order however many of the items it has done."""
    asked = [order.owner, order.contract, order.wording, order.outputs]
    if order.items and order.owner != CODING:
        asked.append(list(order.items))
    return digest_of(asked)


def _order_that_still_serves(call: Call, board: Board, name: str, ticket: Ticket, terms: str) -> Order | None:
    if is_superseded(board.holdings, name, ticket) or changed_inputs(board.holdings, name, ticket):
        return None
    answer = read_answer(call, board, name, ticket)
    if board.graph.branches[name].owner == CODING and answer.receipt:
        still_serves = holds(board, name, answer)
    else:
        still_serves = ticket.terms == terms
    return answer.order if still_serves else None
