from typing import Annotated

from typer import Option

from agentic_runner.call import Call
from agentic_runner.closing import close, open_tasks
from agentic_runner.commands import options as flag
from agentic_runner.work import Work
from control_plane_schema.documents.receipt import Reason
from control_plane_schema.documents.reply import Reply

_THREADS_GO_ON = "No thread was stopped or closed, and no edit undone"


def cancel(call: Call, name: flag.NameOrJob = "", *, reason: Annotated[Reason, Option(help="Why.")]) -> Reply:
    """Retire a branch, which then stops convergence until the plan is amended; or the whole job."""
    with call.writing(name) as journal:
        call.refuse_workers(journal.state)
        work = Work(call, journal)
        if not name:
            reply = close(work, "cancelled", reason)
            reply.lines.append(_THREADS_GO_ON)
            return reply
        was_running = work.job.progress[name].state == "running"
        work.record("stop", name=name, state="cancelled", note=reason)
    return work.reply(f"{name} cancelled. {_THREADS_GO_ON}", *open_tasks(work, [name] * was_running))
