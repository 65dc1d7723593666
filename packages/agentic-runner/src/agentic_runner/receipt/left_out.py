"""The files that git would commit together with a job's, and that are no part of its work."""

from pathlib import Path

from agentic_runner.job.board import Board
from agentic_runner.job.ownership import Whose
from control_plane_schema.documents.receipt import LeftOut, LeftOutReason
from control_plane_schema.documents.tree import LastMove
from control_plane_schema.tree.git import Git, entries_at, resolve
from control_plane_schema.tree.reflog import moves_since

_REASONS: dict[Whose, LeftOutReason] = {
    Whose.PAPER: "brief",
    Whose.BY_PRODUCT: "by-product",
    Whose.INPUT: "input",
    Whose.USER: "user",
    Whose.NEIGHBOUR: "neighbour",
}


def left_out(root: Path, board: Board) -> dict[str, LeftOut]:
    """Each with its reason. A file that was edited before the job began has the entry that it had then."""
    tree, start, named = board.facts.tree, board.job.start, {}
    pulled = _pulled(root, board)
    for path in sorted({*tree.files, *start.files} - tree.ignored - {board.facts.report}):
        reason = _REASONS.get(board.holdings.ownership.of(path))
        if reason and path in tree.files and pulled.get(path) != tree.files[path].after:
            named[path] = LeftOut(reason=reason, entry=tree.files[path].after)
        elif not reason and path in start.files:
            then = start.files[path]
            if then.after not in (then.before, pulled.get(path)):
                named[path] = LeftOut(reason="earlier", entry=then.after)
    return named


def _pulled(root: Path, board: Board) -> dict[str, str]:
    """The entries of the commit that the job was rebased on, if it was, less what its own commits swept up."""
    start = board.job.start
    if start.head == start.base.get("") or not resolve(root, start.head):
        return {}
    entries = dict.fromkeys(start.files, "") | entries_at(root, start.head)
    if board.job.plan.commits:
        for move in moves_since(root, start.last_move or LastMove(int(board.job.opened))):
            if move.makes_a_commit:
                for path in Git(root, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", move.commit).paths():
                    entries.pop(path, None)
    return entries
