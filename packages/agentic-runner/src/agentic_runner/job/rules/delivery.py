"""When a branch's files are accepted, whoever its owner is."""

from collections.abc import Collection, Iterator

from agentic_runner.job.basis import changed_inputs, is_superseded
from agentic_runner.job.board import Board
from agentic_runner.job.items import excused_outputs, unworked_outputs
from agentic_runner.job.records import Delivered, Rejected, Ticket
from agentic_runner.job.rules.branches import outputs
from agentic_runner.job.rules.changes import own_brief
from agentic_runner.job.rules.taking import NotReady
from agentic_runner.job.signoff import is_approved, submission
from agentic_runner.job.state import Job
from control_plane_schema.documents.gap_codes import GapDetails


class BranchCancelled(GapDetails):
    code = "superseded"
    name: str


class TermsChanged(GapDetails):
    code = "superseded"
    name: str


class NeedLost(GapDetails):
    code = "branch-stale"
    name: str
    need: str


class InputsChanged(GapDetails):
    code = "branch-stale"
    name: str
    inputs: list[str]


class NoChange(GapDetails):
    """`entry` is an output or, for a branch that has none, a part of its scope."""

    code = "no-change"
    name: str
    entry: str


class SameAsRejected(GapDetails):
    code = "no-change"
    name: str
    rejection: Rejected


class NothingToShow(GapDetails):
    """An action that has no check is delivered on its owner's word, so there must be one."""

    code = "no-change"
    name: str


def ticket_in_force(job: Job, name: str) -> Ticket | GapDetails:
    progress = job.progress[name]
    if progress.state == "cancelled":
        return BranchCancelled(name)
    if progress.pause or progress.ticket is None:
        return NotReady(name)
    return progress.ticket


def bars_to_accepting(board: Board, name: str, ticket: Ticket, blank: Collection[str] = ()) -> Iterator[GapDetails]:
    """The work must rest on the present terms and inputs, and its outputs must exist."""
    yield from own_brief(board.holdings, name)
    if is_superseded(board.holdings, name, ticket):
        yield TermsChanged(name)
    awaited, inputs = board.awaited(name), changed_inputs(board.holdings, name, ticket)
    if awaited:
        yield NeedLost(name, awaited[0])
    elif inputs:
        yield InputsChanged(name, inputs)
    yield from outputs(board, name, blank)


def untouched(board: Board, name: str) -> list[NoChange]:
    """The outputs, or else the scope, in which this branch has changed nothing."""
    branch = board.graph.branches[name]
    if branch.outputs:
        excused = excused_outputs(board.holdings, name)
        return [NoChange(name, output) for output in unworked_outputs(board.holdings, name) if output not in excused]
    if board.holdings.touched(name):
        return []
    return [NoChange(name, entry) for entry in branch.scope]


def same_as_rejected(board: Board, name: str, ticket: Ticket) -> list[GapDetails]:
    rejections = board.job.progress[name].rejections
    if not rejections or is_approved(board.holdings, name):  # A rejection ends an approval, so that came after all.
        return []
    offered = submission(board.holdings, name, ticket)
    for rejection in reversed(rejections):
        if rejection.submission == offered:
            return [SameAsRejected(name, rejection)]
    return []


def nothing_to_show(board: Board, name: str, summary: str) -> list[GapDetails]:
    branch = board.graph.branches[name]
    if branch.is_action and not branch.checks and not summary:
        return [NothingToShow(name)]
    return []


def delivery_of(board: Board, name: str, by_products: dict[str, str]) -> Delivered:
    """The record that accepts the branch's files as they are now, less those that its task's checks wrote."""
    changed = [path for path in board.holdings.unanswered(name) if path not in by_products]
    before = board.job.progress[name].delivered_files
    own = {*board.holdings.files(name), *filter(board.graph.scope(name).covers, before)}
    files = {path: board.holdings.entry(path) for path in changed}
    for path in own - by_products.keys() - files.keys():
        if not board.holdings.takers(name, path):
            files[path] = board.holdings.entry(path)
        elif path in before:  # What a later branch made of it is not this one's, and reopens nothing.
            files[path] = before[path]
    record = Delivered(name=name, files=dict(sorted(files.items())), changed=changed, by_products=by_products)
    record.content = board.holdings.content(name)
    if board.graph.branches[name].commits and board.job.progress[name].state in ("running", "blocked"):
        record.heads = board.facts.tree.heads
    return record


def touch_up_of(board: Board, name: str, is_checked: bool) -> Delivered:
    """The record that accepts the approver's own edits."""
    record, last = delivery_of(board, name, by_products={}), board.job.progress[name].deliveries[-1]
    record.touched_up_by, record.unchecked = board.graph.branches[name].approver, not is_checked
    record.summary = last.summary
    return record
