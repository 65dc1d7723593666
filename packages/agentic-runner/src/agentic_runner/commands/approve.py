from typing import Annotated

from typer import Option

from agentic_runner.commands.lookup import writing
from agentic_runner.commands.options import Names
from agentic_runner.commands.replies import reply
from agentic_runner.job.board import Board
from agentic_runner.job.records import Approved, ReviewPassed
from agentic_runner.job.rules.checks import checks
from agentic_runner.job.rules.delivery import touch_up_of
from agentic_runner.job.rules.verdicts import bar_to_yes, speaks_as_reviewer
from agentic_runner.job.state import Job
from agentic_runner.job.terms import branch_checks
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.runs import runs_of
from agentic_runner.measure.survey import blank_outputs
from agentic_runner.messages.approvals import how_given
from agentic_runner.messages.gaps import refuse_any
from control_plane_schema.console.call import Call
from control_plane_schema.console.spawning import in_claude_code
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import some, some_lines
from control_plane_schema.journal.journal import Journal

Note = Annotated[str, Option("--note", "--why", metavar="TEXT", help="A remark, for the report and the next owners.")]


def approve(call: Call, names: Names, note: Note = "") -> Reply:
    """Say yes to the files as they are now: as their reviewer, or as the approver that --as names.

    A verdict holds while the files keep those bytes. An approver may touch the files up first, except on a coding
    branch; the receipt names them, and the branch's checks must pass again. Approving also takes back one's own
    rejection.

    No owner or reviewer can give the approver's word. The lead can, and the receipt then says that an agent relayed
    it.
    """
    with writing(call, *names) as journal:
        board = read_board(call, journal)
        ordered = [name for name in board.graph.ordered if name in names]
        bars = []
        for name in ordered:
            blank = blank_outputs(call.root, board, name)
            bars.append(bar_to_yes(board, name, call.caller, call.label, blank))
        refuse_any(call, board, bars)
        lines = []
        for name in ordered:
            if speaks_as_reviewer(board, name, call.caller, call.label):
                lines.append(_pass_review(call, journal, board, name, note.strip()))
            else:
                lines.append(_approve(call, journal, board, name, note.strip()))
    return reply(call, journal, read_board(call, journal, board.facts.tree), *some_lines(lines, 10))


def _pass_review(call: Call, journal: Journal[Job], board: Board, name: str, note: str) -> str:
    review = ReviewPassed(
        name=name,
        content=board.holdings.content(name),
        criteria=board.graph.branches[name].criteria,
        by=str(call.caller),
        independence="unknown" if call.caller.depth is None else "independent",
        note=note,
    )
    journal.append(review, call.caller)
    return f"{name} passed its review"


def _approve(call: Call, journal: Journal[Job], board: Board, name: str, note: str) -> str:
    branch, touched_up = board.graph.branches[name], board.holdings.moved(name)
    if touched_up:
        listed = branch_checks(board.job.plan, name)
        failing = list(checks(board.job, listed, runs_of(journal, board, listed, name), name))
        journal.append(touch_up_of(board, name, is_checked=not failing), call.caller)
    approval = Approved(
        branch=name,
        name=branch.approver,
        content=board.holdings.content(name),
        relayed=not call.caller.named or in_claude_code(),
        by_maker=board.job.progress[name].was_made_by(call.caller) and not branch.person,
        note=note,
    )
    journal.append(approval, call.caller)
    line = f"{name} approved by {approval.name}: attested, {how_given(approval)}"
    if touched_up:
        line += f"; touched up: {some(touched_up, 3)}"
    return line
