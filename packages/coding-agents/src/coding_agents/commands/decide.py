from typing import Annotated

from typer import Argument

from coding_agents.commands.lookup import carryover_journal, catch_up, refuse_workers, task_at_hand
from coding_agents.contract.numbering import next_decision_id
from coding_agents.measure.facts import gather_facts
from coding_agents.messages.steps import reply_with_step
from coding_agents.task.records import Decided
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import stated
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import tidy


def decide(call: Call, text: Annotated[str, Argument(help="What the user confirmed.")]) -> Reply:
    """Record a confirmed decision, before or during a task."""
    text = tidy(stated(text, "TEXT"))
    with call.store.lock():
        journal = task_at_hand(call)
        if journal is None:
            return _decide_before_intake(call, text)
        catch_up(call, journal)
        refuse_workers(call, journal)
        task = journal.state
        id = _id_of(text, task.terms.decisions)
        is_new = not id
        if is_new:
            id = next_decision_id(task.terms.decisions, task.retired + task.terms.criteria)
            journal.append(Decided(id=id, text=text), call.caller)
    line = f"{id} recorded in {journal.id}"
    if is_new and task.running():
        line += "; running workers must take again"
    return reply_with_step(call, journal, gather_facts(call, journal), line, id=id)


def _decide_before_intake(call: Call, text: str) -> Reply:
    carryover = carryover_journal(call)
    id = _id_of(text, carryover.state.decisions)
    if not id:
        id = next_decision_id(carryover.state.decisions, [])
        carryover.append(Decided(id=id, text=text), call.caller)
    step = f"more decisions, then `{call.command('brief')}` or `{call.command('intake BRIEF')}`"
    return Reply(lines=[f"{id} recorded"], next=step, data={"id": id})


def _id_of(text: str, decisions: list[Item]) -> str:
    for decision in decisions:
        if decision.text == text:
            return decision.id
    return ""
