"""The words for a caller who acts on a branch that another holds."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.callers import HeldByAnother, TakenOver
from agentic_runner.messages.gaps.words import Words, words_for
from control_plane_schema.console.call import Call


@words_for.register(HeldByAnother)
def _held_by_another(gap: HeldByAnother, call: Call, board: Board) -> Words:
    return Words(gap.name, f"is held by {board.job.progress[gap.name].holder}", "Keep to your own branch")


@words_for.register(TakenOver)
def _taken_over(gap: TakenOver, call: Call, board: Board) -> Words:
    holder = board.job.progress[gap.name].holder
    return Words(gap.name, f"{holder} has taken it over", "Stop editing, and end your turn")
