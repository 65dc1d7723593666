"""Measures a receipt again: the task's files, then its checks. It needs no state, and writes none."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from coding_agents.measure import commits
from coding_agents.measure.output.tally import read_log
from coding_agents.measure.output.trouble import failure_tail
from coding_agents.measure.results import interpret
from coding_agents.messages.lines import files
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.receipt.read import differing_files, read_receipt
from coding_agents.task.rules.checks import waivable_failures
from control_plane_schema.console.boundary import progress
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap, Reply
from control_plane_schema.documents.text import MASK, clip, counted, one_line, shareable, some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.run.agent_commands import launched_agent
from control_plane_schema.run.process import execute
from control_plane_schema.tree.snapshot import snapshot

_TAIL = 4000  # No log is kept, so the reply shows more of a failure than `check` does.
_ANEW = "prove the files as they are now in a new task, and send its receipt"


def remeasure(call: Call, path: Path, required: list[str]) -> Reply:
    evidence, now = read_receipt(path), snapshot(call.root)
    required = [_as_shared(command.strip(), call.root) for command in required]
    differing = differing_files(call.root, now, evidence)
    gaps = [*_unfit(evidence, required), *(_mismatch(name, entry, evidence) for name, entry in differing.items())]
    others = _other_differences(call.root, now, evidence)
    lines = [f"It says: {clip(evidence.summary, 300)}", *(clip(notice, 300) for notice in evidence.notices[:20])]
    matching = f"{len(evidence.pinned) - len(differing)}/{len(evidence.pinned)} match"
    lines.append(f"Files: {matching if evidence.pinned else 'it changed none, so none is compared'}")
    if others is None:
        lines.append(f"Other files differ; to list them, fetch commit {evidence.base}")
    elif others:
        lines.append(f"Other differences, not judged: {files(others, 50)}")
    runs: dict[str, Run] = {}
    if gaps:
        lines += [f"{check.id} `{one_line(check.command)}`: not run" for check in evidence.contract.checks]
    else:
        for check, run, tail in _run_checks(call.root, evidence):
            runs[check.id] = run
            lines.append(f"{check.id} `{one_line(check.command)}`: {run.describe()}")
            if not _is_accepted(evidence, run, check.command in required):
                gaps.append(_failure(check, run))
                lines += [f"  {line}" for line in tail.splitlines()]
            elif run.outcome != "passed":
                lines.append(f"  Accepted, as in the receipt: {some(waivable_failures(run), 20) or run.outcome}")
        after = snapshot(call.root, Tree(large=now.large))
        gaps += map(_rewritten, differing_files(call.root, after, evidence))
    headline = f"The receipt of {clip(evidence.id, 64)} {'does not hold' if gaps else 'holds'}"
    data = {"task": evidence.id, "holds": not gaps, "runs": runs, "other_differences": others}
    step = "" if gaps else f"read its {counted(len(evidence.verdicts), 'verdict')}: no command can measure those again"
    return Reply(lines=[headline, *lines], gaps=gaps, next=step, data=data)


def _as_shared(command: str, root: Path) -> str:
    """A receipt spells the repository's folder and the home folder short."""
    return shareable(command, str(root), {"HOME": os.environ.get("HOME", "")})


def _unfit(evidence: TaskEvidence, required: list[str]) -> Iterator[Gap]:
    if evidence.outcome != "done" or evidence.gaps:
        unmet = clip(some({gap.code: None for gap in evidence.gaps}), 200)
        message = f"says done, but lists {unmet}" if evidence.outcome == "done" else f"is {evidence.outcome}, not done"
        fix = "Finish the work in a new task, and send its receipt"
        yield Gap(code="receipt-mismatch", subject=evidence.id, message=message, fix=fix)
    commands = {check.command for check in evidence.contract.checks}
    for command in (each for each in required if each not in commands):
        fix = "Give the task that very command with --check, and send the new receipt"
        yield Gap(code="check-missing", subject=command, message="required, but not among its checks", fix=fix)
    for check in evidence.contract.checks:
        if MASK in check.command and check.command not in required:
            fix = "Let the check read it from a variable, as $NAME. If it was typed so, name it with --require"
            message = f"has {MASK}, which stands for a masked secret"
            yield Gap(code="receipt-invalid", subject=check.id, message=message, fix=fix)
        if agent := launched_agent(check.command):
            fix = "Use a check that starts no agent"
            yield Gap(code="worker-launch", subject=check.id, message=f"would start {agent}", fix=fix)


def _mismatch(path: str, found: str, evidence: TaskEvidence) -> Gap:
    due = evidence.pinned[path][1]
    if not found or not due:
        message = "is here, though the task deleted it" if found else "is missing"
    else:
        message = "has another mode" if found[7:] == due[7:] else "differs from the receipt"
    fix = f"Commit it as the task left it, or {_ANEW}"
    return Gap(code="receipt-mismatch", subject=path, message=message, fix=fix)


def _other_differences(root: Path, now: Tree, evidence: TaskEvidence) -> list[str] | None:
    if now.fingerprint == evidence.tree:
        return []
    in_commits = commits.differences(root, evidence.base, evidence.outline, evidence.files)
    return None if in_commits is None else sorted({*in_commits, *now.files} - evidence.files.keys())


def _run_checks(root: Path, evidence: TaskEvidence) -> Iterator[tuple[Check, Run, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        for check in evidence.contract.checks:
            with progress([check]):
                run = execute(check.command, root, log, min(evidence.contract.timeout, 10**9))
            output, run.log = read_log(log), ""
            yield check, interpret(root, check, run, output, evidence.runs), failure_tail(output, _TAIL)


def _is_accepted(evidence: TaskEvidence, run: Run, is_required: bool) -> bool:
    failing = waivable_failures(run)
    if run.outcome == "passed" or (failing and set(failing) <= set(evidence.waived_tests)):
        return True
    # A receipt may have waived `no-tests`, and a failed check is an audit's result; but not for what CI requires.
    as_recorded = any((each.command, each.outcome) == (run.command, run.outcome) for each in evidence.runs)
    return as_recorded and not is_required and (run.outcome == "no-tests" or evidence.contract.kind == "audit")


def _failure(check: Check, run: Run) -> Gap:
    if run.outcome in ("missing", "sandbox"):
        fix = "Give it what it needs here, and run this again"
    else:
        fix = f"Mend {clip(some(waivable_failures(run), 3), 150) or 'it'}; then {_ANEW}"
    code: GapCode = "no-tests" if run.outcome == "no-tests" else "check-failed"
    return Gap(code=code, subject=check.id, message=run.describe(), fix=fix)


def _rewritten(path: str) -> Gap:
    fix = f"Keep the change that the check made; then {_ANEW}"
    return Gap(code="check-stale", subject=path, message="was changed by a check", fix=fix)
