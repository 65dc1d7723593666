"""A coding task's answer to an order, and what the job takes over from one that holds."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from agentic_runner.job.board import Board
from agentic_runner.job.records import Delivered, TaskReceipt, Ticket
from agentic_runner.job.rules.delivery import delivery_of
from agentic_runner.job.terms import swayed_by_ignored
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.order import Order, Source
from control_plane_schema.documents.receipt import Evidence
from control_plane_schema.documents.scope import Scope


@dataclass(frozen=True)
class TaskAnswer:
    """An order and the receipt beside it, as found on disk."""

    ticket: Ticket
    order: Order | None  # None if it was edited or lost.
    receipt: Source | None = None  # None if there is no such file.
    evidence: Evidence | None = None  # None if that file cannot be read.
    spellings: dict[str, str] = field(default_factory=dict)  # An ordered command as a receipt spells it → as planned.
    entries: dict[str, str] = field(default_factory=dict)  # The receipt's files in the scope, as they are now.

    def as_planned(self, command: str) -> str:
        return self.spellings.get(command, command)


def by_products(board: Board, evidence: Evidence) -> set[str]:
    """The task's by-products that are still as a check left them."""
    tree = board.facts.tree
    return set(evidence.by_products).intersection(tree.reports, tree.untracked)


def delivery_of_task(board: Board, name: str, answer: TaskAnswer) -> Delivered:
    evidence = answer.evidence
    assert evidence and answer.receipt
    left_out = Scope(board.job.watched).uncovered(by_products(board, evidence))
    record = delivery_of(board, name, {path: board.facts.tree.files[path].after for path in left_out})
    record.notices = _notices(evidence)
    record.task = TaskReceipt(
        file=answer.receipt,
        ticket=answer.ticket,
        id=evidence.id,
        summary=evidence.summary,
        doubts=evidence.doubts,
        checks=[check for check in evidence.contract.checks if check.command not in answer.spellings],
        waived=[answer.as_planned(run.command) for run in evidence.runs if run.outcome != "passed"],
    )
    return record


def runs_on_this_tree(board: Board, answer: TaskAnswer) -> Iterator[Run]:
    """The receipt's runs that count for the job too, in the plan's spelling."""
    evidence, tree = answer.evidence, board.facts.tree
    assert evidence and answer.order
    tied_to = {check.command: check.paths for check in evidence.contract.checks}
    unvouched = swayed_by_ignored(board.job.plan, tree)  # A task does not measure git-ignored outputs.
    for run in evidence.runs:
        paths = tied_to.get(run.command)
        is_untouched = paths and evidence.tree == tree.plain and not Scope(paths).overlap(answer.order.siblings)
        command = answer.as_planned(run.command)
        if (run.tree == tree.plain or is_untouched) and command not in unvouched:
            borrowed = run.model_copy(update={"command": command, "tree": tree.fingerprint, "cause": ""})
            if run.outcome != "passed":
                borrowed.waived, borrowed.cause = True, f"waived in {evidence.id}"
            yield borrowed


def _notices(evidence: Evidence) -> list[str]:
    texts = list(evidence.notices)
    has_failures = any(run.outcome != "passed" for run in evidence.runs)
    if has_failures or evidence.independence in ("self-reviewed", "checks-alone"):
        texts.insert(0, evidence.summary)
    return [f"{evidence.id}: {text}" for text in texts]
