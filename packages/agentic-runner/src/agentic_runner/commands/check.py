import os
from typing import cast

from agentic_runner.commands.lookup import writing
from agentic_runner.commands.options import NameOrJob
from agentic_runner.commands.replies import next_for
from agentic_runner.job.board import Board
from agentic_runner.job.facts import Runs, Survey
from agentic_runner.job.records import Rechecked
from agentic_runner.job.rules.checks import CheckFailed, CheckGap, CheckStale, checks, is_settled
from agentic_runner.job.state import Job
from agentic_runner.job.terms import branch_checks, checks_of, due_checks
from agentic_runner.measure.answers import borrow_undelivered_runs
from agentic_runner.measure.checks import run_checks
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.failures import trace_failures
from agentic_runner.measure.runs import runs_of
from agentic_runner.messages.gaps import worded
from agentic_runner.messages.ways import deliver_command
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import (
    Fresh,
    Only,
    ReceiptBase,
    Receipts,
    Required,
    chosen_checks,
    refuse_receipt_misuse,
)
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.reply import Reply
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.process import log_end

# Cut: Failed checks whose last lines the reply of `check` shows. The logs have all.
# Cut (bytes): Those lines, for one check.
_TAILS_SHOWN, _TAIL_BYTES = 3, 600


def check(
    call: Call,
    name: NameOrJob = "",
    fresh: Fresh = False,
    only: Only = "",
    receipt: Receipts = None,
    require: Required = None,
    base: ReceiptBase = "",
) -> Reply:
    """Run the checks that have no pass on this tree, each distinct command once.

    An action's own checks look at the world, so they run every time; the whole job's `check` leaves them out until the
    action is delivered.

    With `--receipt`, a failure that the job waived may recur unless `--require` names that check. Git-ignored outputs
    are not compared, and checks that need them are left out unless required. An action's checks run too, so fetch the
    tags that they look for.
    """
    refuse_receipt_misuse(receipt, bool(name or only), {"--require": require, "--base": base})
    if receipt:
        from agentic_runner.receipt.remeasure import remeasure

        return remeasure(call, [call.locate(file) for file in receipt], require or [], base)

    with writing(call, name) as journal:
        board = read_board(call, journal)
        borrow_undelivered_runs(call, journal, board)
    listed = chosen_checks(_listed(board, name), only)
    # A branch at work is not held up by what its siblings write; a delivered one is checked on the whole tree.
    isolated = "" if name in board.having("delivered") else name
    batch = run_checks(call, journal, board, listed, isolated, fresh)

    board = _settle_touch_ups(call, journal, read_board(call, journal, cast(Survey, batch.tree)))
    runs = runs_of(journal, board, listed, isolated)
    gaps = list(checks(board.job, listed, runs, name))
    for gap in gaps:
        if isinstance(gap, CheckStale):
            gap.rewritten = batch.rewritten.get(gap.check.command)
    trace_failures(call.root, board, gaps)

    answer = Reply(
        lines=[_tally(len(listed), runs, batch.ran), *_failures(call, gaps)],
        gaps=worded(call, board, gaps),
        data={"job": journal.id, "runs": {each.id: runs.get(each.command) for each in listed}},
    )
    if gaps:
        return answer
    if name in board.in_state("running") and name not in board.stale:
        answer.next = deliver_command(call, board, name)
    else:
        answer.next = next_for(call, journal, board)
    return answer


def _listed(board: Board, name: str) -> list[Check]:
    if not name:
        return due_checks(board.job)
    if board.standings[name] == "delivered":  # With those that its coding task brought.
        return checks_of(board.job, [name], [])
    return branch_checks(board.job.plan, name)


def _settle_touch_ups(call: Call, journal: Journal[Job], board: Board) -> Board:
    """Records which touched-up branches have now passed their checks, so that later edits elsewhere cannot undo it."""
    unchecked = [name for name, lacking in board.pending.items() if lacking == "checks"]
    if not unchecked:
        return board
    with call.store.lock():
        journal.refresh()
        board = read_board(call, journal)
        for name in unchecked:
            if board.pending.get(name) != "checks":
                continue
            listed = branch_checks(board.job.plan, name)
            if not any(checks(board.job, listed, runs_of(journal, board, listed, name))):
                journal.append(Rechecked(name=name), call.caller)
    return read_board(call, journal, board.facts.tree)


def _tally(total: int, runs: Runs, ran_now: Runs) -> str:
    passed = waived = idle = reused = 0
    for run in filter(is_settled, runs.values()):
        if run.waived:
            waived += 1
        elif run.cannot_fail:
            idle += 1
        else:
            passed += 1
        if run.command not in ran_now:
            reused += 1
    parts = [f"{passed}/{total - idle} checks passed"]
    if idle and idle == total:
        parts = ["no check that can fail"]
    elif idle:
        parts.append(f"{idle} more cannot fail")
    if waived:
        parts.append(f"{waived} waived")
    if reused:
        parts.append(f"{reused} already run")
    return ", ".join(parts)


def _failures(call: Call, gaps: list[CheckGap]) -> list[str]:
    lines = []
    for gap in gaps[:_TAILS_SHOWN]:
        if isinstance(gap, CheckFailed):
            log = call.root / gap.run.log
            lines.append(f"{gap.check.id} log: {call.printed(log)}")
            lines += filter(str.strip, log_end(log, _TAIL_BYTES).splitlines())
    if gaps and any(variable.startswith("CODEX_SANDBOX") for variable in os.environ):
        lines.append("If the sandbox is the cause, ask the user to approve this outside it, with --only COMMAND")
    return lines
