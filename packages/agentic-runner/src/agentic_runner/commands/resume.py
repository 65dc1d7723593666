from agentic_runner.commands.lookup import refuse_owners, writing
from agentic_runner.commands.options import NameOrJob
from agentic_runner.commands.replies import overview
from agentic_runner.job.records import Resumed
from agentic_runner.measure.facts import read_board
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import some


def resume(call: Call, name: NameOrJob = "") -> Reply:
    """Lift a pause, and say what changed since the last checkpoint and what that reopens."""
    with writing(call, name) as journal:
        job = journal.state
        asked = [name] if name else list(job.plan.branch)
        pauses = {each: job.progress[each].pause for each in asked}
        if any(pause.by != call.caller.id for pause in pauses.values() if pause):
            refuse_owners(call, job)
        lifted = [each for each, pause in pauses.items() if pause]
        journal.append(Resumed(names=lifted), call.caller)  # Also with none: it joins this session to the job.

    board = read_board(call, journal)
    then = journal.recall(job.checkpoint.tree) if job.checkpoint else None
    standings_then = job.checkpoint.standings if job.checkpoint else {}
    moved = board.facts.tree.since(then or job.start)
    drift = [
        path for path in moved if board.holdings.ownership.affects_checks(path) or path in board.facts.edited_briefs
    ]
    reopened = [each for each in board.stale if standings_then.get(each) != "stale"]
    held = [each for each in lifted if job.progress[each].state == "running"]

    answer = overview(call, journal, board, _news(then is not None, drift, reopened, held))
    answer.data |= {"drift": drift, "reopened": reopened}
    return answer


def _news(has_checkpoint: bool, drift: list[str], reopened: list[str], held: list[str]) -> list[str]:
    since = "the checkpoint" if has_checkpoint else "the job began"
    lines = [f"Changed since {since}: {some(drift, 6) or 'nothing'}"]
    if drift or reopened:
        lines.append(f"Reopened: {some(reopened, 6) or 'nothing'}")
    if held:
        lines.append(f"Tell the owner of {some(held, 3)} to go on")
    return lines
