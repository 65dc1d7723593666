"""Turns the standings into the one next step for the thread that leads the job. No I/O."""

from dataclasses import dataclass
from itertools import chain

from agentic_runner import judge
from agentic_runner.board import Board


@dataclass(frozen=True)
class Step:
    """Either `text`, or branches to hand out, or running ones to wait for."""

    text: str = ""
    start: tuple[str, ...] = ()
    awaited: tuple[str, ...] = ()


def next_step(board: Board) -> Step:
    """Gaps are taken one at a time, since judging every check of a large job is slow."""
    command, progress = board.facts.command, board.job.progress
    if gap := next(chain(judge.briefs(board), judge.commits(board)), None):
        return Step(gap.fix)
    free = [name for name in board.having("ready", "stale") if board.may_start(name)]
    if start := tuple(name for name in free if progress[name].state != "running"):
        return Step(start=start)
    if running := tuple(name for name in board.in_state("running") if board.may_start(name)):
        return Step(awaited=running)
    if stuck := [name for name in board.having("blocked", "cancelled") if not progress[name].paused]:
        return Step(judge.way_on(board, next((name for name in stuck if not board.awaited(name)), stuck[0])))
    if paused := board.paused():
        return Step(f"when the pause is over, {command('resume' if paused[1:] else f'resume {paused[0]}')}")
    gap = next(
        chain(judge.scope(board), judge.branches(board), judge.final_checks(board), judge.approvals(board)), None
    )
    if gap and gap.code in ("check-missing", "check-stale") and not any(judge.approvals(board)):
        return Step(f"{command('check')} && {command('converge')}")
    return Step(gap.fix if gap else command("converge"))
