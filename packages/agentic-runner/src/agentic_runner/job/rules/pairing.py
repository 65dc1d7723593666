"""Holds a Coding Agents receipt against its order, and against the files as they are now."""

from collections.abc import Iterator

from agentic_runner.job.answer import TaskAnswer, by_products
from agentic_runner.job.basis import changed_inputs, is_superseded
from agentic_runner.job.board import Board
from agentic_runner.job.facts import spelt_out
from agentic_runner.plan.form import CODING
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.order import Order
from control_plane_schema.documents.receipt import Evidence


class ReceiptMissing(GapDetails):
    code = "receipt-missing"
    name: str
    order: str


class OrderLost(GapDetails):
    code = "receipt-mismatch"
    order: str


class ReceiptUnusable(GapDetails):
    """It cannot be read, or it answers another order."""

    code = "receipt-mismatch"
    name: str
    is_readable: bool


class TaskNotDone(GapDetails):
    code = "receipt-mismatch"
    name: str
    evidence: Evidence


class CheckNotShown(GapDetails):
    code = "receipt-mismatch"
    name: str
    command: str


class FilesUnaccounted(GapDetails):
    code = "receipt-mismatch"
    name: str
    paths: list[str]


def bars_to_answer(board: Board, name: str, answer: TaskAnswer) -> list[GapDetails]:
    evidence, order = answer.evidence, answer.ticket.order
    if answer.receipt is None:
        return [ReceiptMissing(name, order.path)]
    if evidence is None:
        return [ReceiptUnusable(name, is_readable=False)]
    if evidence.order != order.digest or evidence.producer.partition(" ")[0] != CODING:
        return [ReceiptUnusable(name, is_readable=True)]
    if evidence.outcome != "done" or evidence.gaps:
        return [TaskNotDone(name, evidence)]
    if answer.order is None:
        return [OrderLost(order.path)]
    unshown = _checks_not_shown(answer, answer.order, evidence)
    if unshown:
        return [CheckNotShown(name, command) for command in unshown]
    paths = sorted({*_unreviewed(board, name, evidence), *_moved_since_review(board, answer, evidence)})
    if paths:
        return [FilesUnaccounted(name, paths)]
    return []


def holds(board: Board, name: str, answer: TaskAnswer) -> bool:
    return not bars_to_answer(board, name, answer)


def still_answers(board: Board, name: str, earlier: TaskAnswer) -> bool:
    """A delivered branch that was taken again needs no new task while its last receipt still holds."""
    if is_superseded(board.holdings, name, earlier.ticket) or changed_inputs(board.holdings, name, earlier.ticket):
        return False
    return holds(board, name, earlier)


def _checks_not_shown(answer: TaskAnswer, order: Order, evidence: Evidence) -> list[str]:
    accepts_failure = any(waiver.code in ("check-failed", "no-tests") for waiver in evidence.waivers)
    shown = {answer.as_planned(run.command) for run in evidence.runs if run.outcome == "passed" or accepts_failure}
    return [check.command for check in order.contract.checks if check.command not in shown]


def _unreviewed(board: Board, name: str, evidence: Evidence) -> Iterator[str]:
    """What changed with no review of that very change."""
    tree = board.facts.tree
    left_out = tree.ignored | by_products(board, evidence)
    for path, was in board.holdings.unanswered(name).items():
        if path in left_out:
            continue
        before = spelt_out(tree, path, was)
        # A task also takes in what was uncommitted before the job began, and so reviews more.
        if path not in evidence.files or (evidence.files[path].before != before and path not in evidence.earlier):
            yield path


def _moved_since_review(board: Board, answer: TaskAnswer, evidence: Evidence) -> Iterator[str]:
    for path, entry in answer.entries.items():
        if board.holdings.ownership.is_the_jobs(path) and entry != evidence.files[path].after:
            yield path
