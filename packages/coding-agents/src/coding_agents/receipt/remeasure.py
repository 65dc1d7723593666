"""Measures receipts again: their files, the branch that they came with, and their checks. It uses no state."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from coding_agents.measure.output.tally import read_log
from coding_agents.measure.output.trouble import failure_tail
from coding_agents.measure.running.counting import execute_counted
from coding_agents.measure.running.results import interpret
from coding_agents.messages import proof as proof_words
from coding_agents.messages.lines import files, names_of_tests
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.receipt.read import Differences, differences, read_receipts
from coding_agents.task.proof import Proof
from coding_agents.task.rules.checks import waivable_failures
from control_plane_schema.console import remeasuring
from control_plane_schema.console.call import Call
from control_plane_schema.console.comparison import comparison_lines, file_gaps
from control_plane_schema.console.remeasuring import DueCheck
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap, Reply
from control_plane_schema.documents.text import counted, some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.tree.snapshot import snapshot

_TAIL = 4000  # No log is kept, so the reply shows more of a failure than `check` does.
_ANEW = "prove the files as they are now in a new task, and send its receipt"


@dataclass
class _Results:
    gaps: list[Gap]
    lines: list[str]
    runs: dict[str, Run] = field(default_factory=dict)
    proof: Proof | None = None


def remeasure(call: Call, paths: list[Path], required: list[str], base: str, with_proof: bool) -> Reply:
    receipts = read_receipts(paths)
    now = snapshot(call.root)
    required = [remeasuring.as_shared(command, call.root) for command in required]
    found = differences(call.root, now, receipts, base, paths)
    due = remeasuring.checks_in(receipts)
    results = _Results(gaps=list(remeasuring.not_done(receipts, "task")), lines=[])
    results.gaps += remeasuring.unfit_checks(due, required, "Give the task that very command with --check")
    results.gaps += file_gaps(found.files, _ANEW)
    results.lines += _file_lines(found, receipts[0].base)
    if results.gaps:
        results.lines += [f"{each}: not run" for each in due]
    else:
        _run_checks(call.root, due, required, results)
        now = snapshot(call.root, Tree(large=now.large))
        results.gaps += remeasuring.rewritten_by_checks(call.root, now, found.files.expected, _ANEW)
    if with_proof and not results.gaps:
        _repeat_proof(call, now, receipts, results)
    return _reply(receipts, found, results)


def _run_checks(root: Path, due: list[DueCheck[TaskEvidence]], required: list[str], results: _Results) -> None:
    for each in due:
        run, tail = _run(root, each)
        results.runs[each.label] = run
        results.lines.append(f"{each}: {run.describe()}")
        if not _is_accepted(each.evidence, run, each.check.command in required):
            results.gaps.append(_failure(each.label, run))
            results.lines += [f"  {line}" for line in tail.splitlines()]
        elif run.outcome != "passed":
            results.lines.append(f"  Accepted, as in the receipt: {some(waivable_failures(run), 20) or run.outcome}")


def _repeat_proof(call: Call, now: Tree, receipts: list[TaskEvidence], results: _Results) -> None:
    from coding_agents.receipt.repeated_proof import proof_gaps, repeat_proof  # It imports the parsers.

    results.proof = repeat_proof(call, now, receipts, list(results.runs.values()))
    results.lines += proof_words.lines(results.proof)
    results.gaps += proof_gaps(results.proof, receipts, _ANEW)


def _reply(receipts: list[TaskEvidence], found: Differences, results: _Results) -> Reply:
    gaps = results.gaps
    data = {
        "task": receipts[-1].id,
        "holds": not gaps,
        "runs": results.runs,
        "proof": results.proof,
        "base": found.files.base or None,
        "unaccounted": found.files.unaccounted,
        "other_differences": found.others,
    }
    lines = [*remeasuring.opening_lines(receipts, holds=not gaps), *results.lines]
    if gaps:
        return Reply(lines=lines, gaps=gaps, data=data)
    verdicts = counted(sum(len(evidence.verdicts) for evidence in receipts), "verdict")
    return Reply(lines=lines, next=f"read the {verdicts}: no command can measure those again", data=data)


def _file_lines(found: Differences, first_base: str) -> Iterator[str]:
    yield from comparison_lines(found.files)
    if found.others is None:
        yield f"Other files differ; to list them, fetch commit {first_base}"
    elif found.others and found.files.base:
        yield f"Other differences, not judged: {files(found.others, 50)}"
    elif found.others:
        yield f"Other differences, not judged without --base: {files(found.others, 50)}"


def _run(root: Path, due: DueCheck[TaskEvidence]) -> tuple[Run, str]:
    """The run, and the end of what it printed."""
    run, output = remeasuring.run_again(root, due, read_log, execute_counted)
    return interpret(root, due.check, run, output, due.evidence.runs), failure_tail(output, _TAIL)


def _is_accepted(evidence: TaskEvidence, run: Run, is_required: bool) -> bool:
    if run.outcome == "passed" or evidence.accepts_failures(run):
        return True
    # A receipt may have waived `no-tests` or a whole check, and a failed check is an audit's result.
    as_recorded = any((each.command, each.outcome) == (run.command, run.outcome) for each in evidence.runs)
    if is_required or not as_recorded:
        return False
    return run.outcome == "no-tests" or evidence.contract.is_audit or evidence.waives("check-failed", run.command)


def _failure(label: str, run: Run) -> Gap:
    if run.outcome in ("missing", "sandbox"):
        fix = "Give it what it needs here, and run this again"
    else:
        fix = f"Mend {names_of_tests(waivable_failures(run), 3, 80) or 'it'}; then {_ANEW}"
    code: GapCode = "no-tests" if run.outcome == "no-tests" else "check-failed"
    return Gap(code=code, subject=label, message=run.describe(), fix=fix)
