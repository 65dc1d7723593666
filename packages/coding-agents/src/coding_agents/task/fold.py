"""What each kind of record does to a task's state."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coding_agents.task import records
from coding_agents.task.assignment import Assignment
from coding_agents.task.doubts import Answer, key_of
from coding_agents.task.review import Claim, Review
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.receipt import Waiver
from control_plane_schema.documents.records import CheckRan, Noticed, ReportWritten, Stamp

if TYPE_CHECKING:
    from coding_agents.task.state import Task

_EXAMINATIONS_KEPT = 20


def apply(task: Task, record: records.TaskRecord, stamp: Stamp) -> None:
    if isinstance(record, records.TermsRecord):
        _apply_to_terms(task, record, stamp)
    elif isinstance(record, records.WorkerRecord):
        _apply_to_workers(task, record, stamp)
    elif isinstance(record, records.ReviewRecord):
        _apply_to_reviews(task, record, stamp.by)
    else:
        _apply_to_ledger(task, record, stamp.by)
    if stamp.by.session and stamp.by.session not in task.sessions:
        task.sessions.append(stamp.by.session)


def _apply_to_terms(task: Task, record: records.TermsRecord, stamp: Stamp) -> None:
    match record:
        case records.Opened():
            _open(task, record, stamp)
        case records.Amended():
            _amend(task, record, stamp.by)
        case records.Reopened():
            _reopen(task, record, stamp.by)
        case records.Followed():
            _follow(task, record)
        case records.Led():
            _add_lead(task, stamp.by)
        case records.Decided():
            _decide(task, record)
        case records.Waived():
            _waive(task, record, stamp.by)
        case Noticed():
            task.notices.append(record.text)
        case records.Closed():
            _close(task, record)


def _apply_to_workers(task: Task, record: records.WorkerRecord, stamp: Stamp) -> None:
    match record:
        case records.Assigned():
            task.assignments[record.name] = record.assignment()
            _add_lead(task, stamp.by)
        case records.Taken():
            _take(task, record, stamp)
        case records.Collected():
            _collect(task, record, stamp)
        case records.Attached():
            task.ledger.by_products[record.path] = record.entry
        case records.Cancelled() if record.name in task.claims:
            del task.claims[record.name]
        case records.Cancelled():
            assignment = task.assignments[record.name]
            assignment.state, assignment.summary, assignment.ended = "cancelled", record.reason, stamp.at


def _apply_to_reviews(task: Task, record: records.ReviewRecord, by: Actor) -> None:
    match record:
        case records.ReviewClaimed():
            task.claims[record.slot] = Claim(holder=by, seen=record.seen, terms=record.terms)
            if by.id:
                task.workers[by.id] = record.slot
        case records.ReviewSpoiled():
            task.spoiled.append(task.claims.pop(record.slot).holder.id)
        case records.Reviewed():
            _review(task, record, by)
        case records.Examined():
            task.examinations = [*task.examinations[1 - _EXAMINATIONS_KEPT :], record.examination]
            for doubt in record.examination.proof.doubts:
                task.doubt_ids.setdefault(key_of(doubt), f"Q{len(task.doubt_ids) + 1}")
        case records.Answered():
            for key, why in record.answers.items():
                task.answers[key] = Answer(why=why, by=by, under_solo=task.terms.solo)


def _apply_to_ledger(task: Task, record: CheckRan | ReportWritten, by: Actor) -> None:
    # A root thread that brings the checks to a new tree is a parent that resumed in a new session.
    is_new_root = by.depth == 0 and by.id not in task.workers and by.id not in task.leads
    if is_new_root and isinstance(record, CheckRan) and all(run.tree != record.run.tree for run in task.ledger.runs):
        _add_lead(task, by)
    task.ledger.add(record)


def _open(task: Task, record: records.Opened, stamp: Stamp) -> None:
    task.opened = stamp.at
    task.deepest = record.deepest
    task.decided = record.decided
    task.review_base = record.review_base
    task.as_written = record.as_written
    _note_loosening(task, record, "Flags at intake overrode the brief")
    _begin_epoch(task, record, stamp.by)


def _amend(task: Task, record: records.Amended, by: Actor) -> None:
    _note_loosening(task, record, f"Amended ({record.why})")
    _begin_epoch(task, record, by)


def _decide(task: Task, record: records.Decided) -> None:
    task.terms.decisions.append(Item(id=record.id, text=record.text))
    if task.agreed:
        task.agreed.decisions.append(Item(id=record.id, text=record.text))
    task.decided.append(record.id)


def _waive(task: Task, record: records.Waived, by: Actor) -> None:
    task.waivers.append(Waiver(code=record.code, subjects=record.subjects, why=record.why))
    _add_lead(task, by)


def _close(task: Task, record: records.Closed) -> None:
    task.outcome = record.outcome
    task.cause = record.cause
    task.final = record.tree
    task.closing = record.summary
    task.receipt = record.receipt
    task.is_plan_finished = record.is_plan_finished
    if record.outcome == "done":
        task.settled_reviews = len(task.reviews)


def _begin_epoch(task: Task, record: records.Epoch, by: Actor) -> None:
    kept = {item.id for item in record.terms.numbered_items()}
    task.retired += [item for item in task.terms.numbered_items() if item.id not in kept]
    if task.baseline:
        task.adopted |= dict.fromkeys(record.baseline.since(task.baseline).keys() - record.earlier.keys())
    task.terms, task.sources, task.baseline = record.terms, record.sources, record.baseline
    task.epoch += 1
    task.notices += record.notices
    task.theirs += record.theirs
    task.earlier |= record.earlier
    task.marks, task.binding = record.marks, record.binding
    _add_lead(task, by)


def _note_loosening(task: Task, record: records.Epoch, occasion: str) -> None:
    """Format 1 did not record what was loosened, so each of its epochs counts as the terms first agreed."""
    if task.agreed is None or record.loosened is None:
        task.agreed = record.terms.model_copy(update={"decisions": list(record.terms.decisions)})
    if record.loosened is None:
        task.unsorted_notices += record.notices
    else:
        task.occasions |= dict.fromkeys(record.loosened, occasion)


def _reopen(task: Task, record: records.Reopened, by: Actor) -> None:
    task.outcome, task.final, task.closing, task.receipt = "open", "", "", ""
    upstream = task.upstream if record.baseline.head == task.start.head else []
    _follow(task, records.Followed(baseline=record.baseline, upstream=upstream))
    task.binding = record.binding
    task.epoch += 1
    task.reopenings.append(record.why)
    task.notices += record.notices
    _add_lead(task, by)


def _follow(task: Task, record: records.Followed) -> None:
    for path, change in record.baseline.since(task.start).items():
        task.adopted[path] = None
        task.followed[path] = change.after
    task.baseline, task.upstream = record.baseline, record.upstream


def _take(task: Task, record: records.Taken, stamp: Stamp) -> None:
    is_open = record.name in task.assignments and task.assignments[record.name].is_open
    if record.role and not is_open:
        task.assignments[record.name] = Assignment(name=record.name, role=record.role)
    assignment, worker = task.assignments[record.name], stamp.by
    if assignment.holder is None:
        assignment.start = record.start
    elif assignment.holder.id != worker.id:
        assignment.replaced.append(assignment.holder.id)
    assignment.state, assignment.holder = "running", worker
    assignment.taken, assignment.terms = stamp.at, record.terms
    if worker.id:
        task.workers[worker.id] = record.name
        if assignment.role != "explorer":
            task.authors[worker.id] = None


def _collect(task: Task, record: records.Collected, stamp: Stamp) -> None:
    assignment = task.assignments[record.name]
    assignment.state = "blocked" if record.blocked else "collected"
    assignment.summary, assignment.files, assignment.ended = record.summary, record.files, stamp.at
    assignment.attachments += record.attached
    task.cause = record.cause or task.cause
    if assignment.role == "repairer" and record.blocked:
        task.gave_up = record.summary
    elif assignment.role == "repairer":
        task.gave_up = ""
        task.repairs.append(record.summary)
    if assignment.writes and stamp.by.id:
        task.authors[stamp.by.id] = None


def _review(task: Task, record: records.Reviewed, reviewer: Actor) -> None:
    review = Review(
        holder=reviewer,
        slot=record.slot,
        seen=record.seen,
        terms=record.terms,
        verdicts=record.verdicts,
        rejects=record.rejects,
        independence=record.independence,
    )
    task.reviews.append(review)
    task.claims.pop(record.slot, None)
    task.gave_up = ""
    if record.resolved:  # Most reviews resolve nothing, and a long task has many findings.
        for finding in task.findings:
            if finding.id in record.resolved:
                finding.resolved_by = str(reviewer)
    task.findings += record.findings
    task.notices += record.notices


def _add_lead(task: Task, actor: Actor) -> None:
    if actor.id and actor.id not in task.leads:
        task.leads.append(actor.id)
        task.authors[actor.id] = None
