from agentic_runner.commands.lookup import find_job
from agentic_runner.commands.replies import overview
from agentic_runner.job.board import Board
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from agentic_runner.receipt.freshness import board_if_measurable, changed_since_closing
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import open_journals, receipt_trouble
from control_plane_schema.documents.reply import Refusal, Reply
from control_plane_schema.documents.text import clip, some_lines
from control_plane_schema.journal.journal import Journal

_FRESH = "fresh"


def status(call: Call) -> Reply:
    """Say where each branch stands, what can run now, and the next step. Writes nothing."""
    try:
        journal = find_job(call, or_closed=True)
    except Refusal as refused:
        if refused.gaps[0].code == "which-job":
            return _several(call)
        if refused.gaps[0].code != "state-damaged":
            raise
        return Reply(gaps=refused.gaps, status=0, data={"state": None, "branches": {}})
    if journal is None:
        return Reply(lines=["No job"], next=call.command("plan FILE"), data={"state": None, "branches": {}})
    if not journal.state.is_open:
        return _closed(call, journal)
    return overview(call, journal, read_board(call, journal), news=[])


def _several(call: Call) -> Reply:
    journals = open_journals(call, Job)
    lines = [f"{journal.id} open: {clip(journal.state.goal, 80)}" for journal in journals]
    data = {"state": "open", "jobs": [journal.id for journal in journals], "branches": {}}
    return Reply(lines=some_lines(lines, 8), next=call.command("status --job ID"), data=data)


def _condition(journal: Journal[Job], board: Board | None) -> str:
    trouble = receipt_trouble(journal)
    if trouble:
        return trouble
    if changed_since_closing(journal, board):
        return "stale: files have changed"
    return _FRESH


def _closed(call: Call, journal: Journal[Job]) -> Reply:
    job, board = journal.state, board_if_measurable(call, journal)
    condition = _condition(journal, board)
    lines = [
        f"{journal.id} {clip(job.closing, 400)}",
        f"Goal: {clip(job.goal, 200)}",
        f"Receipt ({condition}): {call.printed(journal.receipt_path)}",
    ]
    data = {
        "job": journal.id,
        "state": job.outcome,
        "fresh": condition == _FRESH,
        "branches": board.standings if board else {},
        "receipt": call.shown(journal.receipt_path),
    }
    return Reply(lines=lines, next=f"tell the user; for a new job, {call.command('plan FILE')}", data=data)
