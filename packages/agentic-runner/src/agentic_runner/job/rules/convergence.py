"""When a job is done. With no gap left, these hold:

- the briefs are the frozen ones, HEAD obeys the commit policy, and every change lies in some branch's scope;
- no path is unmerged or newly left out of the checkout, and git ignores nothing that the work needs;
- every branch is delivered, fresh and not paused, and its outputs exist;
- every check passed on this very tree, or its failure there is waived;
- every criterion was judged met, and every approver has approved, on the bytes that are there now.
"""

from collections.abc import Iterator

from agentic_runner.job.board import Board
from agentic_runner.job.facts import Runs
from agentic_runner.job.rules.approvals import signoffs
from agentic_runner.job.rules.branches import branches
from agentic_runner.job.rules.checks import checks
from agentic_runner.job.terms import due_checks
from control_plane_schema.documents.gap_codes import GapDetails


def judge(board: Board, runs: Runs) -> Iterator[GapDetails]:
    yield from board.tree_gaps
    yield from branches(board)
    yield from checks(board.job, due_checks(board.job), runs)
    yield from signoffs(board)
