from agentic_runner.call import Call
from agentic_runner.closing import close
from agentic_runner.commands import options as flag
from agentic_runner.job import Job
from agentic_runner.judge import judge
from agentic_runner.work import Work
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Refusal, Reply


def converge(call: Call, blocked: flag.Blocked = None) -> Reply:
    """With no gap left, close the job and write its receipt."""
    if blocked is not None:
        _repair_if_damaged(call)
    with call.writing() as journal:
        call.refuse_workers(journal.state)
        work = Work(call, journal)
        if blocked is not None:
            return close(work, "blocked", stated(blocked, "--blocked"))
        if gaps := judge(work.board):
            return Reply(gaps=gaps, next=work.next())
        return close(work, "done")


def _repair_if_damaged(call: Call) -> None:
    """Stopping as blocked takes one command, whatever the state."""
    try:
        call.find()
    except Refusal:
        call.store.examine([call.store.journal(name, Job, read=False) for name in call.store.open_ids()], call.caller)
