"""The words for work that cannot be taken or collected, or is not in yet."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.lines import files
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import workers
from control_plane_schema.documents.reply import END_TURN
from control_plane_schema.documents.text import some


@words_for.register
def _assignment_open(gap: workers.AssignmentOpen, command: Spelling) -> Words:
    assignment = gap.assignment
    name = assignment.name if gap.is_only_one else "NAME"
    collect, cancel = command(f"collect {name} --summary TEXT"), command(f"cancel {name} --reason blocker_or_failure")
    message = f"blocked: {assignment.summary}" if assignment.state == "blocked" else "not collected"
    return Words(assignment.name, message, f"`{collect}` once it is done, or `{cancel}`")


@words_for.register
def _too_deep(gap: workers.TooDeep, command: Spelling) -> Words:
    fix = "End your turn; a worker may not hand its work on, and the task's own thread spawns each one"
    return Words(gap.name, f"this thread is {gap.depth} levels down", fix)


@words_for.register
def _nothing_to_take(gap: workers.NothingToTake, command: Spelling) -> Words:
    return Words(gap.name, "no such assignment", f"Take one of: {some([*gap.known, 'review', 'repair'])}")


@words_for.register
def _already_taken(gap: workers.AlreadyTaken, command: Spelling) -> Words:
    fix = f"End your turn. Only if the parent says that it is lost: `{command(f'take {gap.name} --over')}`"
    return Words(gap.name, f"held by {gap.holder}", fix)


@words_for.register
def _not_ready(gap: workers.NotReady, command: Spelling) -> Words:
    if gap.assignments:
        message = f"waits for {some(gap.assignments)}"
    elif gap.reviews:
        message = f"waits for {some(gap.reviews)}, whose verdict an edit would void"
    else:
        message = f"is already {gap.ended_as}"
    return Words(gap.name, message, _back_to_parent(command))


@words_for.register
def _nothing_to_repair(gap: workers.NothingToRepair, command: Spelling) -> Words:
    message = "an audit changes nothing" if gap.is_audit else "there is nothing to repair"
    return Words(gap.name, message, _back_to_parent(command))


@words_for.register
def _nothing_to_collect(gap: workers.NothingToCollect, command: Spelling) -> Words:
    fix = f"Name one of: {some(gap.running) or 'none is running'}. A review ends with `{command('review --pass IDS')}`"
    return Words(gap.name, "no such assignment", fix)


@words_for.register
def _collected_early(gap: workers.CollectedEarly, command: Spelling) -> Words:
    return Words(gap.name, f"waits for {some(gap.awaited)}", command("status"))


@words_for.register
def _worker_dismissed(gap: workers.WorkerDismissed, command: Spelling) -> Words:
    message = "was cancelled" if gap.was_cancelled else "another worker has replaced you"
    return Words(gap.name, message, f"Edit no more, and {END_TURN}")


@words_for.register
def _amended_since_taken(gap: workers.AmendedSinceTaken, command: Spelling) -> Words:
    fix = f"`{command(f'take {gap.name}')}` again, meet the new terms, then collect"
    return Words(gap.name, "its terms were amended since it was taken", fix)


@words_for.register
def _worker_changed_nothing(gap: workers.WorkerChangedNothing, command: Spelling) -> Words:
    fix = f"Do the work, or `{command(f'collect {gap.name} --blocked WHY')}`"
    return Words(gap.name, "nothing in its scope has changed since it was taken", fix)


@words_for.register
def _reader_changed_files(gap: workers.ReaderChangedFiles, command: Spelling) -> Words:
    fix = f"Undo your own edits; if none is yours, {END_TURN} with your report, and the parent collects"
    return Words(gap.name, f"may change nothing, yet these changed: {files(gap.paths)}", fix)


def _back_to_parent(command: Spelling) -> str:
    return f"End your turn; the parent runs `{command('status')}`"
