from coding_agents.commands import options as flag
from coding_agents.commands.lookup import refuse_to_guess, refuse_workers, writing
from coding_agents.measure.damage import examine
from coding_agents.measure.facts import gather_facts
from coding_agents.messages.gaps import in_words
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import next_words
from coding_agents.receipt.closing import close, stop
from coding_agents.task.records import Led
from coding_agents.task.rules.done import judge
from control_plane_schema.console import options as shared
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Reply


def finalize(call: Call, cause: flag.Cause = "", blocked: shared.Blocked = None) -> Reply:
    """With no gap left, close the task and write its receipt."""
    if blocked is not None:
        examine(call, repair=True)  # Stopping as blocked takes one command, whatever the state.
    with writing(call) as journal:
        refuse_workers(call, journal)
        task = journal.state
        task.cause = cause.strip() or task.cause
        if blocked is not None:
            refuse_to_guess(call, journal)
            return stop(call, journal, "blocked", stated(blocked, "--blocked"))

        facts = gather_facts(call, journal)
        if call.caller.id and any(review.holder.id == call.caller.id for review in facts.reviews):
            journal.append(Led(), call.caller)  # Whoever signs off was not independent.
            facts = gather_facts(call, journal, facts.tree)
        gaps = judge(task, facts)
        if gaps:
            return Reply(gaps=in_words(gaps, spelling_for(call, journal)), next=next_words(call, journal, facts))
        return close(call, journal, facts, "done")
