"""The words for a command that is not this caller's to run."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import callers
from control_plane_schema.documents.text import some


@words_for.register
def _called_by_worker(gap: callers.CalledByWorker, command: Spelling) -> Words:
    fix = f"Keep to `{command(f'take {gap.assignment}')}`, or if that is in, end your turn and tell the parent"
    return Words(gap.assignment, f"you are a worker in {gap.task_id}; this is for its parent", fix)


@words_for.register
def _called_by_workers_child(gap: callers.CalledByWorkersChild, command: Spelling) -> Words:
    message = f"a worker in {gap.task_id} spawned you; this is for its parent"
    return Words("", message, "End your turn; a worker may not hand its work on")


@words_for.register
def _anothers_task(gap: callers.AnothersTask, command: Spelling) -> Words:
    fix = f"If you do mean {gap.others[0]}, run it again with --task {gap.others[0]}"
    return Words("", f"your {gap.own} is closed, and other threads lead {some(gap.others)}", fix)
