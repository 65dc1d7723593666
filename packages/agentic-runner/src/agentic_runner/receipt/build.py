"""Builds the evidence of a job as it stands."""

from collections.abc import Iterator

from agentic_runner.job.board import Board
from agentic_runner.job.rules.convergence import judge
from agentic_runner.job.signoff import is_approved, is_reviewed
from agentic_runner.job.state import Job
from agentic_runner.job.terms import job_contract, world_commands
from agentic_runner.measure.runs import final_runs
from agentic_runner.messages.approvals import how_given
from agentic_runner.messages.gaps import worded
from agentic_runner.messages.standings import why_stale
from agentic_runner.receipt.evidence import Attestation, BranchEvidence, JobEvidence, Rejection, StatedReview
from agentic_runner.receipt.left_out import left_out
from agentic_runner.receipt.notices import notes, notices
from agentic_runner.receipt.waiting import waiting
from control_plane_schema.console.call import Call
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.receipt import Outcome
from control_plane_schema.documents.rules import tally_of_checks
from control_plane_schema.documents.text import counted, one_line
from control_plane_schema.journal.journal import Journal


def build_evidence(call: Call, journal: Journal[Job], board: Board, outcome: Outcome, reason: str = "") -> JobEvidence:
    job, tree = board.job, board.facts.tree
    runs = final_runs(journal, board)
    shared_by_products = tree.since(job.start).keys() & tree.reports
    evidence = JobEvidence(
        summary="",
        notices=list(dict.fromkeys([*notices(call.root, board), *_earlier_failures(job, list(runs.values()))])),
        outcome=outcome,
        producer=f"{call.program.name} {call.program.version}",
        id=journal.id,
        tree=tree.fingerprint,
        contract=job_contract(job),
        files=board.holdings.changes,
        runs=list(runs.values()),
        by_products=sorted({*job.ledger.by_products, *shared_by_products}),
        gaps=worded(call, board, judge(board, runs)),
        epoch=job.epoch,
        reason=reason,
        branches=[_branch(board, name) for name in job.plan.branch],
        approvals=[_attestation(board, name) for name, branch in job.plan.branch.items() if branch.approver],
        ignored=sorted(tree.ignored & board.holdings.changes.keys()),
        notes=list(notes(board)),
        left_out=left_out(call.root, board),
        base=job.start.head,
    )
    if outcome == "open":
        evidence.waiting = list(waiting(call, board))
    evidence.summary = f"{_outcome(evidence)}: {one_line(reason) or _tally(evidence)}"
    return evidence


def _outcome(evidence: JobEvidence) -> str:
    failed = [run for run in evidence.runs if run.outcome == "failed"]
    if evidence.outcome != "done" or not failed:
        return evidence.outcome
    tests = [run.counts.failed for run in failed if run.counts]
    if len(tests) == len(failed):
        return f"done, {counted(sum(tests), 'test')} failing"
    return f"done, {counted(len(failed), 'check')} failing"


def _tally(evidence: JobEvidence) -> str:
    delivered = reviewed = to_review = 0
    for branch in evidence.branches:
        if branch.standing == "delivered":
            delivered += 1
        if branch.criteria:
            to_review += 1
        if branch.review:
            reviewed += 1
    parts = [
        f"{delivered}/{len(evidence.branches)} branches delivered",
        f"{counted(len(evidence.files), 'file')} changed",
    ]
    if evidence.contract.checks:
        parts.append(tally_of_checks(evidence.runs, len(evidence.contract.checks)))
    if to_review:
        parts.append(f"{reviewed}/{to_review} reviews passed")
    if evidence.approvals:
        given = sum(approval.given for approval in evidence.approvals)
        parts.append(f"{given}/{len(evidence.approvals)} approvals attested")
    return ", ".join(parts)


def _earlier_failures(job: Job, runs: list[Run]) -> Iterator[str]:
    """Notices of checks that passed where they had failed before. An action's is meant to fail until it is done."""
    expected = world_commands(job.plan)
    for run in runs:
        if run.outcome != "passed" or run.command in expected:
            continue
        failures = job.ledger.failures_before(run)
        if failures:
            yield f"`{run.command}` also had a failed run on the final tree: {failures[-1].describe()}"


def _branch(board: Board, name: str) -> BranchEvidence:
    branch, progress = board.graph.branches[name], board.job.progress[name]
    evidence = BranchEvidence(
        name=name,
        owner=branch.owner,
        why=branch.why,
        goal=branch.goal or branch.brief,
        needs=branch.needs,
        standing=board.standings[name],
        reason=progress.note or why_stale(board, name),
        by=str(progress.holder or ""),
        files=board.holdings.files(name),
        checks=[check.command for check in branch.checks],
        doubts=progress.doubts,
        criteria=branch.criteria,
        rejections=[Rejection(by=rejection.by, why=rejection.why) for rejection in progress.rejections],
    )
    if progress.pause and not evidence.reason:
        evidence.reason = progress.pause.why
    if progress.deliveries:
        last = progress.deliveries[-1]
        evidence.summary = last.summary
        if last.touched_up_by:
            evidence.touched_up = last.changed
    if progress.review and branch.criteria and is_reviewed(board.holdings, name):
        review = progress.review
        evidence.review = StatedReview(by=review.by, independence=review.independence, note=review.note)
    if progress.task:
        evidence.task, evidence.receipt = f"{progress.task.id} {progress.task.summary}", progress.task.file
    return evidence


def _attestation(board: Board, name: str) -> Attestation:
    approval, given = board.job.progress[name].approval, is_approved(board.holdings, name)
    attestation = Attestation(branch=name, approver=board.graph.branches[name].approver, given=given, how="")
    if approval and given:
        attestation.how, attestation.note = how_given(approval), approval.note
    elif approval:
        attestation.how = "it was for other bytes or by another"
    return attestation
