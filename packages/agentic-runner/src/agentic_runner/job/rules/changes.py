"""What the job as a whole may change: no frozen brief, nothing outside the scopes, and HEAD only if allowed."""

from collections.abc import Iterator

from agentic_runner.job.board import Board
from agentic_runner.job.ownership import Whose
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.tree import Tree


class BriefEdited(GapDetails):
    code = "brief-changed"
    path: str


class Committed(GapDetails):
    code = "committed"


class Stray(GapDetails):
    """`among` are all the stray paths."""

    code = "out-of-scope"
    path: str
    among: list[str]


class Conflict(GapDetails):
    code = "conflict"
    path: str


class IgnoredFile(GapDetails):
    code = "ignored-file"
    path: str


class CheckoutNarrowed(GapDetails):
    code = "checkout-narrowed"
    path: str
    among: list[str]


def whole_tree(board: Board) -> Iterator[GapDetails]:
    """A check can speak only for a tree that is all there, merged, and in git's sight."""
    for path in board.facts.tree.unmerged:
        yield Conflict(path)
    for path in board.facts.tree.hidden:
        yield IgnoredFile(path)
    narrowed = board.facts.tree.narrowed_since(board.job.start)
    for path in narrowed:
        yield CheckoutNarrowed(path, narrowed)


def briefs(board: Board) -> Iterator[BriefEdited]:
    """A brief is frozen once work rests on it."""
    in_use = {branch.brief for name, branch in board.graph.branches.items() if board.job.progress[name].makers}
    for path in board.facts.edited_briefs:
        if path in in_use:
            yield BriefEdited(path)


def own_brief(board: Board, name: str) -> list[BriefEdited]:
    return [gap for gap in briefs(board) if gap.path == board.graph.branches[name].brief]


def commits(board: Board) -> Iterator[Committed]:
    """A branch that may commit moves HEAD from when it is taken until it is delivered."""
    job = board.job
    at_work = board.in_state("running") + board.in_state("blocked")
    if job.plan.commits or any(job.plan.branch[name].commits and job.progress[name].ticket for name in at_work):
        return
    if board.facts.tree.has_commits_since(Tree(heads=job.heads or job.start.heads)):
        yield Committed()


def scope(board: Board) -> Iterator[Stray]:
    strays = [path for path in board.holdings.differing_as(Whose.STRAY) if path not in board.facts.tree.ignored]
    for path in board.facts.changed_forbidden:
        if board.holdings.ownership.of(path) is Whose.STRAY and path not in strays:
            strays.append(path)
    for path in strays:
        yield Stray(path, strays)
