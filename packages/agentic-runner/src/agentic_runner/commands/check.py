import os
from typing import cast

from agentic_runner.commands.journals import writing
from agentic_runner.commands.options import NameOrJob
from agentic_runner.commands.replies import next_for
from agentic_runner.job.facts import Runs, Survey
from agentic_runner.job.rules.checks import CheckFailed, CheckGap, CheckStale, checks, is_settled
from agentic_runner.job.terms import branch_checks, job_checks
from agentic_runner.measure.answers import borrow_undelivered_runs
from agentic_runner.measure.checks import run_checks
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.runs import runs_of
from agentic_runner.messages.gaps import worded
from agentic_runner.messages.spelling import signed
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Fresh, Only, chosen_checks
from control_plane_schema.documents.reply import Reply
from control_plane_schema.run.process import log_end

_TAILS_SHOWN, _TAIL_BYTES = 3, 600


def check(call: Call, name: NameOrJob = "", fresh: Fresh = False, only: Only = "") -> Reply:
    """Run the checks that have no pass on this tree, each distinct command once."""
    with writing(call, name) as journal:
        board = read_board(call, journal)
        borrow_undelivered_runs(call, journal, board)
    listed = chosen_checks(branch_checks(board.job.plan, name) if name else job_checks(board.job), only)
    batch = run_checks(call, journal, board, listed, name, fresh)

    board = read_board(call, journal, cast(Survey, batch.tree))
    runs = runs_of(journal, board, listed, name)
    gaps = list(checks(board.job, listed, runs, name))
    for gap in gaps:
        if isinstance(gap, CheckStale):
            gap.rewritten = batch.rewritten.get(gap.check.command)

    answer = Reply(
        lines=[_tally(len(listed), runs, batch.ran), *_failures(call, gaps)],
        gaps=worded(call, board, gaps),
        data={"job": journal.id, "runs": {each.id: runs.get(each.command) for each in listed}},
    )
    if not gaps:
        may_deliver = name in board.in_state("running") and name not in board.stale
        answer.next = signed(call, f"deliver {name}") if may_deliver else next_for(call, journal, board)
    return answer


def _tally(total: int, runs: Runs, ran_now: Runs) -> str:
    settled = [run for run in runs.values() if is_settled(run)]
    waived = sum(run.waived for run in settled)
    reused = sum(run.command not in ran_now for run in settled)
    parts = [f"{len(settled) - waived}/{total} checks passed"]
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
