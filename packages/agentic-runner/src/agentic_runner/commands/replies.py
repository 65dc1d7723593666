"""The last step of every command: a reply that ends with the next step."""

from typing import Any

from agentic_runner.job.board import Board
from agentic_runner.job.rules.approvals import signoffs
from agentic_runner.job.state import Job
from agentic_runner.job.step import next_step
from agentic_runner.measure.papers import plan_is_edited
from agentic_runner.measure.runs import runs_for_next_step
from agentic_runner.messages.gaps import worded
from agentic_runner.messages.standings import headline, standing_lines, standing_table
from agentic_runner.messages.steps import spell
from control_plane_schema.console.call import Call
from control_plane_schema.console.caller import host_of_caller
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.reply import Gap, Reply, within_status_budget
from control_plane_schema.documents.text import some
from control_plane_schema.journal.journal import Journal


def next_for(call: Call, journal: Journal[Job], board: Board) -> str:
    host = host_of_caller(call.root)
    step = next_step(board, runs_for_next_step(journal, board), call.caller, host)
    return spell(call, board, host, step)


def reply(call: Call, journal: Journal[Job], board: Board, *lines: str, **data: Any) -> Reply:
    return Reply(lines=list(lines), next=next_for(call, journal, board), data={"job": journal.id} | data)


def overview(call: Call, journal: Journal[Job], board: Board, news: list[str]) -> Reply:
    """Where the whole job stands, within the size of a status."""
    host, first, step = host_of_caller(call.root), headline(board, journal.id), next_for(call, journal, board)
    found: list[GapDetails] = [*board.tree_gaps, *signoffs(board)]
    by_code: dict[str, list[Gap]] = {}
    for gap in worded(call, board, found):
        by_code.setdefault(gap.code, []).append(gap)
    notes, one_of_each = list(news), []
    for code, gaps in by_code.items():
        notes.append(f"{code}: {some([gap.subject for gap in gaps], 3)}")
        one_of_each.append(gaps[0])
    if plan_is_edited(call.root, board.job):
        notes.append(f"{board.job.plan_file.path} was edited; that counts only after `plan --why`")
    return Reply(
        lines=within_status_budget(first, notes + standing_lines(board, host), step),
        next=step,
        data={"job": journal.id, "state": "open", "branches": board.standings, "gaps": one_of_each},
        tables=[standing_table(board, host, replaces=1 + len(notes))],
    )
