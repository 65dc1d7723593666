"""Measures receipts again: their files, the branch that they came with, and their checks. It uses no state."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from coding_agents.measure.output.tally import read_log
from coding_agents.measure.output.trouble import failure_tail
from coding_agents.measure.results import interpret
from coding_agents.messages import proof as proof_words
from coding_agents.messages.lines import files
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.receipt.read import Differences, differences, read_receipts
from coding_agents.task.proof import Proof
from coding_agents.task.rules.checks import waivable_failures
from control_plane_schema.console.boundary import progress
from control_plane_schema.console.call import Call
from control_plane_schema.console.comparison import file_gaps
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap, Reply
from control_plane_schema.documents.text import MASK, clip, counted, one_line, shareable, some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.run.agent_commands import launched_agent
from control_plane_schema.run.process import execute
from control_plane_schema.tree.branch import differing_entries
from control_plane_schema.tree.snapshot import snapshot

_TAIL = 4000  # No log is kept, so the reply shows more of a failure than `check` does.
_ANEW = "prove the files as they are now in a new task, and send its receipt"


class _Due(NamedTuple):
    """A check to run, and the latest receipt that holds it."""

    label: str
    check: Check
    evidence: TaskEvidence

    def __str__(self) -> str:
        return f"{self.label} `{one_line(self.check.command)}`"


@dataclass
class _Findings:
    gaps: list[Gap]
    lines: list[str]
    runs: dict[str, Run] = field(default_factory=dict)
    proof: Proof | None = None


def remeasure(call: Call, paths: list[Path], required: list[str], base: str, with_proof: bool) -> Reply:
    receipts, now = read_receipts(paths), snapshot(call.root)
    required = [_as_shared(command.strip(), call.root) for command in required]
    found, due = differences(call.root, now, receipts, base, paths), _due_checks(receipts)
    findings = _Findings(
        gaps=[*_not_done(receipts), *_unfit_checks(due, required), *file_gaps(found.files, _ANEW)],
        lines=[*_claims(receipts), *_file_lines(found, receipts[0].base)],
    )
    if findings.gaps:
        findings.lines += [f"{each}: not run" for each in due]
    else:
        _run_checks(call.root, due, required, findings)
        now = snapshot(call.root, Tree(large=now.large))
        findings.gaps += map(_rewritten, differing_entries(call.root, now, found.files.expected))
    if with_proof and not findings.gaps:
        _repeat_proof(call, now, receipts, findings)
    return _reply(receipts, found, findings)


def _run_checks(root: Path, due: list[_Due], required: list[str], findings: _Findings) -> None:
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
    return Reply(lines=[_headline(receipts, holds=not gaps), *findings.lines], gaps=gaps, next=step, data=data)


def _headline(receipts: list[TaskEvidence], holds: bool) -> str:
    ids = some([clip(evidence.id, 64) for evidence in receipts])
    if len(receipts) == 1:
        return f"The receipt of {ids} {'holds' if holds else 'does not hold'}"
    return f"The receipts of {ids} {'hold' if holds else 'do not hold'}"


def _claims(receipts: list[TaskEvidence]) -> Iterator[str]:
    for evidence in receipts:
        speaker = "It" if len(receipts) == 1 else clip(evidence.id, 64)
        yield f"{speaker} says: {clip(evidence.summary, 300)}"
        yield from (clip(notice, 300) for notice in evidence.notices[:20])


def _file_lines(found: Differences, first_base: str) -> Iterator[str]:
    expected, differing = len(found.files.expected), len(found.files.differing)
    yield f"Files: {expected - differing}/{expected} match" if expected else "Files: none changed, so none is compared"
    if found.files.base and not found.files.unaccounted and not differing:
        yield f"Every change since {found.files.base[:12]} is accounted for"
    if found.others is None:
        yield f"Other files differ; to list them, fetch commit {first_base}"
    elif found.others:
        hint = "" if found.files.base else " without --base"
        yield f"Other differences, not judged{hint}: {files(found.others, 50)}"


def _due_checks(receipts: list[TaskEvidence]) -> list[_Due]:
    by_command = {}
    for number, evidence in enumerate(receipts, 1):
        has_namesake = sum(other.id == evidence.id for other in receipts) > 1
        task = f"{evidence.id}#{number}" if has_namesake else evidence.id
        for check in evidence.contract.checks:
            label = check.id if len(receipts) == 1 else f"{task} {check.id}"
            by_command[check.command] = _Due(label, check, evidence)
    return list(by_command.values())


def _as_shared(command: str, root: Path) -> str:
    """A receipt spells the repository's folder and the home folder short."""
    return shareable(command, str(root), {"HOME": os.environ.get("HOME", "")})


def _not_done(receipts: list[TaskEvidence]) -> Iterator[Gap]:
    for evidence in receipts:
        if evidence.outcome != "done":
            fix = "Finish the work in a new task, and send its receipt in place of this one"
            yield Gap(code="receipt-mismatch", subject=evidence.id, message=f"is {evidence.outcome}, not done", fix=fix)


def _unfit_checks(due: list[_Due], required: list[str]) -> Iterator[Gap]:
    commands = {each.check.command for each in due}
    for command in required:
        if command not in commands:
            fix = "Give the task that very command with --check, and send the new receipt"
            yield Gap(code="check-missing", subject=command, message="required, but not among its checks", fix=fix)
    for label, check, _ in due:
        if MASK in check.command and check.command not in required:
            fix = "Let the check read it from a variable, as $NAME. If it was typed so, name it with --require"
            message = f"has {MASK}, which stands for a masked secret"
            yield Gap(code="receipt-invalid", subject=label, message=message, fix=fix)
        agent = launched_agent(check.command)
        if agent:
            fix = "Use a check that starts no agent"
            yield Gap(code="worker-launch", subject=label, message=f"would start {agent}", fix=fix)


def _run(root: Path, due: _Due) -> tuple[Run, str]:
    """The run, and the end of what it printed."""
    with tempfile.TemporaryDirectory() as scratch, progress([due.check]):
        log = Path(scratch, "log")
        run = execute(due.check.command, root, log, min(due.evidence.contract.timeout, 10**9))
        output, run.log = read_log(log), ""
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


def _rewritten(path: str) -> Gap:
    fix = f"Keep the change that the check made; then {_ANEW}"
    return Gap(code="check-stale", subject=path, message="was changed by a check", fix=fix)
