from agentic_runner.commands.journals import writing
from agentic_runner.commands.options import Name
from agentic_runner.commands.replies import reply
from agentic_runner.job.records import Approved
from agentic_runner.job.rules.approvals import bar_to_approving
from agentic_runner.measure.facts import read_board
from agentic_runner.messages.approvals import how_given
from agentic_runner.messages.gaps import refuse_any
from control_plane_schema.console.call import Call
from control_plane_schema.console.spawning import in_claude_code
from control_plane_schema.documents.reply import Reply


def approve(call: Call, name: Name) -> Reply:
    """Record the approver's word on a delivered branch's exact bytes. Name the approver with --as."""
    with writing(call, name) as journal:
        board = read_board(call, journal)
        refuse_any(call, board, [bar_to_approving(board, name, call.caller, call.label)])
        approval = Approved(
            branch=name,
            name=board.graph.branches[name].approver,
            content=board.content(name),
            relayed=not call.caller.named or in_claude_code(),
            by_maker=board.job.progress[name].was_made_by(call.caller),
        )
        journal.append(approval, call.caller)
    board = read_board(call, journal, board.facts.tree)
    return reply(call, journal, board, f"{name} approved by {approval.name}: attested, {how_given(approval)}")
