"""Finds whether a failed check names a file that somebody else is still changing."""

import re
from collections.abc import Iterable
from pathlib import Path

from agentic_runner.job.board import Board
from agentic_runner.job.ownership import Whose
from agentic_runner.job.rules.checks import CheckFailed, Elsewhere
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.scope import Scope
from control_plane_schema.run.process import log_end

_LOG_BYTES = 100_000


def trace_failures(root: Path, board: Board, gaps: Iterable[GapDetails]) -> None:
    """Fills in `elsewhere` for each failed check among the gaps."""
    for gap in gaps:
        if isinstance(gap, CheckFailed):
            gap.elsewhere = _named_elsewhere(root, board, gap)


def _named_elsewhere(root: Path, board: Board, failure: CheckFailed) -> Elsewhere | None:
    output = log_end(root / failure.run.log, _LOG_BYTES)
    for each in _in_others_hands(board, failure.branch):
        if each.path in output and re.search(rf"(?<![\w.-]){re.escape(each.path)}(?![\w-]|\.\w)", output):
            return each
    return None


def _in_others_hands(board: Board, own: str) -> list[Elsewhere]:
    found = []
    for name in board.in_state("running"):
        if name != own:
            for path in board.holdings.unanswered(name):
                found.append(Elsewhere(path, name))
    changed = board.holdings.differing_as(Whose.NEIGHBOUR)
    for entry, job_id in board.facts.neighbours.claims.items():
        for path in filter(Scope([entry]).covers, changed):
            found.append(Elsewhere(path, job_id))
    return found
