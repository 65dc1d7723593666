"""The words for a branch that cannot be taken."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.taking import ActionDone, AlreadyTaken, BriefGone, NotReady, TooDeep
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import amend_command, command
from agentic_runner.messages.standings import waits_for
from agentic_runner.messages.ways import ask_to_repeat, callers_way_on
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip


@words_for.register(TooDeep)
def _too_deep(gap: TooDeep, call: Call, board: Board) -> Words:
    return Words(gap.name, f"this thread is {gap.depth} levels down", "End your turn; the job's lead spawns each owner")


@words_for.register(NotReady)
def _not_ready(gap: NotReady, call: Call, board: Board) -> Words:
    progress = board.job.progress[gap.name]
    if progress.state == "cancelled":
        why = f"is cancelled: {progress.note}"
    elif progress.pause:
        why = f"is paused: {clip(progress.pause.why, 200)}".removesuffix(": ")
    elif not board.may_start(gap.name):
        why = f"waits for {waits_for(board, gap.name)}"
    else:
        why = "has not been taken"
    return Words(gap.name, why, callers_way_on(call, board, gap.name))


@words_for.register(BriefGone)
def _brief_gone(gap: BriefGone, call: Call, board: Board) -> Words:
    return Words(gap.path, "is gone", f"Restore it, or name another in the plan: `{amend_command(call, board.job)}`")


@words_for.register(ActionDone)
def _action_done(gap: ActionDone, call: Call, board: Board) -> Words:
    return Words(gap.name, "has been done once", ask_to_repeat(call, gap.name))


@words_for.register(AlreadyTaken)
def _already_taken(gap: AlreadyTaken, call: Call, board: Board) -> Words:
    holder, take = board.job.progress[gap.name].holder, command(call, f"take {gap.name} --over")
    if board.standings[gap.name] == "delivered":
        return Words(gap.name, f"delivered by {holder}", f"Leave it. Only if it must be revised: `{take}`")
    return Words(gap.name, f"held by {holder}", f"Leave it. Only if that owner is lost: `{take}`")
