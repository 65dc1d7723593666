"""The words for a delivery that is refused."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.delivery import (
    BranchCancelled,
    InputsChanged,
    NeedLost,
    NoChange,
    NothingToShow,
    SameAsRejected,
    TermsChanged,
)
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import signed
from agentic_runner.messages.standings import unmet_need
from agentic_runner.messages.ways import callers_way_on
from control_plane_schema.console.call import Call
from control_plane_schema.documents.text import clip, some


@words_for.register(BranchCancelled)
def _cancelled(gap: BranchCancelled, call: Call, board: Board) -> Words:
    return Words(gap.name, f"is cancelled: {board.job.progress[gap.name].note}", callers_way_on(call, board, gap.name))


@words_for.register(TermsChanged)
def _terms_changed(gap: TermsChanged, call: Call, board: Board) -> Words:
    return Words(gap.name, "its terms changed after it was taken", _take_again(call, gap.name))


@words_for.register(NeedLost)
def _need_lost(gap: NeedLost, call: Call, board: Board) -> Words:
    fix = f"Wait until that is met, then `{signed(call, f'deliver {gap.name}')}`"
    return Words(gap.name, unmet_need(board, gap.need), fix)


@words_for.register(InputsChanged)
def _inputs_changed(gap: InputsChanged, call: Call, board: Board) -> Words:
    message = f"its input {clip(some(gap.inputs, 5), 300)} changed after it was taken"
    return Words(gap.name, message, _take_again(call, gap.name))


@words_for.register(NoChange)
def _no_change(gap: NoChange, call: Call, board: Board) -> Words:
    fix = f"Do the work; or if it is right as it was, `{signed(call, f'deliver {gap.name} --unchanged WHY')}`"
    if not board.graph.branches[gap.name].outputs:
        fix += ". A git-ignored file counts only once the plan names it in outputs"
    return Words(gap.entry, f"{gap.name} has not changed it", fix)


@words_for.register(SameAsRejected)
def _same_as_rejected(gap: SameAsRejected, call: Call, board: Board) -> Words:
    block = signed(call, f"deliver {gap.name} --blocked WHY")
    fix = f"Change what the reason asks for. If the rejection is mistaken, `{block}`, for the user to decide"
    message = f"these are the files that {clip(gap.rejection.by, 60)} rejected: {clip(gap.rejection.why, 300)}"
    return Words(gap.name, message, fix)


@words_for.register(NothingToShow)
def _nothing_to_show(gap: NothingToShow, call: Call, board: Board) -> Words:
    fix = f"Say what was done: `{signed(call, f'deliver {gap.name} --summary TEXT')}`"
    return Words(gap.name, "has no file and no check to show for it", fix)


def _take_again(call: Call, name: str) -> str:
    return f"`{signed(call, f'take {name}')}` again, and bring the work up to date"
