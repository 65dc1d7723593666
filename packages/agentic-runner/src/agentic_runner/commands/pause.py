from agentic_runner.call import Call
from agentic_runner.commands import options as flag
from agentic_runner.commands.checkpoint import record_checkpoint
from agentic_runner.work import Work
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import some


def pause(call: Call, name: flag.NameOrJob = "", why: flag.Why = "") -> Reply:
    """Record a checkpoint, and hold a branch or every branch until `resume`."""
    with call.writing(name) as journal:
        work = Work(call, journal)
        names = [name] if name else list(work.graph.branches)
        running = sorted(set(work.board.in_state("running")).intersection(names))
        record_checkpoint(work, why, names)
    lines = [f"{name or journal.id} paused"]
    if running:
        lines.append(f"No thread was stopped; tell the owner of {some(running, 3)}")
    return work.reply(*lines)
