"""The words for a branch that cannot be taken."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.taking import AlreadyTaken, BriefGone, NotReady, TooDeep
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import amend_command
from agentic_runner.messages.ways import callers_way_on
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip, some


@words_for.register(TooDeep)
def _too_deep(gap: TooDeep, call: Call, board: Board) -> Words:
    return Words(gap.name, f"this thread is {gap.depth} levels down", "End your turn; the job's lead spawns each owner")


@words_for.register(NotReady)
def _not_ready(gap: NotReady, call: Call, board: Board) -> Words:
    progress, awaited = board.job.progress[gap.name], board.awaited(gap.name)
    if progress.state == "cancelled":
        why = f"is cancelled: {progress.note}"
    elif progress.pause:
        why = f"is paused: {clip(progress.pause.why, 200)}".removesuffix(": ")
    elif awaited:
        why = f"waits for {some(awaited)}"
    else:
        why = "has not been taken"
    return Words(gap.name, why, callers_way_on(call, board, gap.name))


@words_for.register(BriefGone)
def _brief_gone(gap: BriefGone, call: Call, board: Board) -> Words:
    return Words(gap.path, "is gone", f"Restore it, or name another in the plan: `{amend_command(call, board.job)}`")


@words_for.register(AlreadyTaken)
def _already_taken(gap: AlreadyTaken, call: Call, board: Board) -> Words:
    holder, take = board.job.progress[gap.name].holder, call.command(f"take {gap.name} --over")
    if board.standings[gap.name] == "delivered":
        return Words(gap.name, f"delivered by {holder}", f"Leave it. Only if it must be revised: `{take}`")
    return Words(gap.name, f"held by {holder}", f"Leave it. Only if that owner is lost: `{take}`")
