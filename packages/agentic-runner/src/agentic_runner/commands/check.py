import os
from typing import Annotated

from typer import Option

from agentic_runner import judge, pairing
from agentic_runner.call import Call
from agentic_runner.checking import JobChecks
from agentic_runner.commands import options as flag
from agentic_runner.terms import branch_contract, job_checks
from agentic_runner.work import Work
from control_plane_schema.console.boundary import progress
from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import clip, some
from control_plane_schema.run.process import log_end

_TAILS_SHOWN, _TAIL_BYTES = 3, 600


def check(
    call: Call,
    name: flag.NameOrJob = "",
    fresh: Annotated[bool, Option("--fresh", help="Also run those that passed on this tree.")] = False,
    only: Annotated[str, Option(metavar="COMMAND", help="Run the one check that is spelt so.")] = "",
) -> Reply:
    """Run the checks that have no pass on this tree, each distinct command once."""
    with call.writing(name) as journal:
        work = Work(call, journal)
        pairing.adopt_undelivered_runs(work)
    listed = branch_contract(work.job.plan, name).checks if name else job_checks(work.job)
    checks = [each for each in listed if only.strip() in ("", each.command)]
    if only and not checks:
        fix = f"Use one of: {some([each.command for each in listed], 8, '; ')}"
        raise refusal("unknown-id", "no check is spelt so", fix, only)
    batch = JobChecks(work, name)
    batch.run(checks, work.job.plan.timeout, fresh, progress)
    return _reply(batch, checks, name)


def _reply(batch: JobChecks, checks: list[Check], name: str) -> Reply:
    work = batch.work
    gaps = {gap.subject: gap for gap in judge.checks(work.board, checks, name)}
    runs = {each.id: work.run_of(each, name) for each in checks}
    passed = [each for each in checks if each.id not in gaps]
    waived = sum(run.outcome != "passed" for each in passed if (run := runs[each.id]))
    reused = sum(each.command not in batch.ran for each in passed)
    lines = [f"{len(passed) - waived}/{len(checks)} checks passed"]
    lines[0] += f", {waived} waived" * bool(waived) + f", {reused} already run" * bool(reused)
    for each in [each for each in checks if each.id in gaps][:_TAILS_SHOWN]:
        if run := runs[each.id]:
            log = work.call.root / run.log
            lines += [
                f"{each.id} log: {work.call.printed(log)}",
                *filter(str.strip, log_end(log, _TAIL_BYTES).splitlines()),
            ]
        elif moved := batch.rewritten.get(each.command):
            gaps[each.id].message = f"{clip(some(moved, 5), 300)} changed while it ran"
            gaps[each.id].fix = f"`{gaps[each.id].fix}` again; a check must not rewrite outputs or tracked files"
    if gaps and any(name.startswith("CODEX_SANDBOX") for name in os.environ):
        lines.append("If the sandbox is the cause, ask the user to approve this outside it, with --only COMMAND")
    if gaps:
        return Reply(lines=lines, gaps=list(gaps.values()), data={"job": work.journal.id, "runs": runs})
    reply = work.reply(*lines, runs=runs)
    if name and work.job.progress[name].state == "running" and name not in work.board.why_stale:
        reply.next = work.call.command(f"deliver {name}")
    return reply
