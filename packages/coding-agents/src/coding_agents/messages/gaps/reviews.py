"""The words for reviews that are due, and for what they held against the work."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.spelling import Spelling, resolve_flag
from coding_agents.task.rules import reviews


@words_for.register
def _review_missing(gap: reviews.ReviewMissing, command: Spelling) -> Words:
    return Words(gap.due.slot, "no verdict yet", _review(gap.due, command))


@words_for.register
def _review_stale(gap: reviews.ReviewStale, command: Spelling) -> Words:
    return Words(gap.due.slot, "the files or the terms changed since its verdict", _review(gap.due, command))


@words_for.register
def _reviewed_by_author(gap: reviews.ReviewedByAuthor, command: Spelling) -> Words:
    return Words(gap.due.slot, "its reviewer led the task or wrote in it", _review(gap.due, command))


@words_for.register
def _item_rejected(gap: reviews.ItemRejected, command: Spelling) -> Words:
    return Words(gap.id, f"{gap.result}: {gap.why}", _repair(command))


@words_for.register
def _item_unjudged(gap: reviews.ItemUnjudged, command: Spelling) -> Words:
    return Words(gap.id, "not judged", _review(gap.due, command))


@words_for.register
def _finding_open(gap: reviews.FindingOpen, command: Spelling) -> Words:
    return Words(gap.finding.id, gap.finding.text, _review(gap.due, command) if gap.due else _repair(command))


@words_for.register
def _round_limit(gap: reviews.RoundLimit, command: Spelling) -> Words:
    stop, more = command("finalize --blocked WHY"), command(f"amend --rounds {gap.rounds + 1} --why TEXT")
    fix = f"Ask the user: stop with `{stop}`, or go on with `{more}`"
    return Words("", f"{gap.rounds} rounds rejected the work", fix)


def _review(due: reviews.DueReview, command: Spelling) -> str:
    if not due.needs_take:
        return f"Judge the work yourself: `{command(f'review --pass IDS|all{resolve_flag(due.findings)}')}`"
    who = "Run" if due.solo else "Have a fresh subagent run"
    return f"{who} `{command(f'take {due.slot}')}`"


def _repair(command: Spelling) -> str:
    return f"`{command('take repair')}`, then check and review again"
