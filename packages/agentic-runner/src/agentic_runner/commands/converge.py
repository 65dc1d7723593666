from agentic_runner.commands.lookup import find_job, job_meant, refuse_owners, writing
from agentic_runner.commands.replies import next_for
from agentic_runner.job.rules.convergence import judge
from agentic_runner.job.state import Job
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.runs import final_runs
from agentic_runner.messages.gaps import worded
from agentic_runner.receipt.closing import close, stop
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Blocked, stated
from control_plane_schema.documents.reply import Refusal, Reply
from control_plane_schema.run.batch import no_check_running


def converge(call: Call, blocked: Blocked = None) -> Reply:
    """With no gap left, close the job and write its receipt."""
    if blocked is not None:
        _repair_if_damaged(call)
        with writing(call) as journal:
            refuse_owners(call, journal.state)
            return stop(call, journal, "blocked", stated(blocked, "--blocked"))
    meant = job_meant(call)
    refuse_owners(call, meant.state)
    with no_check_running(meant), writing(call) as journal:
        board = read_board(call, journal)
        gaps = worded(call, board, judge(board, final_runs(journal, board)))
        if gaps:
            return Reply(gaps=gaps, next=next_for(call, journal, board))
        return close(call, journal, board, "done")


def _repair_if_damaged(call: Call) -> None:
    """Repairs a damaged journal, so that stopping as blocked takes one command whatever the state."""
    try:
        find_job(call)
    except Refusal:
        call.store.find_damage(
            [call.store.journal(name, Job, read=False) for name in call.store.open_ids()], call.caller
        )
