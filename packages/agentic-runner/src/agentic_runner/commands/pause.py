from agentic_runner.commands.checkpoint import record_checkpoint
from agentic_runner.commands.lookup import branches_meant, writing
from agentic_runner.commands.options import NameOrJob
from agentic_runner.commands.replies import reply
from agentic_runner.measure.facts import read_board
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Why
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import some


def pause(call: Call, name: NameOrJob = "", why: Why = "") -> Reply:
    """Record a checkpoint, and hold a branch or every branch until `resume`.

    A paused branch cannot be taken or delivered, and stops `converge`. Its `due` time stands still.
    """
    with writing(call, name) as journal:
        board = read_board(call, journal)
        names = branches_meant(board.job, name)
        record_checkpoint(call, journal, board, why, names)
    lines = [f"{name or journal.id} paused"]
    running = sorted(set(board.in_state("running")).intersection(names))
    if running:
        lines.append(f"No thread was stopped; tell the owner of {some(running, 3)}")
    return reply(call, journal, read_board(call, journal, board.facts.tree), *lines)
