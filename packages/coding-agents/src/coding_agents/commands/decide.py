from typing import Annotated

from typer import Argument

from coding_agents.call import Call, command
from coding_agents.work import Work
from control_plane_schema.console.options import stated
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import one_line


def decide(call: Call, text: Annotated[str, Argument(help="What the user confirmed.")]) -> Reply:
    """Record a confirmed decision, before or during a task."""
    text = one_line(stated(text, "TEXT"))
    with call.store.lock():
        journal = call.task() if call.task_id else call.find()
        if journal is None:
            between = call.between()
            id, is_new = _number(text, between.state.decisions, [])
            if is_new:
                between.append("decide", call.caller, id=id, text=text)
            step = f"more decisions, then `{command('brief')}` or `{command('intake BRIEF')}`"
            return Reply(lines=[f"{id} recorded"], next=step, data={"id": id})
        call.refuse_workers(journal)
        task = journal.state
        id, is_new = _number(text, task.terms.decisions, task.retired + task.terms.criteria)
        if is_new:
            journal.append("decide", call.caller, id=id, text=text)
    retake = "; running workers must take again" if is_new and task.running() else ""
    return Work(call, journal).reply(f"{id} recorded in {journal.id}{retake}", id=id)


def _number(text: str, decisions: list[Item], others: list[Item]) -> tuple[str, bool]:
    if same := next((item for item in decisions if item.text == text), None):
        return same.id, False
    taken = {item.id for item in decisions + others}
    return next(id for number in range(len(decisions) + 1, len(taken) + 2) if (id := f"D{number}") not in taken), True
