from typing import Annotated

from typer import Option

from agentic_runner.commands.lookup import writing
from agentic_runner.commands.options import Name
from agentic_runner.commands.replies import reply
from agentic_runner.job.answer import delivery_of_task
from agentic_runner.job.board import Board
from agentic_runner.job.items import excused_outputs
from agentic_runner.job.records import Delivered, Stopped, Ticket
from agentic_runner.job.rules.branches import outputs
from agentic_runner.job.rules.callers import bar_to_delivering
from agentic_runner.job.rules.checks import checks
from agentic_runner.job.rules.delivery import (
    bars_to_accepting,
    delivery_of,
    nothing_to_show,
    same_as_rejected,
    ticket_in_force,
    untouched,
)
from agentic_runner.job.rules.pairing import bars_to_answer
from agentic_runner.job.state import Job
from agentic_runner.job.terms import branch_checks, branch_contract
from agentic_runner.measure.answers import answer_to_deliver, borrow_runs
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.failures import trace_failures
from agentic_runner.measure.rework import write_diff
from agentic_runner.measure.runs import runs_of
from agentic_runner.measure.survey import blank_outputs, uncommitted
from agentic_runner.messages.gaps import refuse_any, worded
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Blocked, stated
from control_plane_schema.documents.reply import Refusal, Reply
from control_plane_schema.documents.text import counted, some
from control_plane_schema.journal.journal import Journal

Unchanged = Annotated[str | None, Option(metavar="WHY", help="Why the files are right as they were, or empty.")]
Summary = Annotated[str, Option(metavar="TEXT", help="A note or an address, for the report and the next owners.")]


def deliver(
    call: Call, name: Name, summary: Summary = "", unchanged: Unchanged = None, blocked: Blocked = None
) -> Reply:
    """Accept a branch's files as they are now, or an action as done.

    A coding branch is accepted only with a receipt that answers its order, is done, and accounts for every changed
    file in the scope. Files that were rejected are refused until they, an input or the terms change.
    """
    with writing(call, name) as journal:
        board = read_board(call, journal)
        job, tree = board.job, board.facts.tree
        refuse_any(call, board, [bar_to_delivering(job, name, call.caller)])
        if blocked is not None and job.progress[name].state != "cancelled":
            journal.append(Stopped(name=name, state="blocked", note=stated(blocked, "--blocked")), call.caller)
            return reply(call, journal, read_board(call, journal, tree), f"{name} blocked")
        if board.standings[name] == "delivered" and not any(outputs(board, name)):
            return reply(call, journal, board, f"{name} is already delivered")
        ticket = ticket_in_force(job, name)
        if not isinstance(ticket, Ticket):
            raise Refusal(*worded(call, board, [ticket]))
        refuse_any(call, board, nothing_to_show(board, name, summary.strip()))
        if board.graph.branches[name].owner == CODING:
            record = _by_receipt(call, journal, board, name, ticket)
        else:
            record = _by_files(call, journal, board, name, ticket, unchanged)
        record.summary, record.diff = summary.strip(), write_diff(call, board, name)
        record.notices += _left_uncommitted(call, board, name)
        journal.append(record, call.caller)
    after = read_board(call, journal, tree)
    return reply(call, journal, after, *_news(board, after, record), files=list(record.files))


def _by_receipt(call: Call, journal: Journal[Job], board: Board, name: str, ticket: Ticket) -> Delivered:
    answer = answer_to_deliver(call, board, name, ticket)
    gaps = [*bars_to_accepting(board, name, ticket), *same_as_rejected(board, name, ticket)]
    refuse_any(call, board, gaps + bars_to_answer(board, name, answer))
    borrow_runs(call, journal, board, answer)
    return delivery_of_task(board, name, answer)


def _by_files(
    call: Call, journal: Journal[Job], board: Board, name: str, ticket: Ticket, unchanged: str | None
) -> Delivered:
    listed, as_they_were = branch_checks(board.job.plan, name), untouched(board, name)
    blank = blank_outputs(call.root, board, name) - excused_outputs(board.holdings, name)
    if unchanged is None:
        gaps = [*bars_to_accepting(board, name, ticket, blank), *as_they_were]
    else:
        gaps = list(bars_to_accepting(board, name, ticket))
    gaps += same_as_rejected(board, name, ticket)
    gaps += checks(board.job, listed, runs_of(journal, board, listed, name), name)
    trace_failures(call.root, board, gaps)
    refuse_any(call, board, gaps)
    record = delivery_of(board, name, by_products={})
    excused = {"unchanged": [gap.entry for gap in as_they_were if gap.entry not in blank], "empty": sorted(blank)}
    for state, entries in excused.items():
        if entries:
            record.notices.append(f"{some(entries)} {state}: {stated(unchanged or '', '--unchanged')}")
    return record


def _left_uncommitted(call: Call, board: Board, name: str) -> list[str]:
    """A notice, for an action that was allowed to commit the work and did not."""
    if not board.graph.branches[name].is_action or not branch_contract(board.job.plan, name).commits:
        return []
    lacking = uncommitted(call.root, board, name)
    if not lacking:
        return []
    return [f"was done on a HEAD that lacks the changes to {some(lacking, 5)}"]


def _news(before: Board, after: Board, record: Delivered) -> list[str]:
    line = f"{record.name} delivered"
    if not after.graph.branches[record.name].is_action:
        line += f": {counted(len(record.files), 'file')}"
    elif record.notices:
        line += f", but {'; '.join(record.notices)}"
    reopened = [name for name in after.stale if name not in before.stale]
    if reopened:
        return [line, f"That reopens {some(reopened, 5)}"]
    return [line]
