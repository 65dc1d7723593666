from typing import Annotated

from typer import Argument, Option

from coding_agents.commands.lookup import writing
from coding_agents.measure.changes import keep_changes
from coding_agents.measure.facts import gather_facts
from coding_agents.messages import packets
from coding_agents.messages.gaps import in_words, refuse_any
from coding_agents.messages.packets import Packet
from coding_agents.messages.spelling import spelling_for
from coding_agents.task.assignment import BUILT_IN
from coding_agents.task.records import ReviewClaimed, ReviewSpoiled, Taken
from coding_agents.task.review import is_review
from coding_agents.task.rules import reviewers, workers
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Refusal, Reply
from control_plane_schema.journal.journal import Journal


def take(
    call: Call,
    name: Annotated[str, Argument(help="An assignment, or review, review-CONCERN, repair or evidence.")],
    over: Annotated[bool, Option("--over", help="Replace a worker that is lost.")] = False,
) -> Reply:
    """Claim a piece of work, and print its whole packet.

    These names need no `assign`. A reviewer gets the contract, the diff and the results, but never the builder's
    story. `repair` gets the findings and the failed checks. `evidence` runs the checks and attaches files, and may
    change no code. After `--over`, the diff still runs from the first `take`.
    """
    with writing(call, name) as journal:
        refuse_any(workers.within_depth(journal.state, call.caller, name), spelling_for(call, journal))
        if is_review(name):
            packet = _take_review(call, journal, name, over)
        else:
            packet = _take_assignment(call, journal, name, over)
        return packets.hand_over(call, journal, packet)


def _take_review(call: Call, journal: Journal[Task], slot: str, over: bool) -> Packet:
    task, command = journal.state, spelling_for(call, journal)
    refuse_any(reviewers.unknown_slot(task, slot), command)
    facts = gather_facts(call, journal)
    if reviewers.is_spoiled(task, facts, slot):
        journal.append(ReviewSpoiled(slot=slot), call.caller)
    refuse_any(reviewers.may_take_review(task, facts, call.caller, slot, over), command)
    packet = packets.for_review(call, journal, facts, slot)
    claimed = ReviewClaimed(slot=slot, seen=keep_changes(call, journal, facts), terms=task.terms.judged_digests())
    journal.append(claimed, call.caller)
    return packet


def _take_assignment(call: Call, journal: Journal[Task], name: str, over: bool) -> Packet:
    task, command = journal.state, spelling_for(call, journal)
    assignment = workers.assignment_named(task, name)
    if assignment is None:
        known = [each.name for each in task.open_assignments()]
        raise Refusal(*in_words([workers.NothingToTake(name, known)], command))
    facts = gather_facts(call, journal)
    refuse_any(workers.may_take(task, facts, call.caller, assignment, over), command)
    start, terms = journal.keep(facts.tree), workers.terms_digest(task, assignment)
    journal.append(Taken(name=name, role=BUILT_IN.get(name, ""), start=start, terms=terms), call.caller)
    return packets.for_assignment(call, journal, facts, task.assignments[name])
