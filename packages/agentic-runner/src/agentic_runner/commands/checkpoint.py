from agentic_runner.commands.lookup import writing
from agentic_runner.commands.replies import reply
from agentic_runner.job.board import Board
from agentic_runner.job.records import Checkpointed
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Why
from control_plane_schema.documents.reply import Reply
from control_plane_schema.journal.journal import Journal


def checkpoint(call: Call, why: Why = "") -> Reply:
    """Record the tree and the standings, for `resume` to compare with."""
    with writing(call) as journal:
        board = read_board(call, journal)
        record_checkpoint(call, journal, board, why, paused=[])
    fingerprint = board.facts.tree.fingerprint
    return reply(call, journal, board, f"Checkpoint at {fingerprint[:12]}", tree=fingerprint)


def record_checkpoint(call: Call, journal: Journal[Job], board: Board, why: str, paused: list[str]) -> None:
    standings = {**board.standings, **dict.fromkeys(board.stale, "stale")}
    tree = journal.keep(board.facts.tree)
    journal.append(Checkpointed(why=why.strip(), tree=tree, standings=standings, paused=paused), call.caller)
