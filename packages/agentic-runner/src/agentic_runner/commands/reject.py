from typing import Annotated

from typer import Option

from agentic_runner.commands.lookup import writing
from agentic_runner.commands.options import Name
from agentic_runner.commands.replies import reply
from agentic_runner.job.records import Rejected
from agentic_runner.job.rules.verdicts import bar_to_no, speaks_as_reviewer
from agentic_runner.job.signoff import submission
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.rework import keep_rejected
from agentic_runner.messages.gaps import refuse_any
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Reply

Reason = Annotated[str, Option("--why", metavar="TEXT", help="What must change. The next order and the report say it.")]


def reject(call: Call, name: Name, why: Reason = "") -> Reply:
    """Send a delivered branch back: as its reviewer, or as the approver that --as names."""
    why = stated(why, "--why")
    with writing(call, name) as journal:
        board = read_board(call, journal)
        refuse_any(call, board, [bar_to_no(board, name, call.caller, call.label)])
        is_review, ticket = speaks_as_reviewer(board, name, call.caller, call.label), board.job.progress[name].ticket
        assert ticket
        reviewer = call.label.strip() or "a reviewer"
        rejection = Rejected(
            name=name,
            by=reviewer if is_review else board.graph.branches[name].approver,
            is_review=is_review,
            why=why,
            submission=submission(board.holdings, name, ticket),
            kept=keep_rejected(call, journal, board, name),
        )
        journal.append(rejection, call.caller)
    return reply(call, journal, read_board(call, journal, board.facts.tree), f"{name} rejected by {rejection.by}")
