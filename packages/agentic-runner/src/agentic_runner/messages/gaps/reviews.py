"""The words for a review that is missing, or cannot be taken or given."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.reviews import (
    MovedDuringReview,
    NothingToReview,
    NotIndependent,
    ReviewHeld,
    ReviewMissing,
)
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import command, signed
from control_plane_schema.console.call import Call

_TIES = {
    "maker": "you had a part in the work",
    "lead": "you lead this job",
    "fork": "you have the history of a thread that had a part in it",
}


@words_for.register(ReviewMissing)
def _missing(gap: ReviewMissing, call: Call, board: Board) -> Words:
    return Words(gap.name, "its criteria have not been judged on these files", _get_a_reviewer(call, gap.name))


@words_for.register(NothingToReview)
def _nothing_to_review(gap: NothingToReview, call: Call, board: Board) -> Words:
    message = "has passed its review" if board.graph.branches[gap.name].criteria else "has no criteria"
    return Words(gap.name, message, command(call, "status"))


@words_for.register(NotIndependent)
def _not_independent(gap: NotIndependent, call: Call, board: Board) -> Words:
    fix = _get_a_reviewer(call, gap.name)
    if call.caller.depth and call.caller.id not in board.job.leads:
        fix = "End your turn; the job's lead spawns the reviewer"
    return Words(gap.name, _TIES[gap.tie], fix)


@words_for.register(ReviewHeld)
def _held(gap: ReviewHeld, call: Call, board: Board) -> Words:
    fix = f"Leave it. Only if that reviewer is lost: `{command(call, f'take {gap.name} --review --over')}`"
    return Words(gap.name, f"is being reviewed by {gap.reviewer}", fix)


@words_for.register(MovedDuringReview)
def _moved(gap: MovedDuringReview, call: Call, board: Board) -> Words:
    fix = "End your turn, and tell the parent"
    if board.standings[gap.name] == "delivered":
        fix = f"`{signed(call, f'take {gap.name} --review')}` again"
    return Words(gap.name, "its files or its terms changed during the review", fix)


def _get_a_reviewer(call: Call, name: str) -> str:
    take = command(call, f"take {name} --review")
    return f"Have a subagent with a fresh history run `{take}`; with none, ask the user to, adding --as NAME"
