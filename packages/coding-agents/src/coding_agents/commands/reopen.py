from coding_agents.commands.defects import refuse_overlaps
from coding_agents.commands.lookup import carryover_journal, refuse_workers
from coding_agents.contract.reopening import prepare_reopening
from coding_agents.measure.facts import gather_facts
from coding_agents.measure.history.branches import is_here, tasks_here
from coding_agents.messages.steps import after_reopening
from coding_agents.task.carryover import TakenBack
from coding_agents.task.state import Task
from control_plane_schema.console import options as shared
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import locked_for_writing, open_journals
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Refusal, Reply, program, refusal
from control_plane_schema.documents.text import clip
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.leads import last_led

_CLOSED_SEARCHED = 20


def reopen(call: Call, why: shared.Why) -> Reply:
    """Open the latest closed task again, with its contract, findings and answers.

    If nothing changed since the receipt, or the work was only committed, `finalize` succeeds at once. After a rebase
    the checks run again. After an edit, the reviewer also gets what changed. The earlier receipt is kept as
    `receipt-N.json`. A task that answered a job's order is not reopened: the job orders it again.
    """
    why = stated(why, "--why")
    with locked_for_writing(call, _nothing_closed):
        others = open_journals(call, Task)
        journal = _closed_task(call, others)
        refuse_workers(call, journal, *others)
        _refuse_ordered(journal)
        task = journal.state
        refuse_overlaps(task.terms, tasks_here(call))

        records = prepare_reopening(call, journal, why)
        if task.outcome != "done":
            carryover_journal(call).append(TakenBack(scope=task.terms.scope), call.caller)
        for record in records:
            journal.append(record, call.caller)
        if journal.receipt_path.exists():  # It must not pass for the receipt of what is now open.
            journal.receipt_path.replace(journal.folder / f"receipt-{task.epoch - 1}.json")
        call.store.set_latest(journal.id)
    facts = gather_facts(call, journal)
    told = [f"{journal.id} reopened: {clip(task.goal, 120)}"]
    if task.required_reviews():
        told.append("If the user asked for more, record that with `decide TEXT`; to change a criterion, `amend`")
    return Reply(lines=told, next=after_reopening(call, journal, facts), data={"task": journal.id, "state": "open"})


def _closed_task(call: Call, still_open: list[Journal[Task]]) -> Journal[Task]:
    """The one that `--task` names, else the last that the caller led, else the latest. This branch's come first."""
    if call.chosen and not call.store.has(call.chosen):
        raise refusal("unknown-id", "no such task", call.command("list"), call.chosen)
    candidates = _candidates(call, still_open)
    if not candidates:
        raise _nothing_closed(call)
    name = call.chosen or _first_on_this_branch(call, candidates)
    journal = call.store.journal(name, Task)
    if journal.state.is_open:
        raise refusal("no-task", "is open already", call.command(f"status --task {name}"), name)
    if journal.state.baseline is None:
        raise _nothing_closed(call)
    return journal


def _candidates(call: Call, still_open: list[Journal[Task]]) -> list[str]:
    """The likeliest first. One that the caller has reopened leads, so that a repeated `reopen` opens no other."""
    reopened, open_ids = [], []
    for journal in still_open:
        open_ids.append(journal.id)
        if call.caller.id in journal.state.leads and journal.state.reopenings:
            reopened.append(journal.id)
    recent, _ = call.store.recent_ids(limit=_CLOSED_SEARCHED)
    closed = [name for name in recent if name not in open_ids]
    return list(filter(call.store.has, [*reopened, last_led(call.store, call.caller), *closed, *open_ids]))


def _first_on_this_branch(call: Call, names: list[str]) -> str:
    """Where none lives on this branch, the first of all."""
    for name in dict.fromkeys(names):
        if is_here(call, call.store.journal(name, Task).state):
            return name
    return names[0]


def _refuse_ordered(journal: Journal[Task]) -> None:
    order = journal.state.sources.order
    if order:
        fix = f"`{program('agentic-runner')} take {order.branch}` orders it anew; once the job is closed, use `intake`"
        raise refusal("superseded", "answered a job's order, and the job holds its receipt", fix, journal.id)


def _nothing_closed(call: Call) -> Refusal:
    return refusal("no-task", "No task has been closed here", call.command("intake BRIEF"))
