from typing import Annotated

from typer import Option

from agentic_runner.commands.lookup import refuse_owners, writing
from agentic_runner.commands.options import NameOrJob
from agentic_runner.commands.replies import reply
from agentic_runner.job.records import Stopped
from agentic_runner.measure.facts import read_board
from agentic_runner.receipt.closing import open_tasks, stop
from control_plane_schema.console.call import Call
from control_plane_schema.documents.receipt import Reason
from control_plane_schema.documents.reply import THREADS_GO_ON, Reply


def cancel(call: Call, name: NameOrJob = "", *, reason: Annotated[Reason, Option(help="Why.")]) -> Reply:
    """Retire a branch, which then stops convergence until the plan is amended; or the whole job."""
    with writing(call, name) as journal:
        job = journal.state
        refuse_owners(call, job)
        if not name:
            closed = stop(call, journal, "cancelled", reason)
            closed.lines.append(THREADS_GO_ON)
            return closed
        reminders = open_tasks(job, [name])
        journal.append(Stopped(name=name, state="cancelled", note=reason), call.caller)
    board = read_board(call, journal)
    return reply(call, journal, board, f"{name} cancelled. {THREADS_GO_ON}", *reminders)
