"""What the job as a whole may change: no frozen brief, nothing outside the scopes, and HEAD only if allowed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from agentic_runner.job.board import Board
from agentic_runner.job.ownership import Whose
from control_plane_schema.documents.gap_codes import GapCode


@dataclass
class BriefEdited:
    code: ClassVar[GapCode] = "brief-changed"
    path: str


@dataclass
class Committed:
    code: ClassVar[GapCode] = "committed"


@dataclass
class Stray:
    """`among` are all the stray paths."""

    code: ClassVar[GapCode] = "out-of-scope"
    path: str
    among: list[str]


def briefs(board: Board) -> Iterator[BriefEdited]:
    """A brief is frozen once work rests on it."""
    in_use = {branch.brief for name, branch in board.graph.branches.items() if board.job.progress[name].makers}
    for path in board.facts.edited_briefs:
        if path in in_use:
            yield BriefEdited(path)


def own_brief(board: Board, name: str) -> list[BriefEdited]:
    return [gap for gap in briefs(board) if gap.path == board.graph.branches[name].brief]


def commits(board: Board) -> Iterator[Committed]:
    if board.facts.tree.has_commits_since(board.job.start) and not board.job.plan.commits:
        yield Committed()


def scope(board: Board) -> Iterator[Stray]:
    seen_by_git = [path for path in board.changes if path not in board.facts.tree.ignored]
    strays = [path for path in seen_by_git if board.ownership.of(path) is Whose.STRAY]
    for path in strays:
        yield Stray(path, strays)
