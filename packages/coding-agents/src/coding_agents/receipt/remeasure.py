"""Measures receipts again: their files, the branch that they came with, and their checks. It uses no state."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from coding_agents.measure.output.tally import read_log
from coding_agents.measure.output.trouble import failure_tail
from coding_agents.measure.results import interpret
from coding_agents.messages import proof as proof_words
from coding_agents.messages.lines import files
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
from control_plane_schema.documents.text import clip, counted, some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.tree.snapshot import snapshot

_TAIL = 4000  # No log is kept, so the reply shows more of a failure than `check` does.
_ANEW = "prove the files as they are now in a new task, and send its receipt"


@dataclass
class _Findings:
    gaps: list[Gap]
    lines: list[str]
    runs: dict[str, Run] = field(default_factory=dict)
    proof: Proof | None = None


def remeasure(call: Call, paths: list[Path], required: list[str], base: str, with_proof: bool) -> Reply:
    receipts, now = read_receipts(paths), snapshot(call.root)
    required = [remeasuring.as_shared(command, call.root) for command in required]
    found, due = differences(call.root, now, receipts, base, paths), remeasuring.checks_in(receipts)
    findings = _Findings(gaps=list(remeasuring.not_done(receipts, "task")), lines=[])
    findings.gaps += remeasuring.unfit_checks(due, required, "Give the task that very command with --check")
    findings.gaps += file_gaps(found.files, _ANEW)
    findings.lines += _file_lines(found, receipts[0].base)
    if findings.gaps:
        findings.lines += [f"{each}: not run" for each in due]
    else:
        _run_checks(call.root, due, required, findings)
        now = snapshot(call.root, Tree(large=now.large))
        findings.gaps += remeasuring.rewritten_by_checks(call.root, now, found.files.expected, _ANEW)
    if with_proof and not findings.gaps:
        _repeat_proof(call, now, receipts, findings)
    return _reply(receipts, found, findings)


def _run_checks(root: Path, due: list[DueCheck[TaskEvidence]], required: list[str], findings: _Findings) -> None:
    for each in due:
        run, tail = _run(root, each)
        findings.runs[each.label] = run
        findings.lines.append(f"{each}: {run.describe()}")
        if not _is_accepted(each.evidence, run, each.check.command in required):
            findings.gaps.append(_failure(each.label, run))
            findings.lines += [f"  {line}" for line in tail.splitlines()]
        elif run.outcome != "passed":
            findings.lines.append(f"  Accepted, as in the receipt: {some(waivable_failures(run), 20) or run.outcome}")


def _repeat_proof(call: Call, now: Tree, receipts: list[TaskEvidence], findings: _Findings) -> None:
    from coding_agents.receipt.repeated_proof import proof_gaps, repeat_proof  # It imports the parsers.

    findings.proof = repeat_proof(call, now, receipts, list(findings.runs.values()))
    findings.lines += proof_words.lines(findings.proof)
    findings.gaps += proof_gaps(findings.proof, receipts, _ANEW)


def _reply(receipts: list[TaskEvidence], found: Differences, findings: _Findings) -> Reply:
    gaps = findings.gaps
    data = {
        "task": receipts[-1].id,
        "holds": not gaps,
        "runs": findings.runs,
        "proof": findings.proof,
        "base": found.files.base or None,
        "unaccounted": found.files.unaccounted,
        "other_differences": found.others,
    }
    verdicts = counted(sum(len(evidence.verdicts) for evidence in receipts), "verdict")
    step = "" if gaps else f"read the {verdicts}: no command can measure those again"
    lines = [*remeasuring.opening_lines(receipts, holds=not gaps), *findings.lines]
    return Reply(lines=lines, gaps=gaps, next=step, data=data)


def _file_lines(found: Differences, first_base: str) -> Iterator[str]:
    yield from comparison_lines(found.files)
    if found.others is None:
        yield f"Other files differ; to list them, fetch commit {first_base}"
    elif found.others:
        hint = "" if found.files.base else " without --base"
        yield f"Other differences, not judged{hint}: {files(found.others, 50)}"


def _run(root: Path, due: DueCheck[TaskEvidence]) -> tuple[Run, str]:
    """The run, and the end of what it printed."""
    run, output = remeasuring.run_again(root, due, read_log)
    return interpret(root, due.check, run, output, due.evidence.runs), failure_tail(output, _TAIL)


def _is_accepted(evidence: TaskEvidence, run: Run, is_required: bool) -> bool:
    failing = waivable_failures(run)
    if run.outcome == "passed" or (failing and set(failing) <= set(evidence.waived_tests)):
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
        fix = f"Mend {clip(some(waivable_failures(run), 3), 150) or 'it'}; then {_ANEW}"
    code: GapCode = "no-tests" if run.outcome == "no-tests" else "check-failed"
    return Gap(code=code, subject=label, message=run.describe(), fix=fix)
