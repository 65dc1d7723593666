from typing import Annotated

from typer import Argument, Option

from coding_agents.commands import options as flag
from coding_agents.commands.lookup import writing
from coding_agents.measure.attachments import keep_attachment, read_attachment
from coding_agents.measure.changes import measure_changes
from coding_agents.measure.facts import gather_facts
from coding_agents.messages import lines
from coding_agents.messages.gaps import refuse_any
from coding_agents.messages.spelling import spelling_for
from coding_agents.messages.steps import reply_with_step
from coding_agents.task import diffs
from coding_agents.task.records import Collected
from coding_agents.task.rules.workers import may_collect, result_stands
from control_plane_schema.console import options as shared
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Texts, stated
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import counted


def collect(
    call: Call,
    name: Annotated[str, Argument(help="The assignment.")],
    summary: Annotated[str, Option(metavar="TEXT", help="What was done or found.")] = "",
    cause: flag.Cause = "",
    attach: Annotated[Texts, Option(metavar="FILE", help="Evidence to keep, such as a screenshot.")] = None,
    blocked: shared.Blocked = None,
) -> Reply:
    """Close an assignment with its measured diff."""
    with writing(call, name) as journal:
        task, command = journal.state, spelling_for(call, journal)
        refuse_any(may_collect(task, journal.id, call.caller, name), command)
        assignment = task.assignments[name]
        if assignment.state == "collected":
            return reply_with_step(call, journal, gather_facts(call, journal), f"{name} was already collected")
        attachments = {path: read_attachment(path) for path in map(call.locate, attach or [])}

        now, start = measure_changes(call, journal), journal.recall(assignment.start)
        files = diffs.changed_by(task, assignment, start, now)
        accounted = files + [call.shown(path) for path in attachments]
        strays = diffs.unaccounted(task, assignment, diffs.changed_during(task, start, now), accounted)
        if blocked is not None:
            summary = stated(blocked, "--blocked")
        else:
            refuse_any(result_stands(task, call.caller, assignment, files, strays), command)
        if not summary and assignment.summary:
            summary = f"Was blocked: {assignment.summary}"

        kept = [keep_attachment(call, journal, now, path, data) for path, data in attachments.items()]
        record = Collected(
            name=name, summary=summary, files=files, blocked=blocked is not None, cause=cause.strip(), attached=kept
        )
        journal.append(record, call.caller)
    told = [f"{name} {assignment.state}: {counted(len(files), 'file')}"]
    if strays:
        told.append(f"Changed meanwhile outside its scope; tell the parent: {lines.files(strays)}")
    return reply_with_step(call, journal, gather_facts(call, journal, now.tree), *told, files=files)
