"""The words for why a thread cannot take a review, or give a verdict."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.lines import files
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import reviewers
from control_plane_schema.documents.text import some

_TIES: dict[reviewers.Tie, str] = {
    "author": "you led this task or wrote in it",
    "fork": "you inherited your parent's history, or an author's",
    "spoiled": "the task's files moved under your review",
    "other-concern": "each concern needs a reviewer of its own",
}


@words_for.register
def _no_such_review(gap: reviewers.NoSuchReview, command: Spelling) -> Words:
    return Words(gap.slot, "no such review", f"Take one of: {some(gap.slots)}")


@words_for.register
def _not_independent(gap: reviewers.NotIndependent, command: Spelling) -> Words:
    fresh = f'A fresh subagent (fork_turns "none") runs `{command(f"take {gap.slot}")}`'
    if gap.is_subagent:
        return Words(gap.slot, _TIES[gap.tie], f"End your turn, and tell the parent: {fresh}")
    solo = command("amend --solo --why TEXT")
    return Words(gap.slot, _TIES[gap.tie], f"{fresh}. Ask the user: if there are no subagents, `{solo}`")


@words_for.register
def _writers_running(gap: reviewers.WritersRunning, command: Spelling) -> Words:
    return Words("", f"{some(gap.names)} may still be writing", f"End your turn; the parent runs `{command('status')}`")


@words_for.register
def _review_not_taken(gap: reviewers.ReviewNotTaken, command: Spelling) -> Words:
    return Words(gap.slot, "you hold no review", command(f"take {gap.slot}"))


@words_for.register
def _reviewer_spoiled(gap: reviewers.ReviewerSpoiled, command: Spelling) -> Words:
    return Words(gap.slot, "the task's files moved during your review", "End your turn; a fresh reviewer is due")


@words_for.register
def _reviewer_replaced(gap: reviewers.ReviewerReplaced, command: Spelling) -> Words:
    return Words(gap.slot, "another reviewer holds it now", "End your turn")


@words_for.register
def _amended_during_review(gap: reviewers.AmendedDuringReview | reviewers.ReviewOfOldTerms, command: Spelling) -> Words:
    return Words(gap.slot, "the terms were amended during the review", f"`{command(f'take {gap.slot}')}` again")


@words_for.register
def _moved_during_review(gap: reviewers.MovedDuringReview, command: Spelling) -> Words:
    take = f"`{command(f'take {gap.slot}')}`"
    then = f"a fresh reviewer runs {take}" if gap.is_spoiled else f"{take} again"
    return Words(gap.slot, f"changed during the review: {files(gap.paths)}", f"Tell the parent; after a check, {then}")
