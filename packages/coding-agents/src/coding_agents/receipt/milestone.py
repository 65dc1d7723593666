"""Writes the result of a closed milestone into its plan."""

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


def record_in_plan(call: Call, journal: Journal[Task], facts: Facts, evidence: TaskEvidence, plan: str) -> str:
    """Gives the line that tells the caller whether it was recorded."""
    milestone = journal.state.sources.milestone
    if plan == STANDARD_INPUT:
        return f"{milestone} is recorded in no plan, since that came by standard input"
    try:
        _write(call, journal, facts, evidence, plan)
    except (Refusal, FileNotFoundError, PermissionError) as error:
        return f"Could not record the milestone in {plan}: {error}"
    return f"Recorded {milestone} in {plan}"


def _write(call: Call, journal: Journal[Task], facts: Facts, evidence: TaskEvidence, plan: str) -> None:
    # Slow to import.
    from coding_agents.briefs.edits import Edit
    from coding_agents.briefs.milestones.record import record_milestone

    task, path = journal.state, call.root / plan
    milestone = task.sources.milestone
    frozen = frozen_text(journal)
    if frozen:  # Its lines may have moved since intake.
        milestone = Edit(frozen, read_text(path)).milestone(milestone)
    state = "done" if evidence.outcome == "done" else "blocked"
    updated = record_milestone(path.read_bytes(), milestone, state, _note(call, task, facts, evidence))
    replace(path, updated, draft=call.store.draft_for(path))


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
