"""What a reader of the receipt must be told besides the outcome."""

from collections.abc import Iterator
from pathlib import Path, PurePath

from agentic_runner.job.board import Board
from agentic_runner.job.signoff import is_approved
from agentic_runner.measure.papers import plan_is_edited
from agentic_runner.messages.approvals import how_given
from control_plane_schema.documents.text import some


def notices(root: Path, board: Board) -> Iterator[str]:
    """The risks. Those of every delivery count, since a later one answers only for what changed since."""
    job = board.job
    for name, progress in job.progress.items():
        for delivery in progress.deliveries:
            for text in delivery.notices:
                yield f"{name}: {text}"
    yield from job.notices
    if job.is_open and plan_is_edited(root, job):
        yield f"{PurePath(job.plan_file.path).name} has edits that the job never adopted, and does not answer for"
    for name in job.plan.branch:
        approval = job.progress[name].approval
        if approval and approval.relayed and approval.by_maker and is_approved(board.holdings, name):
            yield f"{name}: {approval.name}'s approval was {how_given(approval)}"


def notes(board: Board) -> Iterator[str]:
    """What is worth knowing, and no risk."""
    yield from board.job.notes
    for name in board.standings:
        for delivery in board.job.progress[name].deliveries:
            if delivery.touched_up_by:
                yield f"{name}: {delivery.touched_up_by} approved with a touch-up of {some(delivery.changed)}"
