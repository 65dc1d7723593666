from agentic_runner.commands.lookup import branches_meant, refuse_owners, writing
from agentic_runner.commands.options import NameOrJob
from agentic_runner.commands.replies import overview
from agentic_runner.job.board import Board
from agentic_runner.job.records import Resumed
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import some
from control_plane_schema.documents.tree import Tree


def resume(call: Call, name: NameOrJob = "") -> Reply:
    """Lift a pause, and say what changed since the last checkpoint and what that reopens."""
    with writing(call, name) as journal:
        job = journal.state
        lifted = _pauses_to_lift(call, job, name)
        journal.append(Resumed(names=lifted), call.caller)  # Also with none: it joins this session to the job.
    board = read_board(call, journal)
    checkpointed = journal.recall(job.checkpoint.tree) if job.checkpoint else None
    drift, reopened = _changed_since(board, checkpointed or job.start), _reopened(board)
    held = [each for each in lifted if job.progress[each].state == "running"]
    answer = overview(call, journal, board, _news(checkpointed is not None, drift, reopened, held))
    answer.data |= {"drift": drift, "reopened": reopened}
    return answer


def _pauses_to_lift(call: Call, job: Job, name: str) -> list[str]:
    """The paused branches among those meant. An owner may lift only its own pause."""
    paused = []
    for branch in branches_meant(job, name):
        pause = job.progress[branch].pause
        if pause:
            paused.append(branch)
            if pause.by != call.caller.id:
                refuse_owners(call, job)
    return paused


def _changed_since(board: Board, then: Tree) -> list[str]:
    changed = []
    for path in board.facts.tree.since(then):
        if board.holdings.ownership.affects_checks(path) or path in board.facts.edited_briefs:
            changed.append(path)
    return changed


def _reopened(board: Board) -> list[str]:
    """The branches that are stale, and were not at the last checkpoint."""
    checkpoint = board.job.checkpoint
    if checkpoint is None:
        return list(board.stale)
    return [name for name in board.stale if checkpoint.standings.get(name) != "stale"]


def _news(has_checkpoint: bool, drift: list[str], reopened: list[str], held: list[str]) -> list[str]:
    since = "the checkpoint" if has_checkpoint else "the job began"
    lines = [f"Changed since {since}: {some(drift, 6) or 'nothing'}"]
    if drift or reopened:
        lines.append(f"Reopened: {some(reopened, 6) or 'nothing'}")
    if held:
        lines.append(f"Tell the owner of {some(held, 3)} to go on")
    return lines
