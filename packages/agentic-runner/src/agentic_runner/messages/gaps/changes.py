"""The words for what is wrong with the tree as a whole."""

from agentic_runner.job.board import Board
from agentic_runner.job.rules.changes import BriefChanged, CheckoutNarrowed, Committed, Conflict, IgnoredFile, Stray
from agentic_runner.messages.gaps.words import Words, words_for
from agentic_runner.messages.spelling import amend_command
from control_plane_schema.console.call import Call
from control_plane_schema.documents.hidden import Lack
from control_plane_schema.documents.text import theirs_flags


@words_for.register(BriefChanged)
def _brief_edited(gap: BriefChanged, call: Call, board: Board) -> Words:
    fix = f"Ask the user: to adopt the edit, `{amend_command(call, board.job)}`; undo it only if it is yours"
    return Words(gap.path, "changed since it was frozen", fix)


@words_for.register(Committed)
def _committed(gap: Committed, call: Call, board: Board) -> Words:
    rebase = amend_command(call, board.job, "--rebase")
    fix = f"Ask the user: for their own commits or a pull, `{rebase}`; to allow the owners', plan commits = true"
    return Words("HEAD", "moved, though commits are forbidden", fix)


@words_for.register(Conflict)
def _conflict(gap: Conflict, call: Call, board: Board) -> Words:
    return Words(gap.path, "has a conflict", "Have its owner resolve it and `git add` it, or abort the merge or rebase")


@words_for.register(IgnoredFile)
def _ignored_file(gap: IgnoredFile, call: Call, board: Board) -> Words:
    if gap.lack is Lack.OVERLOOKED:
        return Words(gap.path, gap.lack.message, gap.lack.fix)
    return Words(gap.path, gap.lack.message, f"{gap.lack.fix}. If it must stay out, plan it as an output")


@words_for.register(CheckoutNarrowed)
def _checkout_narrowed(gap: CheckoutNarrowed, call: Call, board: Board) -> Words:
    theirs = amend_command(call, board.job, theirs_flags(gap.among))
    fix = f"`git sparse-checkout disable` brings it back. Ask the user: if they narrowed it, `{theirs}`"
    return Words(gap.path, "has left the checkout since the job began, so no check sees it", fix)


@words_for.register(Stray)
def _stray(gap: Stray, call: Call, board: Board) -> Words:
    fix = f"Ask the user: if the edit is theirs, `{amend_command(call, board.job, theirs_flags(gap.among))}`"
    if board.facts.tree.has_commits_since(board.job.start):
        fix += "; if it came with a pull, --rebase"
    fix += "; if the job needs it, plan it into a branch's scope. Undo it only if you know that it is yours"
    return Words(gap.path, "changed outside every branch's scope", fix)
