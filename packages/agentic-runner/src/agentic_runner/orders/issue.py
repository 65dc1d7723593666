"""Puts orders on disk."""

from agentic_runner.job.board import Board
from agentic_runner.job.records import Ticket
from agentic_runner.job.rules.pairing import holds
from agentic_runner.job.state import Job
from agentic_runner.job.terms import asks
from agentic_runner.measure.answers import read_answer
from agentic_runner.orders.compose import siblings
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest, digest_of, encode
from control_plane_schema.documents.order import Order, Source, receipt_beside, siblings_beside
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal


def issue(call: Call, journal: Journal[Job], board: Board, order: Order) -> tuple[Order, Ticket]:
    """Keeps the order that a running branch has wherever it still serves, since a receipt answers one order only."""
    name, job = order.branch, board.job
    terms = digest_of([order.owner, order.contract, order.wording, order.outputs])
    old = job.progress[name].ticket
    if old and job.progress[name].state != "delivered":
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
        inputs={need: len(job.progress[need].deliveries) for need in board.graph.branches[name].needs},
    )
    return order, ticket


def tell_coding_owners(call: Call, job: Job) -> None:
    """So that an open coding task is not blamed for paths that became others' business after its order."""
    for name, branch in job.plan.branch.items():
        progress = job.progress[name]
        if branch.owner == CODING and progress.ticket and progress.state in ("running", "blocked"):
            path = siblings_beside(call.root / progress.ticket.order.path)
            replace(path, encode(siblings(job, name)), sync=False)


def _order_that_still_serves(call: Call, board: Board, name: str, ticket: Ticket, terms: str) -> Order | None:
    if board.is_superseded(name, ticket) or board.changed_inputs(name, ticket):
        return None
    answer = read_answer(call, board, name, ticket)
    if board.graph.branches[name].owner == CODING and answer.receipt:
        return answer.order if holds(board, name, answer) else None
    return answer.order if ticket.terms == terms else None
