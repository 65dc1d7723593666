from agentic_runner.commands.journals import find_job
from agentic_runner.commands.replies import overview
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from agentic_runner.receipt.freshness import board_if_measurable, changed_since_closing
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Refusal, Reply
from control_plane_schema.documents.text import clip
from control_plane_schema.journal.journal import Journal


def status(call: Call) -> Reply:
    """Say where each branch stands, what can run now, and the next step. Writes nothing."""
    try:
        journal = find_job(call, or_closed=True)
    except Refusal as refused:
        if refused.gaps[0].code != "state-damaged":
            raise
        return Reply(gaps=refused.gaps, status=0, data={"state": None, "branches": {}})
    if journal is None:
        return Reply(lines=["No job"], next=call.command("plan FILE"), data={"state": None, "branches": {}})
    if not journal.state.is_open:
        return _closed(call, journal)
    return overview(call, journal, read_board(call, journal), news=[])


def _closed(call: Call, journal: Journal[Job]) -> Reply:
    job, board = journal.state, board_if_measurable(call, journal)
    fresh = not changed_since_closing(journal, board)
    lines = [
        f"{journal.id} {clip(job.closing, 400)}",
        f"Goal: {clip(job.goal, 200)}",
        f"Receipt ({'fresh' if fresh else 'stale: files have changed'}): {call.printed(journal.receipt_path)}",
    ]
    data = {
        "job": journal.id,
        "state": job.outcome,
        "fresh": fresh,
        "branches": board.standings if board else {},
        "receipt": call.shown(journal.receipt_path),
    }
    return Reply(lines=lines, next=f"tell the user; for a new job, {call.command('plan FILE')}", data=data)
