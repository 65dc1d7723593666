"""Who may review, and when."""

from collections.abc import Iterator
from typing import Literal

from coding_agents.task.facts import Facts
from coding_agents.task.review import is_review, latest_by_slot
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.checks import checks_passed
from coding_agents.task.rules.reviews import missing_reviews, round_limit
from coding_agents.task.rules.workers import AlreadyTaken
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.receipt import Independence

Tie = Literal["author", "fork", "spoiled", "other-concern"]


class NoSuchReview(GapDetails):
    code = "unknown-id"
    slot: str
    slots: list[str]


class NotIndependent(GapDetails):
    code = "not-independent"
    slot: str
    tie: Tie
    is_subagent: bool


class WritersRunning(GapDetails):
    code = "not-ready"
    names: list[str]


class SlotGap(GapDetails):
    """Any reason why the caller cannot give a verdict in this slot."""

    slot: str


class ReviewNotTaken(SlotGap):
    code = "review-missing"


class ReviewerSpoiled(SlotGap):
    code = "review-stale"


class ReviewerReplaced(SlotGap):
    code = "superseded"


class AmendedDuringReview(SlotGap):
    code = "superseded"


class ReviewOfOldTerms(SlotGap):
    code = "review-stale"


class MovedDuringReview(SlotGap):
    code = "review-stale"
    paths: list[str]
    is_spoiled: bool


def independence(task: Task, reviewer: Actor, slot: str) -> Independence:
    """Independent only where Codex's own record shows a fresh thread."""
    if _tie(task, reviewer, slot) or (task.terms.solo and not reviewer.id):
        return "self-reviewed"
    return "unknown" if reviewer.depth is None else "independent"


def is_spoiled(task: Task, facts: Facts, slot: str) -> bool:
    """Whether the task's files moved under this slot's reviewer, who may have moved them."""
    claim = task.claims.get(slot)
    return claim is not None and any(map(task.terms.writable().covers, facts.moved_since(claim.seen)))


def unknown_slot(task: Task, slot: str) -> list[GapDetails]:
    slots = list(dict.fromkeys([*task.terms.required_reviews(), GENERAL_REVIEW]))
    return [] if slot in slots else [NoSuchReview(slot, slots)]


def may_take_review(task: Task, facts: Facts, caller: Actor, slot: str, over: bool) -> Iterator[GapDetails]:
    yield from _not_independent(task, caller, slot)
    yield from checks_passed(task, facts)
    writers = [assignment.name for assignment in task.running_writers()]
    if writers:
        yield WritersRunning(writers)
    yield from _no_round_left(task, facts, caller, slot)
    if slot in facts.reviewing and not over and task.claims[slot].holder.id != caller.id:
        yield AlreadyTaken(slot, task.claims[slot].holder)


def held_slot(task: Task, facts: Facts, caller: Actor) -> str:
    """The slot that the caller's verdict is for; "" if it holds none. Under --solo, the author needs none."""
    held = [slot for slot, claim in task.claims.items() if claim.holder.id == caller.id]
    if not held or (_reviews_own_work(task, caller) and held[-1] not in facts.reviewing):
        return ""
    return held[-1]


def may_give_verdict(task: Task, facts: Facts, caller: Actor, slot: str) -> list[GapDetails]:
    """`slot` is what `held_slot` gives."""
    if not slot and _reviews_own_work(task, caller):
        return _no_round_left(task, facts, caller, GENERAL_REVIEW)
    if not slot:
        return _why_none_is_held(task, caller)
    moved = facts.moved_since(task.claims[slot].seen)
    if moved:
        return [MovedDuringReview(slot, moved, is_spoiled(task, facts, slot))]
    if slot not in facts.reviewing:
        return [AmendedDuringReview(slot), ReviewOfOldTerms(slot)]
    return _not_independent(task, caller, slot)


def left_something_unsaid(task: Task, facts: Facts, caller: Actor, slot: str) -> bool:
    """Whether the caller's latest verdict failed nothing itself, so that it may still be completed."""
    latest = latest_by_slot(facts.reviews).get(slot)
    if latest is None or latest.holder.id != caller.id or latest.objections():
        return False
    for finding in task.findings_for(slot):
        if finding.blocks and finding.seen == latest.seen and finding.by == str(latest.holder):
            return False
    return True


def _reviews_own_work(task: Task, caller: Actor) -> bool:
    return task.terms.solo and not task.is_worker(caller)


def _why_none_is_held(task: Task, caller: Actor) -> list[GapDetails]:
    last_taken = task.workers.get(caller.id, "")
    slot = last_taken if is_review(last_taken) else GENERAL_REVIEW
    if caller.id in task.spoiled:
        return [ReviewerSpoiled(slot)]
    if slot in task.claims and caller.id in task.workers:
        return [ReviewerReplaced(slot)]
    return _not_independent(task, caller, slot) or [ReviewNotTaken(slot)]


def _no_round_left(task: Task, facts: Facts, caller: Actor, slot: str) -> list[GapDetails]:
    """The last round may still be completed, by the reviewers that it lacks."""
    is_lacking = bool(facts.reviews) and slot in missing_reviews(task, facts)
    if is_lacking or left_something_unsaid(task, facts, caller, slot):
        return []
    return round_limit(task, facts)


def _not_independent(task: Task, caller: Actor, slot: str) -> list[GapDetails]:
    tie = _tie(task, caller, slot)
    if tie is None or task.terms.solo:
        return []
    return [NotIndependent(slot, tie, is_subagent=bool(caller.depth) and caller.id not in task.leads)]


def _tie(task: Task, reviewer: Actor, slot: str) -> Tie | None:
    """What ties this thread to the work, if anything."""
    if reviewer.id in task.authors:
        return "author"
    inherits_parent = bool(reviewer.depth) and reviewer.parent in reviewer.inherits
    if inherits_parent or not task.authors.keys().isdisjoint(reviewer.inherits):
        return "fork"
    if not reviewer.id:
        return None
    if reviewer.id in task.spoiled:
        return "spoiled"
    if slot != GENERAL_REVIEW and _slots_of(task, reviewer) - {slot, GENERAL_REVIEW}:
        return "other-concern"
    return None


def _slots_of(task: Task, reviewer: Actor) -> set[str]:
    given = {review.slot for review in task.reviews if review.holder.id == reviewer.id}
    return given | {slot for slot, claim in task.claims.items() if claim.holder.id == reviewer.id}
