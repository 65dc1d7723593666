from typing import Annotated

from typer import Argument

from coding_agents.commands.lookup import refuse_workers, writing
from coding_agents.measure.facts import gather_facts
from coding_agents.messages import lines
from coding_agents.messages.gaps import refuse_any
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import reply_with_step
from coding_agents.task import diffs
from coding_agents.task.facts import Facts
from coding_agents.task.records import Waived
from coding_agents.task.rules.waivers import WAIVABLE, may_waive, waiver_subjects
from coding_agents.task.state import Task
from control_plane_schema.console import options as shared
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Reply
from control_plane_schema.journal.journal import Journal


def waive(call: Call, code: Annotated[str, Argument(help=f"One of {', '.join(WAIVABLE)}.")], why: shared.Why) -> Reply:
    """Accept the present instances of a gap, on the record. Ask the user first.

    `check-failed` is waived for the tests that fail now, by name, or for a linter with no new complaint. The names
    must explain the whole failure. They do not if the runner stops early (`-x`, `--bail`, cargo without
    `--no-fail-fast`), a file did not load, a coverage threshold was missed, no names were printed, or another step
    follows the tests in the same check. Run `check` afterwards, or the proof is not measured.
    """
    why = stated(why, "--why")
    with writing(call) as journal:
        refuse_workers(call, journal)
        task, facts = journal.state, gather_facts(call, journal)
        subjects = waiver_subjects(task, facts, code, _idle_attempts(journal, facts))
        refuse_any(may_waive(task, facts, code, subjects), spelling_for(call, journal))
        journal.append(Waived.model_validate({"code": code, "subjects": subjects, "why": why}), call.caller)
    facts = gather_facts(call, journal, facts.tree)
    return reply_with_step(call, journal, facts, f"Waived {code}: {lines.files(subjects)}")


def _idle_attempts(journal: Journal[Task], facts: Facts) -> list[str]:
    """The writers that were taken, and have changed nothing."""
    idle = []
    for assignment in journal.state.open_assignments():
        is_at_work = assignment.writes and assignment.holder
        if is_at_work and not diffs.changed_by(journal.state, assignment, journal.recall(assignment.start), facts):
            idle.append(assignment.attempt)
    return idle
