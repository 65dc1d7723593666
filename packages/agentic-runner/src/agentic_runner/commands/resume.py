from agentic_runner.call import Call
from agentic_runner.commands import options as flag
from agentic_runner.commands.status import overview
from agentic_runner.work import Work
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import some


def resume(call: Call, name: flag.NameOrJob = "") -> Reply:
    """Lift a pause, and say what changed since the last checkpoint and what that reopens."""
    with call.writing(name) as journal:
        work = Work(call, journal)
        lifted = [each for each in work.board.paused() if name in ("", each)]
        if any(work.job.progress[each].paused_by != call.caller.id for each in lifted):
            call.refuse_workers(work.job)
        # Also with nothing to lift: the record joins this session to the job.
        work.record("resume", names=lifted)
    job, then = work.job, work.recall(work.job.checkpoint) if work.job.checkpoint else None
    moved = work.tree.since(then or work.baseline)
    drift = [path for path in moved if work.affects_checks(path) or path in work.facts.edited_briefs]
    reopened = [each for each in work.board.why_stale if job.standings.get(each) != "stale"]
    since = "the checkpoint" if then else "the job began"
    lines = [f"Changed since {since}: {some(drift, 6) or 'nothing'}"]
    if drift or reopened:
        lines.append(f"Reopened: {some(reopened, 6) or 'nothing'}")
    if held := [each for each in lifted if job.progress[each].state == "running"]:
        lines.append(f"Tell the owner of {some(held, 3)} to go on")
    reply = overview(work, lines)
    reply.data |= {"drift": drift, "reopened": reopened}
    return reply
