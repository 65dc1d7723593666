import time

from coding_agents.commands.lookup import reading
from coding_agents.measure.facts import gather_facts
from coding_agents.messages import lines, outline
from coding_agents.messages.dispatch import host_of
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import after_closing, reply_with_step
from coding_agents.receipt.reports.saving import printing
from coding_agents.task.rules.done import judge
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import receipt_trouble
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import clip, some_lines
from control_plane_schema.journal.journal import Journal

# Cut: Assignments that `handoff` lists. `report` has all.
_ASSIGNMENTS_SHOWN = 40


def handoff(call: Call) -> Reply:
    """Print all that a new thread or person needs. Writes nothing."""
    journal = reading(call)
    return printing(call, journal, lambda: _reply(call, journal))


def _reply(call: Call, journal: Journal[Task]) -> Reply:
    task, terms = journal.state, journal.state.terms
    told = [f"{journal.id} {task.closing or 'open'}", f"Goal: {terms.goal}"]
    if task.outcome != "done":
        told += lines.scope("Scope", terms.scope, terms.forbid)
    told += terms.binding_lines() + outline.where_to_read(call, journal)
    told += lines.background(task) + _history(task, whole=spelling_for(call, journal)("report"))
    if task.outcome != "done":
        told += _assignments(call, task)
    if not task.is_open:
        trouble = receipt_trouble(journal)
        label = f"Receipt ({trouble})" if trouble else "Receipt"
        if task.outcome != "done":
            told += lines.checks(terms)
        told.append(f"{label}: {call.printed(journal.receipt_path)}")
        return Reply(lines=told, next=after_closing(task), data={"task": journal.id, "state": task.outcome})

    facts = gather_facts(call, journal)
    told += [lines.running_review(task, slot, host_of(call)) for slot in facts.reviewing]
    told += [*lines.checks(terms, facts.runs), f"Changed: {lines.files(facts.changes, 20)}"]
    settings = [terms.kind, "solo" if terms.solo else "reviewed", "commits allowed" if terms.commits else "no commits"]
    codes = dict.fromkeys(gap.code for gap in judge(task, facts))
    told += [f"Terms: {', '.join(settings)}", f"Gaps: {', '.join(codes) or 'none'}"]
    return reply_with_step(call, journal, facts, *told, state=task.outcome)


def _history(task: Task, whole: str) -> list[str]:
    told = lines.bounded(lines.caveats(task), whole)
    if task.cause:
        told.append(f"Cause: {clip(task.cause, 1000)}")
    minor = [lines.finding(finding) for finding in lines.by_file(task.findings) if finding.minor]
    return told + lines.bounded(minor, whole) + lines.bounded(lines.objections(task), whole)


def _assignments(call: Call, task: Task) -> list[str]:
    """Finished work matters less to a newcomer than what is left; an explorer's report is the exception."""
    host, now = host_of(call), time.time()
    told = []
    for assignment in sorted(task.assignments.values(), key=lambda each: (not each.is_open, each.writes)):
        told.append(lines.assignment(assignment, host, now, room=300 if assignment.writes else 2000))
    return some_lines(told, _ASSIGNMENTS_SHOWN)
