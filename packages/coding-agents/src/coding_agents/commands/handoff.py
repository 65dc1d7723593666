import time
from functools import partial

from coding_agents.commands.lookup import reading
from coding_agents.measure.facts import gather_facts
from coding_agents.messages import lines, outline
from coding_agents.messages.dispatch import host_of
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import after_closing, reply_with_step
from coding_agents.receipt.reports.saving import printing
from coding_agents.task.assignment import Assignment
from coding_agents.task.facts import Facts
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
    return printing(call, journal, partial(_reply, call, journal))


def _reply(call: Call, journal: Journal[Task]) -> Reply:
    task, terms = journal.state, journal.state.terms
    told = [f"{journal.id} {task.closing or 'open'}", f"Goal: {terms.goal}"]
    has_work_left = task.outcome != "done"
    if has_work_left:
        told += lines.scope("Scope", terms.scope, terms.forbid)
    told += terms.binding_lines()
    told += outline.where_to_read(call, journal)
    told += lines.background(task)
    told += _history(task, whole=spelling_for(call, journal)("report"))
    if has_work_left:
        told += _assignments(call, task)
    if task.is_open:
        facts = gather_facts(call, journal)
        return reply_with_step(call, journal, facts, *told, *_standing(call, task, facts), state=task.outcome)
    if has_work_left:
        told += lines.checks(terms)
    trouble = receipt_trouble(journal)
    label = f"Receipt ({trouble})" if trouble else "Receipt"
    told.append(f"{label}: {call.printed(journal.receipt_path)}")
    return Reply(lines=told, next=after_closing(task), data={"task": journal.id, "state": task.outcome})


def _standing(call: Call, task: Task, facts: Facts) -> list[str]:
    """Where an open task stands now."""
    terms, told = task.terms, []
    for slot in facts.reviewing:
        told.append(lines.running_review(task, slot, host_of(call)))
    told += lines.checks(terms, facts.runs)
    told.append(f"Changed: {lines.files(facts.changes, 20)}")
    review = "solo" if terms.solo else "reviewed"
    commits = "commits allowed" if terms.commits else "no commits"
    codes = dict.fromkeys(gap.code for gap in judge(task, facts))
    return [*told, f"Terms: {terms.kind}, {review}, {commits}", f"Gaps: {', '.join(codes) or 'none'}"]


def _history(task: Task, whole: str) -> list[str]:
    told = lines.bounded(lines.caveats(task), whole)
    if task.cause:
        told.append(f"Cause: {clip(task.cause, 1000)}")
    minor = lines.findings(task.minor_findings())
    return told + lines.bounded(minor, whole) + lines.bounded(lines.objections(task), whole)


def _assignments(call: Call, task: Task) -> list[str]:
    host, now = host_of(call), time.time()
    told = []
    for assignment in sorted(task.assignments.values(), key=_most_useful_first):
        room = 300 if assignment.writes else 2000  # An explorer's report is its whole result.
        told.append(lines.assignment(assignment, host, now, room))
    return some_lines(told, _ASSIGNMENTS_SHOWN)


def _most_useful_first(assignment: Assignment) -> tuple[bool, bool]:
    """Open work before finished work, and in each, reports before edits."""
    return not assignment.is_open, assignment.writes
