"""Examines and repairs the journals that a command might read."""

from typing import Any

from coding_agents.task import carryover
from coding_agents.task.carryover import Carryover
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.records import Noticed
from control_plane_schema.documents.reply import Reply
from control_plane_schema.journal.journal import Journal


def find_damage(call: Call, repair: bool) -> Reply:
    store, were_open = call.store, call.store.open_ids()
    tasks = [store.journal(name, Task, read=False) for name in store.live_ids(call.chosen)]
    journals: list[Journal[Any]] = [*tasks, store.journal(carryover.JOURNAL, Carryover, read=False)]
    reply = store.find_damage(journals, call.caller if repair else None)
    for journal in tasks:
        if repair and journal.id in were_open and journal.state.notices and journal.state.baseline is None:
            reply.lines.append(_tell_next_task(call, journal.id))
    return reply


def _tell_next_task(call: Call, lost: str) -> str:
    """With no task left to carry the notice, the next one does."""
    notice = f"{lost} was lost when its journal was repaired; what it had changed was never measured"
    with call.store.lock():
        call.store.journal(carryover.JOURNAL, Carryover).append(Noticed(text=notice), call.caller)
    return f"{notice}. To take its edits into a new task, give `intake` --base HEAD"
