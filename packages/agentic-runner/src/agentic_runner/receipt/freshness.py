"""Whether the files are still those that a closed job's receipt is about."""

from agentic_runner.job.board import Board
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.journal.journal import Journal


def board_if_measurable(call: Call, journal: Journal[Job], report: str = "") -> Board | None:
    """None where git has since dropped the commit that a closed job began on."""
    try:
        return read_board(call, journal, report=report)
    except Refusal:
        return None


def changed_since_closing(journal: Journal[Job], board: Board | None) -> list[str]:
    """The paths that differ from the receipt's tree; "." where that can no longer be measured."""
    final = journal.recall(journal.state.final)
    if board is None or final is None:
        return ["."]
    return list(filter(board.holdings.ownership.affects_checks, board.facts.tree.since(final)))
