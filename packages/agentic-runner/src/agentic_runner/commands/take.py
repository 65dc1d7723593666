from typing import Annotated

from typer import Option

from agentic_runner.commands.lookup import writing
from agentic_runner.commands.options import Name
from agentic_runner.job.board import Board
from agentic_runner.job.records import BriefRefrozen, ReviewTaken, Taken
from agentic_runner.job.rules.reviews import bar_to_reviewing
from agentic_runner.job.rules.taking import bars_to_taking
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.papers import freeze
from agentic_runner.measure.runs import final_runs
from agentic_runner.messages.gaps import refuse_any
from agentic_runner.messages.packet import earlier_attempts, packet, review_packet, why_again
from agentic_runner.orders.compose import compose
from agentic_runner.orders.issue import issue
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Reply
from control_plane_schema.journal.journal import Journal

Over = Annotated[bool, Option("--over", help="Replace whoever holds it, or do an action again.")]
Review = Annotated[bool, Option("--review", help="Judge the delivered branch by its criteria.")]


def take(call: Call, name: Name, over: Over = False, review: Review = False) -> Reply:
    """Claim a branch, and write and print its order.

    A branch that is ready, stale, rejected or blocked can be taken. The order says what became of earlier attempts.
    For a batch it lists the items whose outputs are missing or out of date, or every item if another input changed.
    """
    with writing(call, name) as journal:
        board = read_board(call, journal)
        if review:
            return _take_review(call, journal, board, name, over)
        tree, brief = board.facts.tree, board.graph.branches[name].brief
        refuse_any(call, board, bars_to_taking(board, name, call.caller, over, (call.root / brief).is_file()))
        runs = {}
        if board.job.progress[name].deliveries:
            runs = final_runs(journal, board)
        attempts = earlier_attempts(call, board, name, runs)
        if brief in board.facts.edited_briefs:
            journal.append(BriefRefrozen(path=brief, frozen=freeze(call.root / brief)), call.caller)
            board = read_board(call, journal, tree)
        order, ticket = issue(call, journal, board, compose(call, board, journal.id, name, why_again(board, name)))
        journal.append(Taken(name=name, ticket=ticket), call.caller)
    return packet(call, read_board(call, journal, tree), order, ticket.order.path, attempts)


def _take_review(call: Call, journal: Journal[Job], board: Board, name: str, over: bool) -> Reply:
    refuse_any(call, board, [bar_to_reviewing(board, name, call.caller, over)])
    criteria = board.graph.branches[name].criteria
    journal.append(ReviewTaken(name=name, content=board.holdings.content(name), criteria=criteria), call.caller)
    return review_packet(call, board, journal.id, name)
