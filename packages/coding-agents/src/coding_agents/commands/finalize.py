from coding_agents.call import Call
from coding_agents.closing import close
from coding_agents.commands import options as flag
from coding_agents.task import Task
from coding_agents.work import Work
from control_plane_schema.invocation import stated
from control_plane_schema.reply import Refusal, Reply


def finalize(call: Call, cause: flag.Cause = "", blocked: flag.Blocked = None) -> Reply:
    """With no gap left, close the task and write its receipt."""
    if blocked is not None:
        _repair_if_damaged(call)
    with call.writing() as journal:
        call.refuse_workers(journal)
        journal.state.cause = cause.strip() or journal.state.cause
        work = Work(call, journal)
        if blocked is not None:
            return close(work, "blocked", stated(blocked, "--blocked"))
        if work.gaps:
            return Reply(gaps=work.gaps, next=work.next())
        return close(work, "done")


def _repair_if_damaged(call: Call) -> None:
    """Stopping as blocked takes one command, whatever the state."""
    try:
        call.find()
    except Refusal as refused:
        if refused.gaps[0].code == "state-damaged":
            with call.store.lock():
                call.store.journal(refused.gaps[0].subject, Task, read=False).repair(call.caller)
