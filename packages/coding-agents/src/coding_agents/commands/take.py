from typing import Annotated

from typer import Argument, Option

from coding_agents.call import Call
from coding_agents.messages import packets
from coding_agents.task import reviewing
from coding_agents.task.next_step import waits_for
from coding_agents.task.parts import Assignment
from coding_agents.task.terms import GENERAL_REVIEW
from coding_agents.work import Work
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.reply import Gap, Refusal, Reply, refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import some

_NEEDS_NO_ASSIGN = {"repair": "repairer", "evidence": "evidence"}


def take(
    call: Call,
    name: Annotated[str, Argument(help="An assignment, or review, review-CONCERN, repair or evidence.")],
    over: Annotated[bool, Option("--over", help="Replace a worker that is lost.")] = False,
) -> Reply:
    """Claim a piece of work, and print its whole packet."""
    with call.writing(name) as journal:
        work = Work(call, journal)
        if (call.caller.depth or 0) > journal.state.deepest:
            fix = "End your turn; a worker may not hand its work on, and the task's own thread spawns each one"
            raise refusal("too-deep", f"this thread is {call.caller.depth} levels down", fix, name)
        return _take_review(work, name, over) if reviewing.is_review(name) else _take_assignment(work, name, over)


def _take_review(work: Work, slot: str, over: bool) -> Reply:
    task = work.task
    slots = list(dict.fromkeys([*task.terms.required_reviews(), GENERAL_REVIEW]))
    if slot not in slots:
        raise refusal("unknown-id", "no such review", f"Take one of: {some(slots)}", slot)
    reviewing.void_if_spoiled(work, slot)
    gaps = reviewing.independence_gaps(work, slot) + reviewing.readiness_gaps(work) + reviewing.round_gaps(work, slot)
    if slot in work.facts.reviewing and not over:
        gaps += _held_by_another(work, slot, task.claims[slot].holder)
    if gaps:
        raise Refusal(*gaps)
    packet = packets.for_review(work, slot)
    work.record("claim", slot=slot, seen=work.keep_changes(), terms=task.terms.judged_digests())
    return packet


def _take_assignment(work: Work, name: str, over: bool) -> Reply:
    task, role = work.task, _NEEDS_NO_ASSIGN.get(name, "")
    assignment = task.assignments.get(name)
    if role and not (assignment and assignment.is_open):
        assignment = Assignment.model_validate({"name": name, "role": role})
    if assignment is None:
        known = [each.name for each in task.assignments.values() if each.is_open]
        raise refusal("unknown-id", "no such assignment", f"Take one of: {some([*known, 'review', 'repair'])}", name)
    gaps = _not_ready(work, assignment)
    if assignment.state == "running" and assignment.holder and not over:
        gaps += _held_by_another(work, name, assignment.holder)
    if gaps:
        raise Refusal(*gaps)
    terms = packets.terms_digest(task, assignment)
    work.record("take", name=name, role=role, start=work.journal.keep(work.tree), terms=terms)
    return packets.for_assignment(work, task.assignments[name])


def _held_by_another(work: Work, name: str, holder: Actor) -> list[Gap]:
    if holder.id == work.call.caller.id:
        return []
    fix = f"End your turn. Only if the parent says that it is lost: `{work.command(f'take {name} --over')}`"
    return [Gap(code="already-taken", subject=name, message=f"held by {holder}", fix=fix)]


def _not_ready(work: Work, assignment: Assignment) -> list[Gap]:
    task, name = work.task, assignment.name
    own = Scope(assignment.scope or task.terms.scope)
    writers = [each for each in task.running() if each.writes and each.name != name and assignment.writes]
    waiting = waits_for(task, assignment) or [
        each.name for each in writers if own.overlap(each.scope or task.terms.scope)
    ]
    why = f"waits for {some(waiting)}" if waiting else "" if assignment.is_open else f"is already {assignment.state}"
    if assignment.role == "repairer" and assignment.state == "ready":
        if limit := [gap for gap in work.gaps if gap.code == "round-limit"]:
            return limit
        if work.facts.reviewing:
            why = f"waits for {some(work.facts.reviewing)}, whose verdict an edit would void"
        if task.terms.kind == "audit" or not packets.to_repair(work):
            why = "an audit changes nothing" if task.terms.kind == "audit" else "there is nothing to repair"
    fix = f"End your turn; the parent runs `{work.command('status')}`"
    return [Gap(code="not-ready", subject=name, message=why, fix=fix)] if why else []
