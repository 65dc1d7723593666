from coding_agents.commands import options as flag
from coding_agents.commands.lookup import catch_up, no_task, refuse_workers, require_task, writing
from coding_agents.measure.damage import find_damage
from coding_agents.measure.facts import gather_facts
from coding_agents.messages.gaps import in_words, refuse_any
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import next_words
from coding_agents.receipt.closing import close, stop
from coding_agents.task.records import Led
from coding_agents.task.rules.done import judge
from coding_agents.task.rules.doubts import answers_of, unknown_doubts
from control_plane_schema.console import options as shared
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Reply
from control_plane_schema.run.batch import no_check_running


def finalize(call: Call, cause: flag.Cause = "", accept: flag.Accept = None, blocked: shared.Blocked = None) -> Reply:
    """With no gap left, close the task and write its receipt.

    `--blocked` always works. What a blocked or cancelled task left uncommitted stays on record, and the next task
    whose scope covers those files must account for it.
    """
    if blocked is not None:
        return _stop_as_blocked(call, stated(blocked, "--blocked"), cause)
    accepted = flag.acceptances(accept)
    journal = require_task(call)
    refuse_workers(call, journal)
    with no_check_running(journal), call.store.lock():
        journal.refresh()
        task = journal.state
        if not task.is_open:
            raise no_task(call)
        catch_up(call, journal)
        task.cause = cause.strip() or task.cause
        facts = gather_facts(call, journal)
        if call.caller.id and any(review.holder.id == call.caller.id for review in facts.reviews):
            journal.append(Led(), call.caller)  # Whoever signs off was not independent.
            facts = gather_facts(call, journal, facts.tree)
        if accepted and task.terms.solo:  # Otherwise the answers are the reviewer's to give, as the gaps will say.
            refuse_any(unknown_doubts(facts, accepted), spelling_for(call, journal))
            journal.append(answers_of(facts, accepted), call.caller)
            facts = gather_facts(call, journal, facts.tree)
        gaps = judge(task, facts)
        if gaps:
            return Reply(gaps=in_words(gaps, spelling_for(call, journal)), next=next_words(call, journal, facts))
        return close(call, journal, facts, "done")


def _stop_as_blocked(call: Call, why: str, cause: str) -> Reply:
    """Takes one command, whatever the state."""
    find_damage(call, repair=True)
    with writing(call, on_any_branch=True) as journal:
        refuse_workers(call, journal)
        journal.state.cause = cause.strip() or journal.state.cause
        return stop(call, journal, "blocked", why)
