"""Writes the result of a closed milestone into its plan."""

from typing import NamedTuple

from coding_agents.briefs.file import read_text
from coding_agents.measure.brief import frozen_text
from coding_agents.messages import lines
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.task.facts import Facts
from coding_agents.task.outline import STANDARD_INPUT
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal


class Recorded(NamedTuple):
    """`lines` tell the caller whether the outcome is in the plan."""

    lines: list[str]
    is_plan_finished: bool = False


def record_in_plan(call: Call, journal: Journal[Task], facts: Facts, evidence: TaskEvidence, plan: str) -> Recorded:
    milestone = journal.state.sources.milestone
    if plan == STANDARD_INPUT:
        return Recorded([f"Milestone {milestone} is recorded in no plan, since that came by standard input"])
    try:
        return _write(call, journal, facts, evidence, plan)
    except (Refusal, FileNotFoundError, PermissionError) as error:
        return Recorded([f"Could not record the milestone in {plan}: {error}"])


def _write(call: Call, journal: Journal[Task], facts: Facts, evidence: TaskEvidence, plan: str) -> Recorded:
    # Slow to import.
    from coding_agents.briefs.edits import Edit
    from coding_agents.briefs.milestones.record import is_finished, record_milestone

    task, path = journal.state, call.root / plan
    milestone, set_aside = task.sources.milestone, task.sources.flags.set_aside or []
    frozen = frozen_text(journal)
    if frozen:  # Its lines may have moved since intake.
        edit = Edit(frozen, read_text(path))
        milestone, set_aside = edit.milestone(milestone), list(map(edit.moved, set_aside))
    state = "done" if evidence.outcome == "done" else "blocked"
    updated = record_milestone(path.read_bytes(), milestone, state, _note(call, task, facts, evidence), set_aside)
    replace(path, updated, draft=call.store.draft_for(path))
    marked = f"Marked milestone {milestone} as {state} in {plan}"
    if is_finished(updated):
        return Recorded([f"{marked}; no other is open"], is_plan_finished=True)
    return Recorded([marked])


def _note(call: Call, task: Task, facts: Facts, evidence: TaskEvidence) -> list[tuple[str, str]]:
    """The names and values that the note in the plan lists."""
    note = [("Owner", call.label or f"Coding Agents {evidence.id}")]
    if evidence.reason:
        note.append(("Blocker", call.scrub(evidence.reason)))
    for result in lines.checks(task.terms, facts.runs):
        note.append(("Validation", call.scrub(result)))
    for finding in lines.findings(task.findings):
        note.append(("Finding", call.scrub(finding)))
    if not task.findings:
        note.append(("Findings", "none"))
    return note
