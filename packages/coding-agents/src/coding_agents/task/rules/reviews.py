"""Which reviews count, and whether they let the task be done."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from coding_agents.task.facts import Facts
from coding_agents.task.review import Claim, Finding, Review, VerdictResult, latest_by_slot
from coding_agents.task.rules import GapDetails
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW
from control_plane_schema.documents.receipt import Independence

# Fixed: The latest reviews that can still hold. Earlier ones stay in the receipt.
REVIEWS_COMPARED = 100
_LEAST_INDEPENDENT_FIRST: tuple[Independence, ...] = ("self-reviewed", "unknown", "independent")

Moved = Mapping[str, list[str]]


@dataclass
class DueReview:
    """The review that would close a gap. `findings` are those that it must resolve."""

    slot: str
    solo: bool
    needs_take: bool
    findings: list[str]


class ReviewMissing(GapDetails):
    code = "review-missing"
    due: DueReview


class ReviewStale(GapDetails):
    code = "review-stale"
    due: DueReview


class ReviewedByAuthor(GapDetails):
    code = "not-independent"
    due: DueReview


class ItemRejected(GapDetails):
    code = "criterion-unmet"
    id: str
    result: VerdictResult
    why: str


class ItemUnjudged(GapDetails):
    code = "criterion-unmet"
    id: str
    due: DueReview


class FindingOpen(GapDetails):
    """With no review `due`, it awaits a repair."""

    code = "finding-open"
    finding: Finding
    due: DueReview | None


class RoundLimit(GapDetails):
    code = "round-limit"
    rounds: int


def seen_lately(task: Task) -> set[str]:
    """The changes that the rules compare with the present ones: those of claims, recent reviews and open findings."""
    judged: list[Claim | Finding] = [*task.claims.values(), *task.reviews[-REVIEWS_COMPARED:]]
    judged += task.blocking_findings()
    return {each.seen for each in judged}


def standing_reviews(task: Task, moved: Moved) -> list[Review]:
    """The reviews that were asked for, are independent enough, and judged these very changes and terms."""
    if not task.reviews:
        return []
    slots = {GENERAL_REVIEW, *task.terms.required_reviews()}
    terms = set(task.terms.judged_digests())
    standing = []
    for review in task.reviews[-REVIEWS_COMPARED:]:
        by_author = review.independence == "self-reviewed" or review.holder.id in task.authors
        if review.slot in slots and (task.terms.solo or not by_author) and _holds(review, terms, moved):
            standing.append(review)
    return standing


def standing_claims(task: Task, moved: Moved) -> list[str]:
    """The review slots whose claim still holds."""
    if not task.claims:
        return []
    terms = set(task.terms.judged_digests())
    return [slot for slot, claim in task.claims.items() if _holds(claim, terms, moved)]


def missing_reviews(task: Task, facts: Facts) -> list[str]:
    given = {review.slot for review in facts.reviews}
    return [slot for slot in task.required_reviews() if slot not in given]


def least_independence(task: Task, facts: Facts) -> Independence | None:
    """That of the least independent review that counts; None where one is due and there is none."""
    given = {review.independence for review in latest_by_slot(facts.reviews).values()}
    for independence in _LEAST_INDEPENDENT_FIRST:
        if independence in given:
            return independence
    return None if task.terms.required_reviews() else "checks-alone"


def review_gaps(task: Task, facts: Facts) -> list[GapDetails]:
    gaps = [*_unreviewed(task, facts), *_unmet_items(task, facts), *_open_findings(task, facts)]
    if gaps and not task.terms.is_audit and task.rejected_rounds() >= task.terms.rounds:
        gaps.insert(0, RoundLimit(task.rejected_rounds()))
    return gaps


def round_limit(task: Task, facts: Facts) -> list[GapDetails]:
    return [gap for gap in review_gaps(task, facts) if isinstance(gap, RoundLimit)]


def due_review(task: Task, slot: str) -> DueReview:
    needs_take = bool(task.terms.concerns) or not task.terms.solo
    return DueReview(slot, task.terms.solo, needs_take, task.blocking_ids(slot))


def _holds(claim: Claim, terms: set[str], moved: Moved) -> bool:
    return terms.issubset(claim.terms) and not moved[claim.seen]


def _unreviewed(task: Task, facts: Facts) -> Iterator[GapDetails]:
    for slot in missing_reviews(task, facts):
        latest, due = task.latest_review(slot), due_review(task, slot)
        if latest is None:
            yield ReviewMissing(due)
            continue
        if latest.holder.id in task.authors and not task.terms.solo:
            yield ReviewedByAuthor(due)
        yield ReviewStale(due)


def _unmet_items(task: Task, facts: Facts) -> Iterator[GapDetails]:
    if not task.reviews:
        return
    judgements, due = facts.judgements(), due_review(task, GENERAL_REVIEW)
    needs_review = bool(task.required_reviews())
    # Where a whole review is due, that gap already speaks for the items that earlier ones judged.
    covered: set[str] = set()
    if missing_reviews(task, facts):
        for review in task.reviews:
            covered.update(review.verdicts)
    for id in task.terms.judged_ids():
        judgement = judgements.get(id)
        if judgement is None:
            if needs_review and id not in covered:
                yield ItemUnjudged(id, due)
        elif judgement.result != "pass" and not task.terms.is_audit:
            yield ItemRejected(id, judgement.result, judgement.why)


def _open_findings(task: Task, facts: Facts) -> Iterator[GapDetails]:
    if task.terms.is_audit:
        return
    is_rejected_now = any(review.rejects for review in facts.reviews)
    due = None if is_rejected_now else due_review(task, GENERAL_REVIEW)
    for finding in task.blocking_findings():
        yield FindingOpen(finding, due)
