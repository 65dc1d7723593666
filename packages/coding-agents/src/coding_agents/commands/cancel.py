from typing import Annotated

from typer import Argument, Option

from coding_agents.call import Call
from coding_agents.receipt.closing import close
from coding_agents.task.reviewing import void_if_spoiled
from coding_agents.work import Work
from control_plane_schema.documents.receipt import Reason
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import some

_THREADS_GO_ON = "No thread was stopped or closed, and no edit undone"


def cancel(
    call: Call,
    name: Annotated[str, Argument(help="An assignment or review; with none, the task.", show_default=False)] = "",
    *,
    reason: Annotated[Reason, Option(help="Why.")],
) -> Reply:
    """Retire an assignment, or the whole task."""
    with call.writing(name) as journal:
        call.refuse_workers(journal)
        work, task = Work(call, journal), journal.state
        if not name:
            call.refuse_to_guess(journal)
            reply = close(work, "cancelled", reason)
            reply.lines.append(_THREADS_GO_ON)
            return reply
        known = [each.name for each in task.assignments.values() if each.is_open] + list(task.claims)
        if name not in known:
            fix = f"Name one of: {some(known)}" if known else work.command("status")
            raise refusal("unknown-id", "nothing open has that name", fix, name)
        void_if_spoiled(work, name)
        if name in task.claims or name in task.assignments:
            work.record("cancel", name=name, reason=reason)
    return work.reply(f"{name} cancelled. {_THREADS_GO_ON}")
