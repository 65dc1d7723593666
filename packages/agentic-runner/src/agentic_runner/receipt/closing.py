"""Closes a job, however it ended."""

from agentic_runner.job.board import Board
from agentic_runner.job.records import Closed
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.survey import as_at_start
from agentic_runner.plan.form import CODING
from agentic_runner.receipt.build import build_evidence
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.receipt import Outcome, statement
from control_plane_schema.documents.reply import Refusal, Reply, program
from control_plane_schema.documents.text import some
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.leads import note_leads
from control_plane_schema.journal.settled import note_settled


def stop(call: Call, journal: Journal[Job], outcome: Outcome, reason: str) -> Reply:
    """Closes the job as not done. That is always possible, even where the tree cannot be measured."""
    try:
        board = read_board(call, journal)
    except Refusal:
        board = read_board(call, journal, as_at_start(journal.state))
    return close(call, journal, board, outcome, reason)


def close(call: Call, journal: Journal[Job], board: Board, outcome: Outcome, reason: str = "") -> Reply:
    evidence = build_evidence(call, journal, board, outcome, reason)
    receipt = statement(evidence, call.scrub)
    replace(journal.receipt_path, receipt)
    unfinished = {}
    if outcome != "done":
        unfinished = {path: change.before for path, change in evidence.files.items()}
    record = Closed(
        outcome=outcome,
        reason=reason,
        tree=journal.keep(board.facts.tree),
        summary=evidence.summary,
        leftovers=unfinished | board.job.leftovers,
        receipt=digest(receipt),
    )
    _settle(call, board, is_done=outcome == "done")
    note_leads(call.store, journal.id, board.job.leads)
    journal.append(record, call.caller)  # Last, so that a closed job always has its receipt.
    call.store.set_latest(journal.id)
    lines = evidence.opening_lines() + open_tasks(board.job, list(board.standings))
    lines.append(f"Receipt: {call.printed(journal.receipt_path)}")
    data = {"job": journal.id, "state": outcome, "receipt": call.shown(journal.receipt_path)}
    return Reply(lines=lines, next="tell the user", data=data)


def _settle(call: Call, board: Board, is_done: bool) -> None:
    """Lets other work in this tree know these bytes. The plan and the briefs are no work, however the job ended."""
    tree = board.facts.tree
    changes = {path: change for path, change in board.holdings.changes.items() if path not in tree.ignored}
    note_settled(call.store, tree, changes, is_done, board.facts.now)
    papers = {path: tree.files[path] for path in board.job.exempt() if path in tree.files}
    note_settled(call.store, tree, papers, True, board.facts.now)


def open_tasks(job: Job, stopped: list[str]) -> list[str]:
    """A reminder, if a coding task was at work on one of those branches."""
    coding = []
    for name in stopped:
        if job.plan.branch[name].owner == CODING and job.progress[name].state == "running":
            coding.append(name)
    if not coding:
        return []
    return [f"A coding task may still be open for {some(coding)}: `{program(CODING)} status`"]
