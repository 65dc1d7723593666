"""Reads an order and the Coding Agents receipt beside it."""

import json
from pathlib import Path

from agentic_runner.job.answer import TaskAnswer, runs_on_this_tree
from agentic_runner.job.board import Board
from agentic_runner.job.records import Ticket
from agentic_runner.job.rules.pairing import holds, still_answers
from agentic_runner.job.state import Job
from agentic_runner.measure.runs import runs_of
from agentic_runner.measure.survey import present_entries
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.order import Order, Source, receipt_beside
from control_plane_schema.documents.receipt import Receipt
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.reuse import record_borrowed


def read_order(root: Path, ticket: Ticket) -> Order | None:
    """The ticket's order, or None if it was edited or lost."""
    data = read_or_empty(root / ticket.order.path)
    if digest(data) != ticket.order.digest:
        return None
    return Order.model_validate(json.loads(data))


def read_answer(call: Call, board: Board, name: str, ticket: Ticket) -> TaskAnswer:
    order = read_order(call.root, ticket)
    path = receipt_beside(call.root / ticket.order.path)
    data = read_or_empty(path)
    if not data:
        return TaskAnswer(ticket, order)
    receipt = Source(path=call.shown(path), digest=digest(data))
    try:
        evidence = Receipt.model_validate(json.loads(data)).predicate
    except (ValueError, RecursionError):
        return TaskAnswer(ticket, order, receipt)
    spellings = {}
    if order:
        spellings = {call.scrub(check.command): check.command for check in order.contract.checks}
    own_files = list(filter(board.graph.scope(name).covers, evidence.files))
    return TaskAnswer(
        ticket, order, receipt, evidence, spellings, present_entries(call.root, board.facts.tree, own_files)
    )


def answer_to_deliver(call: Call, board: Board, name: str, ticket: Ticket) -> TaskAnswer:
    """The answer to this ticket or, while there is none, the one that was delivered last if it still holds."""
    answer = read_answer(call, board, name, ticket)
    task = board.job.progress[name].task
    if answer.receipt or task is None or task.ticket is None:
        return answer
    earlier = read_answer(call, board, name, task.ticket)
    if still_answers(board, name, earlier):
        return earlier
    return answer


def borrow_runs(call: Call, journal: Journal[Job], board: Board, answer: TaskAnswer) -> None:
    """Records the receipt's runs as the job's, but for those that the job has made again since."""
    for run in runs_on_this_tree(board, answer):
        own = runs_of(journal, board, [Check(id="", command=run.command)]).get(run.command)
        if own is None or own.ended < run.ended:
            record_borrowed(journal, run, board.facts.tree, call.caller)


def borrow_undelivered_runs(call: Call, journal: Journal[Job], board: Board) -> None:
    """Does the same for each task that has closed while its branch is not delivered yet."""
    for name in board.in_state("running"):
        ticket = board.job.progress[name].ticket
        if ticket and board.graph.branches[name].owner == CODING:
            answer = read_answer(call, board, name, ticket)
            if holds(board, name, answer):
                borrow_runs(call, journal, board, answer)
