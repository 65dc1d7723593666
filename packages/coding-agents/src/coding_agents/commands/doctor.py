from typing import Annotated, Any

from typer import Option

from coding_agents.between import BETWEEN, Between
from coding_agents.call import Call, command
from coding_agents.host.diagnosis import diagnose
from coding_agents.task import Task
from control_plane_schema.journal import Journal
from control_plane_schema.reply import Reply


def doctor(
    call: Call,
    repair: Annotated[
        bool, Option("--repair", help="Keep a damaged journal's intact part; set the rest aside.")
    ] = False,
) -> Reply:
    """Say how healthy the install, the host and the state are."""
    store = call.store
    journals: list[Journal[Any]] = [store.journal(name, Task, read=False) for name in store.live_ids(call.task_id)]
    reply = store.examine([*journals, store.journal(BETWEEN, Between, read=False)], call.caller if repair else None)
    if not repair:
        host = diagnose(call.root)
        reply.lines, reply.gaps, reply.data = host.lines + reply.lines, host.gaps + reply.gaps, host.data
    reply.next = "" if reply.gaps else command("status")
    return reply
