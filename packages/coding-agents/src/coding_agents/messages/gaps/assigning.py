"""The words for an assignment that cannot be made."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import assigning
from control_plane_schema.documents.text import some


@words_for.register
def _bad_name(gap: assigning.BadName, command: Spelling) -> Words:
    if gap.state:
        return Words(gap.name, f"is already {gap.state}", "Choose another name")
    fix = "Use up to 48 letters, digits and hyphens; `review`, `repair` and `evidence` need no assign"
    return Words(gap.name, "cannot name an assignment", fix)


@words_for.register
def _too_many(gap: assigning.TooManyAssignments, command: Spelling) -> Words:
    return Words("", f"{assigning.ASSIGNMENT_LIMIT:,} assignments", "Finish this task first")


@words_for.register
def _no_such_part(gap: assigning.NoSuchPart, command: Spelling) -> Words:
    return Words(gap.id, f"no such {gap.part}", f"Name one of: {some(gap.known)}" if gap.known else "Leave it out")


@words_for.register
def _writer_in_audit(gap: assigning.WriterInAudit, command: Spelling) -> Words:
    return Words(gap.name, "an audit changes nothing", "Add --role explorer")


@words_for.register
def _beyond_task(gap: assigning.BeyondTask, command: Spelling) -> Words:
    widen = command("amend --why TEXT --scope-add PATH")
    fix = f"Keep to {some(gap.task_scope)}. Ask the user: to widen it, `{widen}`"
    return Words(gap.entry, "forbidden, or outside the task's scope", fix)


@words_for.register
def _writers_overlap(gap: assigning.WritersOverlap, command: Spelling) -> Words:
    return Words(gap.other, f"may also write {some(gap.shared)}", f"Narrow --scope, or add --after {gap.other}")
