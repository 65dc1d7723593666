"""Turns a job's standings and the measured facts into gaps. No I/O.

With no gap left, these hold:
- the briefs are the frozen ones, HEAD obeys the commit policy, and every change lies in some branch's scope;
- every branch is delivered, fresh and not paused, and its outputs exist;
- every check passed on this very tree, or its failure there is waived;
- every approver has approved the bytes that are there now.
"""

import shlex
from collections.abc import Iterable, Iterator

from agentic_runner.board import Board
from agentic_runner.job import Job
from agentic_runner.terms import job_checks
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.text import clip, flags

WAIVED = "waived"


def judge(board: Board) -> list[Gap]:
    rules = (briefs, commits, scope, branches, final_checks, approvals)
    return [gap for rule in rules for gap in rule(board)]


def amendment(board: Board, more: str = "") -> str:
    return board.facts.command(f"plan {shlex.quote(board.job.plan_file.path)} --why TEXT {more}".strip())


def briefs(board: Board) -> Iterator[Gap]:
    fix = f"Ask the user: to adopt the edit, `{amendment(board)}`; undo it only if it is yours"
    for path in board.facts.edited_briefs:
        if is_in_use(board, path):
            yield Gap(code="brief-changed", subject=path, message="changed since it was frozen", fix=fix)


def is_in_use(board: Board, brief: str) -> bool:
    return any(board.job.progress[name].makers for name, each in board.graph.branches.items() if each.brief == brief)


def commits(board: Board) -> Iterator[Gap]:
    if board.facts.tree.has_commits_since(board.facts.baseline) and not board.job.plan.commits:
        rebase = amendment(board, "--rebase")
        fix = f"Ask the user: for their own commits or a pull, `{rebase}`; to allow the owners', plan commits = true"
        yield Gap(code="committed", subject="HEAD", message="moved, though commits are forbidden", fix=fix)


def scope(board: Board) -> Iterator[Gap]:
    facts = board.facts
    strays = [path for path in facts.changes if not board.graph.owners(path) and path not in facts.ignored]
    theirs = flags("--theirs", strays) if len(strays) <= 3 and len("".join(strays)) < 150 else "--theirs PATH"
    pull = "; if it came with a pull, --rebase" if facts.tree.has_commits_since(facts.baseline) else ""
    fix = (
        f"Ask the user: if the edit is theirs, `{amendment(board, theirs)}`{pull}; if the job needs it, plan it into"
        " a branch's scope. Undo it only if you know that it is yours"
    )
    for path in strays:
        yield Gap(code="out-of-scope", subject=path, message="changed outside every branch's scope", fix=fix)


def branches(board: Board) -> Iterator[Gap]:
    command, few = board.facts.command, len(board.standings) - len(board.having("delivered")) <= 5
    for name, standing in board.standings.items():
        progress = board.job.progress[name]
        if standing == "delivered" and not progress.paused:
            yield from missing_outputs(board, name)
            continue
        fix = way_on(board, name) if few else command("status")
        if standing == "stale":
            yield Gap(code="branch-stale", subject=name, message=board.why_stale[name], fix=fix)
        if progress.state != "delivered" or progress.paused:
            state = "paused" if progress.state == "delivered" else standing
            message = f"{state}: {clip(progress.note, 200)}" if progress.note else state
            yield Gap(code="branch-open", subject=name, message=message, fix=fix)


def way_on(board: Board, name: str) -> str:
    progress, command = board.job.progress[name], board.facts.command
    if progress.state == "cancelled":
        return f"Ask the user: run `{amendment(board)}` as it is to reopen {name}, or with its table removed to drop it"
    if progress.paused:
        return command(f"resume {name}")
    if board.awaited(name):
        return f"First what it needs: `{command('status')}`"
    if progress.state == "blocked":
        return (
            f"Clear the blocker and have its owner run `{command(f'take {name}')}`, or ask the user to change the plan"
        )
    if progress.state == "running" and name not in board.why_stale:
        return f"`{command(f'deliver {name}')}` once it is done"
    return command(f"take {name}")


def missing_outputs(board: Board, name: str) -> Iterator[Gap]:
    fix = f"Make it, or `{board.facts.command(f'deliver {name} --blocked WHY')}`"
    for entry in board.missing_outputs(name):
        yield Gap(code="output-missing", subject=entry, message=f"{name} must produce it", fix=fix)


def final_checks(board: Board) -> Iterator[Gap]:
    return checks(board, job_checks(board.job), "")


def checks(board: Board, listed: Iterable[Check], branch: str) -> Iterator[Gap]:
    again = board.facts.command(f"check {branch}".strip())
    ever_ran = {run.command for run in board.job.runs}
    for check in listed:
        run, told = board.facts.run_of(check, branch), f"`{clip(check.command, 80)}`"
        if run is None:
            ran = check.command in ever_ran
            code, message = ("check-stale", "ran on other files") if ran else ("check-missing", "never ran")
            yield Gap(code=code, subject=check.id, message=f"{told} {message}", fix=again)
        elif not is_settled(run):
            fix = _check_fix(board, run, branch, again)
            yield Gap(code="check-failed", subject=check.id, message=f"{told} {run.describe()}", fix=fix)


def is_settled(run: Run) -> bool:
    return run.outcome == "passed" or run.cause.startswith(WAIVED)


def is_waivable(job: Job, run: Run) -> bool:
    """The job cannot tell one failing test from another, so it must ask again whenever the tree has moved."""
    proofs = (each.proof for name in job.plan.branch for each in job.progress[name].deliveries[-1:])
    return run.outcome == "failed" and not is_settled(run) and any(p and run.command in p.waived for p in proofs)


def approvals(board: Board) -> Iterator[Gap]:
    for name in board.having("delivered"):
        approver = board.graph.branches[name].approver
        if approver and not is_approved(board, name):
            approve = board.facts.command(f"approve {name} {flags('--as', [approver])}")
            fix = f"Ask the user: only once {clip(approver, 60)} has seen these files and agreed, `{approve}`"
            why = "an earlier approval was for other bytes or by another" if board.job.progress[name].approval else ""
            yield Gap(code="approval-missing", subject=name, message=why or "not approved yet", fix=fix)


def is_approved(board: Board, name: str) -> bool:
    approval, approver = board.job.progress[name].approval, board.graph.branches[name].approver
    return approval is not None and (approval.name, approval.content) == (approver, board.content(name))


def _check_fix(board: Board, run: Run, branch: str, again: str) -> str:
    if run.outcome == "missing":
        return f"Install it and run `{again}`, or ask the user for the right command and amend the plan"
    if run.outcome == "timed-out":
        return f"Mend what hangs and run `{again}`, or amend the plan with a longer timeout"
    if is_waivable(board.job, run):
        waive = board.facts.command("waive check-failed --why TEXT")
        return f"Ask the user: if {run.log} shows only the failures that its coding task waived, `{waive}`"
    if branch:
        return f"Mend it, then `{again}`"
    listing = (name for name, each in board.graph.branches.items() for one in each.checks if one.command == run.command)
    take = board.facts.command(f"take {next(listing, 'BRANCH')} --over")
    return (
        f"Have its owner mend it after `{take}`, then `{again}`. If the check is at fault, ask the user to replace it"
    )
