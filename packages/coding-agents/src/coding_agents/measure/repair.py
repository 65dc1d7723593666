"""Examines and repairs the journals that a command might read."""

from typing import Any

from coding_agents.call import Call
from coding_agents.task.carryover import BETWEEN, Between
from coding_agents.task.state import Task
from control_plane_schema.documents.reply import Reply
from control_plane_schema.journal.journal import Journal


def examine(call: Call, repair: bool) -> Reply:
    store, were_open = call.store, call.store.open_ids()
    tasks = [store.journal(name, Task, read=False) for name in store.live_ids(call.task_id)]
    journals: list[Journal[Any]] = [*tasks, store.journal(BETWEEN, Between, read=False)]
    reply = store.examine(journals, call.caller if repair else None)
    for journal in tasks if repair else []:
        # With no task left to carry the notice, the next one does.
        if journal.id in were_open and journal.state.notices and journal.state.baseline is None:
            notice = f"{journal.id} was lost when its journal was repaired; what it had changed was never measured"
            with store.lock():
                call.between().append("notice", call.caller, text=notice)
            reply.lines.append(f"{notice}. To take its edits into a new task, give `intake` --base HEAD")
    return reply
