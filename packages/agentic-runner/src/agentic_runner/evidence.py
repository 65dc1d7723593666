"""What a job's receipt states, with what was measured kept apart from what was attested."""

from collections.abc import Iterator
from pathlib import PurePath

from agentic_runner import __version__
from agentic_runner.call import PROGRAM
from agentic_runner.judge import is_approved, judge
from agentic_runner.terms import job_contract
from agentic_runner.work import Work
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.receipt import Evidence, Outcome
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.text import counted, one_line, some


class BranchRecord(Document):
    """`standing` and `files` were measured. `task` is a coding task's summary, and `receipt` its file."""

    name: str
    owner: str
    why: str
    goal: str
    needs: list[str]
    standing: str
    reason: str
    by: str
    files: list[str]
    task: str = ""
    receipt: Source | None = None


class Attestation(Document):
    """An approver's word, which nothing measures. `how` says who typed it."""

    branch: str
    approver: str
    given: bool
    how: str


class JobEvidence(Evidence):
    epoch: int
    reason: str = ""
    branches: list[BranchRecord]
    approvals: list[Attestation]
    ignored: list[str]  # Those of `files` that a clone will not have.
    gaps: list[Gap]


def gather(work: Work, outcome: Outcome, reason: str = "") -> JobEvidence:
    job, contract = work.job, job_contract(work.job)
    runs = [run for check in contract.checks if (run := work.run_of(check, ""))]
    approvals = [_attestation(work, name) for name, branch in job.plan.branch.items() if branch.approver]
    parts = [
        f"{len(work.board.having('delivered'))}/{len(job.plan.branch)} branches delivered",
        f"{counted(len(work.facts.changes), 'file')} changed",
    ]
    if contract.checks:
        parts.append(f"{sum(run.outcome == 'passed' for run in runs)}/{len(contract.checks)} checks passed")
    if approvals:
        parts.append(f"{sum(each.given for each in approvals)}/{len(approvals)} approvals attested")
    return JobEvidence(
        summary=f"{outcome}{_failing(runs) if outcome == 'done' else ''}: {one_line(reason) or ', '.join(parts)}",
        notices=list(dict.fromkeys([*notices(work), *_earlier_failures(work, runs)])),
        outcome=outcome,
        producer=f"{PROGRAM} {__version__}",
        id=work.journal.id,
        tree=work.tree.fingerprint,
        contract=contract,
        files=work.facts.changes,
        runs=runs,
        by_products=sorted({*job.by_products, *work.tree.since(work.baseline).keys() & work.tree.reports}),
        epoch=job.epoch,
        reason=reason,
        branches=[_branch(work, name) for name in job.plan.branch],
        approvals=approvals,
        ignored=sorted(work.facts.ignored & work.facts.changes.keys()),
        gaps=judge(work.board),
    )


def _failing(runs: list[Run]) -> str:
    failed = [run for run in runs if run.outcome == "failed"]
    if not failed:
        return ""
    tests = [run.counts.failed for run in failed if run.counts]
    return f", {counted(sum(tests), 'test') if len(tests) == len(failed) else counted(len(failed), 'check')} failing"


def notices(work: Work) -> Iterator[str]:
    """Those of every delivery, since a later one answers only for what changed since."""
    job = work.job
    for name, progress in job.progress.items():
        yield from (f"{name}: {text}" for delivery in progress.deliveries for text in delivery.notices)
    yield from job.notices
    if job.is_open and work.plan_is_edited:
        yield f"{PurePath(job.plan_file.path).name} has edits that the job never adopted, and does not answer for"
    yield from _read_before_takeover(work)
    for name, branch in job.plan.branch.items():
        approval = job.progress[name].approval
        if approval and branch.approver and "relayed" in approval.how and is_approved(work.board, name):
            yield f"{name}: {approval.name}'s approval was {approval.how}"


def _read_before_takeover(work: Work) -> Iterator[str]:
    """A later branch's edit reopens only what needs that branch, so other readers are named."""
    job = work.job
    for name, branch in job.plan.branch.items():
        ticket, unseen = job.progress[name].ticket, dict[str, list[str]]()
        for path in (path for need in branch.needs for path in work.board.changes[need]) if ticket else ():
            by = job.accepted.get(path, (name,))[0]
            if by not in (name, *branch.needs) and ticket and job.progress[by].deliveries[-1].record > ticket.record:
                unseen.setdefault(by, []).append(path)
        for by, paths in unseen.items():
            if by in job.plan.branch and not work.graph.precedes(name, by):
                yield f"{name} was taken before {by} changed {some(paths, 3)}; add {by} to its needs to reopen it"


def _earlier_failures(work: Work, runs: list[Run]) -> Iterator[str]:
    failed = {(run.command, run.tree): run for run in work.job.runs if run.outcome != "passed"}
    for run in runs:
        if run.outcome == "passed" and (earlier := failed.get((run.command, run.tree))):
            yield f"`{run.command}` also had a failed run on the final tree: {earlier.describe()}"


def _branch(work: Work, name: str) -> BranchRecord:
    branch, progress = work.job.plan.branch[name], work.job.progress[name]
    proof = progress.deliveries[-1].proof if progress.deliveries else None
    return BranchRecord(
        name=name,
        owner=branch.owner,
        why=branch.why,
        goal=branch.goal or branch.brief,
        needs=branch.needs,
        standing=work.board.standings[name],
        reason=progress.note or work.board.why_stale.get(name) or progress.pause,
        by=str(progress.holder or ""),
        files=work.board.files(name),
        task=f"{proof.id} {proof.summary}" if proof else "",
        receipt=proof.file if proof else None,
    )


def _attestation(work: Work, name: str) -> Attestation:
    approval, given = work.job.progress[name].approval, is_approved(work.board, name)
    how = approval.how if approval and given else "it was for other bytes or by another" if approval else ""
    return Attestation(branch=name, approver=work.job.plan.branch[name].approver, given=given, how=how)
