"""When a branch's files are accepted, whoever its owner is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from agentic_runner.job.board import Board
from agentic_runner.job.records import Delivered, Ticket
from agentic_runner.job.rules.branches import outputs
from agentic_runner.job.rules.changes import own_brief
from agentic_runner.job.rules.shortfall import Shortfall
from agentic_runner.job.rules.taking import NotReady
from agentic_runner.job.state import Job
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.scope import Scope


@dataclass
class Cancelled:
    code: ClassVar[GapCode] = "superseded"
    name: str


@dataclass
class TermsChanged:
    code: ClassVar[GapCode] = "superseded"
    name: str


@dataclass
class NeedLost:
    code: ClassVar[GapCode] = "branch-stale"
    name: str
    need: str


@dataclass
class InputsChanged:
    code: ClassVar[GapCode] = "branch-stale"
    name: str
    inputs: list[str]


@dataclass
class NoChange:
    """`entry` is an output or, for a branch that has none, a part of its scope."""

    code: ClassVar[GapCode] = "no-change"
    name: str
    entry: str


def ticket_in_force(job: Job, name: str) -> Ticket | Shortfall:
    progress = job.progress[name]
    if progress.state == "cancelled":
        return Cancelled(name)
    if progress.pause or progress.ticket is None:
        return NotReady(name)
    return progress.ticket


def bars_to_accepting(board: Board, name: str, ticket: Ticket) -> Iterator[Shortfall]:
    """The work must rest on the present terms and inputs, and its outputs must exist."""
    yield from own_brief(board, name)
    if board.is_superseded(name, ticket):
        yield TermsChanged(name)
    awaited, inputs = board.awaited(name), board.changed_inputs(name, ticket)
    if awaited:
        yield NeedLost(name, awaited[0])
    elif inputs:
        yield InputsChanged(name, inputs)
    yield from outputs(board, name)


def untouched(board: Board, name: str) -> list[NoChange]:
    """The outputs, or else the scope, in which this branch has changed nothing."""
    branch = board.graph.branches[name]
    earlier = {path for delivery in board.job.progress[name].deliveries for path in delivery.changed}
    # Its own earlier work counts only while it is there, and the loss of it is no work.
    undone = earlier.difference(board.changed_in[name])
    touched = earlier.union(board.unanswered(name)) - undone
    if not branch.outputs:
        return [] if touched else [NoChange(name, entry) for entry in branch.scope]
    gaps = []
    for output in branch.outputs:
        if board.files_of_output(output) and not any(map(Scope([output]).covers, touched)):
            gaps.append(NoChange(name, output))
    return gaps


def delivery_of(board: Board, name: str, by_products: dict[str, str]) -> Delivered:
    """The record that accepts the branch's files as they are now, less those that its task's checks wrote."""
    changed = [path for path in board.unanswered(name) if path not in by_products]
    deliveries = board.job.progress[name].deliveries
    before = deliveries[-1].files if deliveries else {}
    own = {*board.files(name), *filter(board.graph.scope(name).covers, before)}
    files = {path: board.entry(path) for path in changed}
    for path in own - by_products.keys() - files.keys():
        if not board.takers(name, path):
            files[path] = board.entry(path)
        elif path in before:  # What a later branch made of it is not this one's, and reopens nothing.
            files[path] = before[path]
    return Delivered(name=name, files=dict(sorted(files.items())), changed=changed, by_products=by_products)
