from typing import Annotated

from typer import Argument, Option

from coding_agents.commands.lookup import refuse_workers, writing
from coding_agents.measure.facts import gather_facts
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import reply_with_step
from coding_agents.receipt.closing import stop
from coding_agents.task.records import Cancelled, ReviewSpoiled
from coding_agents.task.rules.reviewers import is_spoiled
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.receipt import Reason
from control_plane_schema.documents.reply import THREADS_GO_ON, Reply, refusal
from control_plane_schema.documents.text import some
from control_plane_schema.journal.journal import Journal


def cancel(
    call: Call,
    name: Annotated[str, Argument(help="An assignment or review; with none, the task.", show_default=False)] = "",
    *,
    reason: Annotated[Reason, Option(help="Why.")],
) -> Reply:
    """Retire an assignment, or the whole task."""
    with writing(call, name, on_any_branch=not name) as journal:
        refuse_workers(call, journal)
        if name:
            return _cancel_work(call, journal, name, reason)
        reply = stop(call, journal, "cancelled", reason)
    reply.lines.append(THREADS_GO_ON)
    return reply


def _cancel_work(call: Call, journal: Journal[Task], name: str, reason: Reason) -> Reply:
    task = journal.state
    known = [assignment.name for assignment in task.open_assignments()] + list(task.claims)
    if name not in known:
        fix = f"Name one of: {some(known)}" if known else spelling_for(call, journal)("status")
        raise refusal("unknown-id", "nothing open has that name", fix, name)
    facts = gather_facts(call, journal)
    if is_spoiled(task, facts, name):
        journal.append(ReviewSpoiled(slot=name), call.caller)
    else:
        journal.append(Cancelled(name=name, reason=reason), call.caller)
    return reply_with_step(call, journal, gather_facts(call, journal, facts.tree), f"{name} cancelled. {THREADS_GO_ON}")
