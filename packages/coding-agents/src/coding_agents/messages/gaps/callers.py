"""The words for a command that is not this caller's to run."""

import shlex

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


@words_for.register
def _several_tasks(gap: callers.SeveralTasks, command: Spelling) -> Words:
    return Words("", f"{some(gap.ids)} are open", "Run it again with --task ID")


@words_for.register
def _wrong_branch(gap: callers.WrongBranch, command: Spelling) -> Words:
    here = command(f"amend --here --why TEXT --task {gap.task_id}")
    fix = f"`git switch {shlex.quote(gap.bound)}`; or if the work has moved to this branch, `{here}`"
    return Words(gap.task_id, f"lives on {gap.bound}, and this is {gap.present}", fix)


@words_for.register
def _task_in_other_worktree(gap: callers.TaskInOtherWorktree, command: Spelling) -> Words:
    root = shlex.quote(gap.root)
    fix = f"To work on that, edit and run commands there: `cd {root}`. For other work, `{command('intake BRIEF')}`"
    return Words("", f"No task is open in this work tree; {some(gap.ids)} lives in {gap.root}", fix)
