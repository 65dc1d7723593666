"""Measures jobs' receipts again: their files, the pull request, and their checks. It uses no state."""

import os
from collections.abc import Iterator
from pathlib import Path

from agentic_runner.measure.empty_runs import read_output, with_empty_run_noted
from agentic_runner.receipt.evidence import JobEvidence
from control_plane_schema.console import remeasuring
from control_plane_schema.console.call import Call
from control_plane_schema.console.comparison import compare, comparison_lines, file_gaps
from control_plane_schema.console.receipt_file import read_receipt_file
from control_plane_schema.console.remeasuring import DueCheck
from control_plane_schema.documents.accounting import oldest_first
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.reply import Gap, Reply
from control_plane_schema.documents.text import some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.tree.snapshot import snapshot

_TAIL = 4000  # No log is kept, so the reply shows more of a failure than `check` does.
_ANEW = "deliver the files as they are now in a new job, and send its receipt"


def remeasure(call: Call, paths: list[Path], required: list[str], base: str) -> Reply:
    read = [read_receipt_file(path, JobEvidence, call.program.name, _contradictions) for path in dict.fromkeys(paths)]
    receipts, now = oldest_first(read), snapshot(call.root)
    required = [remeasuring.as_shared(command, call.root) for command in required]
    files, due = compare(call.root, now, receipts, base, paths), remeasuring.checks_in(receipts)
    if files.lacks_base and now.fingerprint != receipts[-1].tree:
        files.unaccounted = ["."]

    gaps = [*remeasuring.not_done(receipts, "job"), *file_gaps(files, _ANEW)]
    gaps += remeasuring.unfit_checks(due, required, "Put that very command among the plan's checks")
    found = Reply(lines=list(comparison_lines(files)), gaps=gaps, data={"runs": {}})
    if not files.base and now.fingerprint != receipts[-1].tree:
        found.lines.append("Other files may differ; they are not judged without --base")
    if gaps:
        found.lines += [f"{each}: not run" for each in due]
    else:
        for each in due:
            _run(call.root, each, each.check.command in required, found)
        after = snapshot(call.root, Tree(large=now.large))
        found.gaps += remeasuring.rewritten_by_checks(call.root, after, files.expected, _ANEW)

    holds = not found.gaps
    found.lines = [*remeasuring.opening_lines(receipts, holds), *found.lines]
    found.data |= {"job": receipts[-1].id, "holds": holds, "base": files.base or None, "unaccounted": files.unaccounted}
    if holds:
        found.next = "read its reviews and approvals: no command can measure those again"
    return found


def _run(root: Path, due: DueCheck[JobEvidence], is_required: bool, found: Reply) -> None:
    """Runs one check, and adds what it shows to the reply."""
    absent = _absent_outputs(root, due)
    if absent and not is_required:
        found.lines.append(f"{due}: not run, since git ignores {some(absent, 3)}")
        return
    run, output = remeasuring.run_again(root, due, read_output)
    run = with_empty_run_noted(run, output)
    found.data["runs"][due.label] = run
    found.lines.append(f"{due}: {run.describe()}")
    if run.outcome == "passed":
        return
    if _was_waived(due.evidence, run) and not is_required:
        found.lines.append("  Accepted, as in the receipt")
        return
    gap = Gap(code="check-failed", subject=due.label, message=run.describe(), fix=f"Mend it; then {_ANEW}")
    if run.outcome == "missing":
        gap.fix = "Install it here, and run this again"
    elif run.outcome == "no-tests":
        gap.code = "no-tests"
    found.gaps.append(gap)
    found.lines += [f"  {line}" for line in output[-_TAIL:].splitlines()]


def _absent_outputs(root: Path, due: DueCheck[JobEvidence]) -> list[str]:
    """The git-ignored files that a clone lacks, where every branch that has this check made some."""
    ignored, absent = set(due.evidence.ignored), []
    for branch in due.evidence.branches:
        if due.check.command in branch.checks:
            lacking = [path for path in branch.files if path in ignored and not os.path.lexists(root / path)]
            if not lacking:
                return []
            absent += lacking
    return absent


def _was_waived(evidence: JobEvidence, run: Run) -> bool:
    return any(then.waived and then.command == run.command and then.outcome == run.outcome for then in evidence.runs)


def _contradictions(evidence: JobEvidence) -> Iterator[str]:
    if evidence.outcome != "done":
        return
    for branch in evidence.branches:
        if branch.standing != "delivered" or (branch.criteria and not branch.review):
            yield f"says done, but {branch.name} is not delivered and reviewed"
    for approval in evidence.approvals:
        if not approval.given:
            yield f"says done, but {approval.branch} is not approved"
    settled = {run.command for run in evidence.runs if run.outcome == "passed" or run.waived}
    for check in evidence.contract.checks:
        if check.command not in settled:
            yield f"says done, but shows no pass of {check.id}"
