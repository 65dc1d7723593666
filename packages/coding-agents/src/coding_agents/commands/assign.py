from typing import Annotated, Literal

from typer import Argument, Option

from coding_agents.commands.lookup import refuse_workers, writing
from coding_agents.measure.changes import take_snapshot
from coding_agents.messages.dispatch import Dispatcher
from coding_agents.messages.gaps import refuse_any
from coding_agents.messages.spelling import spelling_for
from coding_agents.task.next_step import HandOut, spawn_for
from coding_agents.task.records import Assigned
from coding_agents.task.rules.assigning import may_assign
from coding_agents.task.sources import id_list
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Texts, scope_entries, stated
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import seconds_in, some


def assign(
    call: Call,
    name: Annotated[str, Argument(help="A short name.")],
    goal: Annotated[str, Option(metavar="TEXT", help="What this worker is to do.")],
    scope: Annotated[Texts, Option(metavar="PATH", help="What it may change; the task's scope by default.")] = None,
    covers: Annotated[Texts, Option(metavar="IDS", help="Its criteria; all by default.")] = None,
    after: Annotated[Texts, Option(metavar="NAME", help="An assignment that must be in first.")] = None,
    due: Annotated[str, Option(metavar="30m", help="When, from its take, it counts as overdue.")] = "",
    role: Annotated[Literal["implementer", "explorer"], Option(help="An explorer only reads.")] = "implementer",
    agent: Annotated[str, Option(metavar="ROLE", help="A Codex role of the user's to spawn it with.")] = "",
) -> Reply:
    """Make a bounded assignment for one worker."""
    record = Assigned(
        name=name,
        role=role,
        due=_seconds(due),
        goal=stated(goal, "--goal"),
        scope=scope_entries(scope, call.root),
        covers=id_list(covers),
        after=id_list(after),
        agent=agent,
    )
    with writing(call) as journal:
        refuse_workers(call, journal)
        task, command = journal.state, spelling_for(call, journal)
        refuse_any(may_assign(task, record.assignment()), command)
        record.start = journal.keep(take_snapshot(call, journal))
        journal.append(record, call.caller)
    awaited = task.awaited_by(task.assignments[name])
    if awaited:
        return Reply(lines=[f"{name} waits for {some(awaited)}"], next=f"assign more, or `{command('status')}`")
    step = HandOut([spawn_for(task.assignments[name])])
    dispatcher = Dispatcher(call, task, command, reviewing=[])
    call_for_it = dispatcher.hand_out(step, promised=len(task.ready()) - 1, meanwhile="assign more or ")
    return Reply(lines=[f"{name} assigned"], next=call_for_it)


def _seconds(due: str) -> int:
    try:
        return seconds_in(due) if due else 0
    except ValueError as error:
        raise refusal("usage", str(error), "Run it again with such a duration", "--due", status=2) from None
