from coding_agents.call import Call
from coding_agents.commands import options as flag
from coding_agents.measure.repair import examine
from coding_agents.receipt.closing import close
from coding_agents.work import Work
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Reply


def finalize(call: Call, cause: flag.Cause = "", blocked: flag.Blocked = None) -> Reply:
    """With no gap left, close the task and write its receipt."""
    if blocked is not None:
        examine(call, repair=True)  # Stopping as blocked takes one command, whatever the state.
    with call.writing() as journal:
        call.refuse_workers(journal)
        journal.state.cause = cause.strip() or journal.state.cause
        work = Work(call, journal)
        if blocked is not None:
            call.refuse_to_guess(journal)
            return close(work, "blocked", stated(blocked, "--blocked"))
        if any(review.holder.id == call.caller.id for review in work.facts.reviews) and call.caller.id:
            work.record("lead")  # Whoever signs off was not independent.
        if work.gaps:
            return Reply(gaps=work.gaps, next=work.next())
        return close(work, "done")
