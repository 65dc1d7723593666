"""The words for a branch that is open or stale, or lacks an output."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.branches import BranchOpen, BranchStale, OutputMissing, OutputShared
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import amend_command, command, signed
from agentic_runner.messages.standings import why_stale
from agentic_runner.messages.ways import way_on
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip, some

_MOST_WAYS = 5  # With more unfinished branches than this, `status` is the way on for all.


@words_for.register(BranchOpen)
def _open(gap: BranchOpen, call: Call, board: Board) -> Words:
    progress = board.job.progress[gap.name]
    message: str = board.standings[gap.name]
    if progress.pause and progress.state == "delivered":
        message = "paused"
    if progress.note:
        message += f": {clip(progress.note, 200)}"
    return Words(gap.name, message, _fix(gap, call, board))


@words_for.register(BranchStale)
def _stale(gap: BranchStale, call: Call, board: Board) -> Words:
    return Words(gap.name, why_stale(board, gap.name), _fix(gap, call, board))


@words_for.register(OutputMissing)
def _output_missing(gap: OutputMissing, call: Call, board: Board) -> Words:
    if gap.is_blank:
        fix = f"Fill it; or if it must be empty, `{signed(call, f'deliver {gap.name} --unchanged WHY')}`"
        return Words(gap.output, "is empty", fix)
    fix = f"Make it, or `{signed(call, f'deliver {gap.name} --blocked WHY')}`"
    return Words(gap.output, f"{gap.name} must produce it", fix)


@words_for.register(OutputShared)
def _output_shared(gap: OutputShared, call: Call, board: Board) -> Words:
    fix = f"Give each item its own output, as {{name}} does: `{amend_command(call, board.job)}`"
    return Words(gap.output, f"would be made from {some(gap.items, 3, ' and ')}", fix)


def _fix(gap: BranchOpen | BranchStale, call: Call, board: Board) -> str:
    if gap.unfinished > _MOST_WAYS:
        return command(call, "status")
    return way_on(call, board, gap.name)
