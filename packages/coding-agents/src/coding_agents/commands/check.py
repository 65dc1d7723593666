from typing import Annotated

from typer import Option

from coding_agents.commands.lookup import writing
from coding_agents.measure.changes import measure_changes
from coding_agents.measure.facts import gather_facts
from coding_agents.measure.output.trouble import failure_in_log
from coding_agents.measure.running.check_order import quickest_first, remember_times
from coding_agents.measure.running.checks import TaskPolicy, borrow_passes, check_gaps
from coding_agents.measure.running.formatters import Formatting, run_formatters
from coding_agents.messages import lines, proof
from coding_agents.messages.gaps import in_words
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import next_words
from coding_agents.proof.for_task import examine_task
from coding_agents.task.facts import Facts
from coding_agents.task.state import Task
from control_plane_schema.console import options as shared
from control_plane_schema.console.boundary import progress
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import ReceiptBase
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.reply import Reply
from control_plane_schema.journal.journal import Journal
from control_plane_schema.run.batch import Batch, check_running

# Cut: Failed checks whose last lines the reply of `check` shows. The logs have all.
_TAILS_SHOWN = 3


def check(
    call: Call,
    fresh: shared.Fresh = False,
    only: shared.Only = "",
    receipt: shared.Receipts = None,
    require: shared.Required = None,
    base: ReceiptBase = "",
    with_proof: Annotated[bool, Option("--proof", help="With --receipt: repeat the proof too.")] = False,
) -> Reply:
    """Run the checks that have no pass on this tree.

    Each check runs with bash from the repository's root, with `CI=1` and no input. It fails at its first failing
    command, also in `a; b`, `a | b`, loops, `a & wait` and `bash -c 'a; b'`; write `a || true` where one may fail. A
    script file that it calls keeps its own rules. Every process that it started ends with it, daemons too: a job that
    nothing waits for counts only if it has failed by then.

    Known test runners and linters run quickest first. Any other command, and one that writes (`--fix`, `--cov`, `>`),
    keeps its place. If a file that a check depends on is written during the run, the check runs once more; that run
    counts if no content changed. A second `check` waits for the first, and shares its result.

    A run whose output counts a failure has failed, whatever its exit status. One that exits 0 is `no-tests` if it
    starts a known test runner and shows no test that ran, or if it printed a summary before and prints none now. A
    program that is not installed is reported as missing, and proves no fix. Once the checks pass, the proof follows.
    """
    shared.refuse_receipt_misuse(receipt, bool(only), {"--require": require, "--base": base, "--proof": with_proof})
    if receipt:
        from coding_agents.receipt.remeasure import remeasure

        return remeasure(call, [call.locate(name) for name in receipt], require or [], base, with_proof)

    with writing(call) as journal:
        checks = shared.chosen_checks(journal.state.terms.checks, only)
        before = measure_changes(call, journal)
        if not fresh:
            borrow_passes(call, journal, before)
    formatting = run_formatters(call, journal, before)
    before = formatting.now
    batch = Batch(call.store, journal, call.caller, before.tree, TaskPolicy(call, journal, before))
    with check_running(journal):
        batch.run(quickest_first(call.store, checks), journal.state.terms.timeout, fresh, progress)
        remember_times(call.store, batch.ran.values())
        tree = batch.tree
        examine_task(call, journal, gather_facts(call, journal, tree))
    facts = gather_facts(call, journal, tree)
    return _reply(call, journal, facts, batch, checks, formatting)


def _reply(
    call: Call, journal: Journal[Task], facts: Facts, batch: Batch, checks: list[Check], formatting: Formatting
) -> Reply:
    task = journal.state
    gaps = check_gaps(task, facts, batch, checks)
    told = _formatted(call, formatting) + _results(call, facts, batch, checks, {gap.id for gap in gaps})
    if not checks:
        told.append("This task has no check")
    if not (gaps and facts.proof_was_cut_short):  # Old failures do not hold up the proof.
        told += _proof_lines(call, journal, facts)
    runs = {each.id: facts.runs.get(each.id) for each in checks}
    data = {"task": journal.id, "runs": runs} | proof.as_data(facts.proof, facts.doubts)
    reply = Reply(lines=told, gaps=in_words(gaps, spelling_for(call, journal)), data=data)
    # For the parent, a failure may only show that work is still out.
    if not gaps or (task.open_assignments() and not task.is_worker(call.caller)):
        reply.next = next_words(call, journal, facts)
    return reply


def _proof_lines(call: Call, journal: Journal[Task], facts: Facts) -> list[str]:
    if facts.proof is None:
        return []
    told = proof.lines(facts.proof)
    if facts.proof.can_go_on:
        told.append("Another `check` takes the proof further")
    if facts.proof.no_longer_run:
        told.append(f"No longer run: {lines.files(facts.proof.no_longer_run)}")
    terms = journal.state.terms
    heading = "Doubts (remove each that you can, and check again; the reviewer answers the rest):"
    if terms.solo or terms.is_audit:
        heading = "Doubts:"
    return told + proof.listed_doubts(call, journal.folder, facts.doubts, heading)


def _formatted(call: Call, formatting: Formatting) -> list[str]:
    """A formatter that fails is no gap: the checks judge the files as it left them."""
    told = []
    if formatting.rewritten:
        told.append(f"Formatted: {lines.files(formatting.rewritten)}")
    for run in formatting.failures[:_TAILS_SHOWN]:
        told.append(f"Formatter `{run.command}`: {run.describe()}; log: {call.printed(call.root / run.log)}")
    return told


def _results(call: Call, facts: Facts, batch: Batch, checks: list[Check], with_gap: set[str]) -> list[str]:
    """A line for each check that has no gap to speak for it, and the log of each that has just failed."""
    told, failures = [], 0
    for each in checks:
        run = facts.runs.get(each.id) or batch.ran.get(each.command)
        is_new = each.command in batch.ran
        if run is None:
            continue
        if each.id not in with_gap:
            told.append(_result(each, run, is_new))
        if is_new and run.outcome != "passed":
            log = call.root / run.log
            told.append(f"{each.id} log: {call.printed(log)}")
            failures += 1
            if failures <= _TAILS_SHOWN:
                told += failure_in_log(log).splitlines()
    return told


def _result(check: Check, run: Run, is_new: bool) -> str:
    line = f"{check.id} {run.describe()}"
    if not run.counts and not run.cannot_fail:
        line += " (tests not counted)"
    if not is_new:
        line += ", already run"
    return line
