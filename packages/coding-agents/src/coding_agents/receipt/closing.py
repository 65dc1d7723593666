"""Closes a task, however it ended."""

import time
from contextlib import suppress

from coding_agents.contract.carryover import hand_to_next_milestone
from coding_agents.measure.changes import keep_changes
from coding_agents.measure.facts import gather_facts
from coding_agents.measure.history.branches import is_here
from coding_agents.messages import lines
from coding_agents.messages.steps import after_closing
from coding_agents.receipt.build import build_evidence
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.receipt.milestone import Recorded, record_in_plan
from coding_agents.receipt.summary import WHY_UNKNOWN
from coding_agents.task import carryover
from coding_agents.task.carryover import Carryover, LeftUnfinished
from coding_agents.task.facts import Facts
from coding_agents.task.records import Closed
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.hidden import Hidden, Snapshot
from control_plane_schema.documents.order import receipt_beside
from control_plane_schema.documents.receipt import LeftOut, Outcome, statement
from control_plane_schema.documents.records import Noticed
from control_plane_schema.documents.reply import Refusal, Reply
from control_plane_schema.documents.text import clip, some
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.leads import note_leads
from control_plane_schema.journal.settled import note_settled
from control_plane_schema.tree.entries import read_entries


def stop(call: Call, journal: Journal[Task], outcome: Outcome, reason: str) -> Reply:
    """Closes the task as not done. That is always possible, even where the tree cannot be measured."""
    facts = _measured_facts(call, journal)
    if facts is None:
        facts = gather_facts(call, journal, Snapshot.including(journal.state.start, Hidden()))
        _tell_next_task(call, f"{journal.id} was stopped when its changes could not be measured; none was reviewed")
    return close(call, journal, facts, outcome, reason)


def close(call: Call, journal: Journal[Task], facts: Facts, outcome: Outcome, reason: str = "") -> Reply:
    task = journal.state
    evidence = build_evidence(call, journal, facts, outcome, reason)
    recorded = Recorded([])
    if task.sources.brief and task.sources.milestone and outcome != "cancelled":
        recorded = record_in_plan(call, journal, facts, evidence, task.sources.brief.path)
        _name_as_left_out(call, evidence, task.sources.brief.path)
        hand_to_next_milestone(call, task)
    receipt = statement(evidence, call.scrub)

    keep_changes(call, journal, facts)
    final = journal.keep(facts.tree)
    if outcome != "done":
        _leave_to_next_task(call, journal, facts)
    note_settled(call.store, facts.tree, facts.changes, outcome == "done", time.time())
    note_leads(call.store, journal.id, task.leads)
    replace(journal.receipt_path, receipt)
    if task.sources.order_file:
        replace(receipt_beside(call.root / task.sources.order_file.path), receipt)
    # Last, so that a closed task always has its receipt; a crash before it leaves the task to be finalized again.
    closed = Closed(
        outcome=outcome,
        reason=reason,
        cause=task.cause,
        tree=final,
        summary=evidence.summary,
        receipt=digest(receipt),
        is_plan_finished=recorded.is_plan_finished,
    )
    journal.append(closed, call.caller)
    call.store.set_latest(journal.id)

    told = _closing_lines(task, evidence) + recorded.lines
    told.append(f"Receipt: {call.printed(journal.receipt_path)}")
    data = {"task": journal.id, "state": outcome, "receipt": call.shown(journal.receipt_path)}
    return Reply(lines=told, next=after_closing(task), data=data)


def _measured_facts(call: Call, journal: Journal[Task]) -> Facts | None:
    """None on another branch, and where git cannot be read."""
    with suppress(Refusal):
        if is_here(call, journal.state):
            return gather_facts(call, journal)
    return None


def _name_as_left_out(call: Call, evidence: TaskEvidence, plan: str) -> None:
    """The plan will be committed with the milestone's record in it."""
    if (call.root / plan).is_relative_to(call.root) and (call.root / plan).is_file():
        evidence.left_out[plan] = LeftOut(reason="brief", entry=read_entries(call.root, [plan], {})[plan])


def _tell_next_task(call: Call, notice: str) -> None:
    call.store.journal(carryover.JOURNAL, Carryover).append(Noticed(text=notice), call.caller)


def _leave_to_next_task(call: Call, journal: Journal[Task], facts: Facts) -> None:
    task = journal.state
    if facts.head_moved and facts.changes:
        changed = lines.files(facts.changes, 20)
        _tell_next_task(call, f"{journal.id} is not done, yet some of what it changed may be committed: {changed}")
    unseen = [*facts.tree.hidden.forbidden, *facts.tree.hidden.needed, *facts.tree.narrowed_since(task.start)]
    if unseen:
        _tell_next_task(call, f"{journal.id} is not done, and left changes that git does not show: {some(unseen, 20)}")
    left = LeftUnfinished(
        files={path: change.before for path, change in facts.changes.items()},
        scope=task.terms.scope or ["."],
        decided=[item.text for item in task.decided_items()],
    )
    call.store.journal(carryover.JOURNAL, Carryover).append(left, call.caller)


def _closing_lines(task: Task, evidence: TaskEvidence) -> list[str]:
    told = evidence.opening_lines() + lines.left_out(evidence.left_out, covered=0)
    if evidence.outcome == "done" and evidence.independence == "unknown":
        told.append(WHY_UNKNOWN)
    if task.terms.is_audit:
        told += [clip(objection, 300) for objection in lines.objections(task)[:20]]
    if task.terms.questions:
        told.append(f"Open questions: {clip(some(task.terms.questions, 5, '; '), 400)}")
    return told
