"""What a reader of the receipt must be told besides the outcome."""

from collections.abc import Iterator
from pathlib import Path, PurePath

from agentic_runner.job.board import Board
from agentic_runner.job.rules.approvals import is_approved
from agentic_runner.measure.papers import plan_is_edited
from agentic_runner.messages.approvals import how_given
from control_plane_schema.documents.text import some


def notices(root: Path, board: Board) -> Iterator[str]:
    """Those of every delivery, since a later one answers only for what changed since."""
    job = board.job
    for name, progress in job.progress.items():
        for delivery in progress.deliveries:
            yield from (f"{name}: {text}" for text in delivery.notices)
    yield from job.notices
    if job.is_open and plan_is_edited(root, job):
        yield f"{PurePath(job.plan_file.path).name} has edits that the job never adopted, and does not answer for"
    yield from _read_before_takeover(board)
    for name in job.plan.branch:
        approval = job.progress[name].approval
        if approval and approval.relayed and is_approved(board, name):
            yield f"{name}: {approval.name}'s approval was {how_given(approval)}"


def _read_before_takeover(board: Board) -> Iterator[str]:
    """A later branch's edit reopens only what needs that branch, so other readers are named."""
    job = board.job
    for name, branch in job.plan.branch.items():
        ticket = job.progress[name].ticket
        if ticket is None:
            continue
        unseen: dict[str, list[str]] = {}
        for path in (path for need in branch.needs for path in board.changed_in[need] if path in job.accepted):
            by = job.accepted[path].branch
            if by not in (name, *branch.needs) and job.progress[by].deliveries[-1].record > ticket.record:
                unseen.setdefault(by, []).append(path)
        for by, paths in unseen.items():
            if by in job.plan.branch and not board.graph.precedes(name, by):
                yield f"{name} was taken before {by} changed {some(paths, 3)}; add {by} to its needs to reopen it"
