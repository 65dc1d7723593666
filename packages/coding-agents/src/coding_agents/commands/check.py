from typing import Annotated

from typer import Option

from coding_agents.call import Call
from coding_agents.commands import options as flag
from coding_agents.measure.checks import TaskChecks, borrow_passes
from coding_agents.measure.output.trouble import failure_tail
from coding_agents.messages import lines as describing
from coding_agents.work import Work
from control_plane_schema.console.boundary import progress
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.reply import Gap, Reply, refusal
from control_plane_schema.run.process import log_end

_TAILS_SHOWN, _LOG_END = 3, 200_000


def check(
    call: Call,
    fresh: Annotated[bool, Option("--fresh", help="Also run those that passed on this tree.")] = False,
    only: Annotated[str, Option(metavar="COMMAND", help="Run the one check that is spelt so.")] = "",
    receipt: Annotated[str, Option(metavar="FILE", help="Measure a receipt again; needs no task.")] = "",
    require: Annotated[flag.Texts, Option(metavar="COMMAND", help="With --receipt: a check that it must hold.")] = None,
) -> Reply:
    """Run the checks that have no pass on this tree."""
    if receipt and only:
        raise refusal("usage", "a receipt is measured whole", "Leave it out", "--only", status=2)
    if receipt:
        from coding_agents.receipt.remeasure import remeasure

        return remeasure(call, call.locate(receipt), require or [])
    if require:
        raise refusal("usage", "goes with --receipt", "Name the receipt", "--require", status=2)
    with call.writing() as journal:
        work = Work(call, journal)
        if not fresh:
            borrow_passes(work)
    terms = work.task.terms
    checks = [each for each in terms.checks if only.strip() in ("", each.command)]
    if only and not checks:
        raise refusal("unknown-id", "no check is spelt so", f"Use one of: {'; '.join(describing.checks(terms))}", only)
    batch = TaskChecks(work)
    batch.run(checks, terms.timeout, fresh, progress)
    return _reply(batch, checks)


def _reply(batch: TaskChecks, checks: list[Check]) -> Reply:
    work, lines, tails = batch.work, [], 0
    gaps = {gap.subject: gap for gap in work.gaps if gap.code.startswith("check-") or gap.code == "no-tests"}
    for each in checks:
        run = work.facts.runs.get(each.id) or batch.ran.get(each.command)
        if run is None:
            continue
        if each.id not in work.facts.runs and (moved := batch.rewritten[each.command]):
            gaps[each.id] = _rewrote(work, each, run, moved)
        if each.id not in gaps:
            uncounted = "" if run.counts else " (tests not counted)"
            lines.append(
                f"{each.id} {run.describe()}{uncounted}" + ("" if each.command in batch.ran else ", already run")
            )
        if run.outcome != "passed" and each.command in batch.ran:
            log = work.call.root / run.log
            lines.append(f"{each.id} log: {work.call.printed(log)}")
            if (tails := tails + 1) <= _TAILS_SHOWN:
                lines += failure_tail(log_end(log, _LOG_END)).splitlines()
    reply = work.reply(*lines, runs={each.id: work.facts.runs.get(each.id) for each in checks})
    reply.gaps = [gaps[each.id] for each in checks if each.id in gaps]
    if reply.gaps:
        reply.next = ""
    return reply


def _rewrote(work: Work, check: Check, run: Run, moved: list[str]) -> Gap:
    fix = f"`{work.command('check')}` again"
    if not work.tree.untracked.issuperset(moved):
        fix += ". Ask the user, if it rewrites a tracked file every time, for a --check that does not"
    message = f"{run.describe()}, but these changed while it ran: {describing.files(moved)}"
    return Gap(code="check-stale", subject=check.id, message=message, fix=fix)
