"""Lists what git would commit beside a task's change."""

from contextlib import suppress
from pathlib import Path

from coding_agents.task.diffs import LeftOutFiles, left_out
from coding_agents.task.facts import Changeset
from coding_agents.task.state import Task
from control_plane_schema.documents.receipt import LeftOut
from control_plane_schema.documents.tree import ABSENT
from control_plane_schema.tree.caches import committable_caches
from control_plane_schema.tree.git import GitFailed, entries_at


def measure_left_out(root: Path, task: Task, now: Changeset) -> LeftOutFiles:
    committed, caches = set(), []
    with suppress(GitFailed):  # A task can be closed even where its first commit is lost.
        caches = committable_caches(root, now.tree)
        if task.start.head != task.start.base[""]:
            committed = _from_others_commits(root, task, now)
    committed |= {path for path, entry in task.followed.items() if not now.tree.differs(path, from_=entry)}
    found = left_out(task, now, committed)
    found.named.update(dict.fromkeys(caches, LeftOut(reason="cache")))
    return found


def _from_others_commits(root: Path, task: Task, now: Changeset) -> set[str]:
    """Being committed is not enough: the task's own `git add -A` also sweeps up what is left out."""
    at_head = entries_at(root, task.start.head)
    adopted = now.ownership.users.uncovered(now.tree.files.keys() & task.adopted.keys())
    return {path for path in adopted if now.tree.files[path].after == at_head.get(path, ABSENT)}
