"""Which task a caller means, and what only its parent may do."""

from collections.abc import Mapping

from coding_agents.task.assignment import BUILT_IN
from coding_agents.task.rules import GapDetails
from coding_agents.task.state import Task
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.rules import is_workers_child


class CalledByWorker(GapDetails):
    code = "not-yours"
    task_id: str
    assignment: str


class CalledByWorkersChild(GapDetails):
    code = "not-yours"
    task_id: str


class AnothersTask(GapDetails):
    code = "which-task"
    own: str
    others: list[str]


class SeveralTasks(GapDetails):
    code = "which-task"
    ids: list[str]


class WrongBranch(GapDetails):
    code = "wrong-branch"
    task_id: str
    bound: str
    present: str


class TaskInOtherWorktree(GapDetails):
    code = "no-task"
    root: str
    ids: list[str]


def has_a_part(tasks: Mapping[str, Task], caller: Actor) -> bool:
    return any(_takes_part(caller, task) for task in tasks.values())


def likeliest_tasks(tasks: Mapping[str, Task], caller: Actor, assignment: str, elsewhere: set[str]) -> list[str]:
    """The ids of the open tasks that fit the clues best. `elsewhere` are those that live on another branch."""

    def fit(id: str) -> tuple[bool, ...]:
        """The strongest clue first."""
        task = tasks[id]
        has_assignment = assignment not in BUILT_IN and assignment in task.assignments
        return has_assignment, _takes_part(caller, task), caller.parent in task.leads, id not in elsewhere

    best = max(map(fit, tasks), default=())
    return [id for id in tasks if fit(id) == best]


def _takes_part(caller: Actor, task: Task) -> bool:
    return caller.id in task.leads or caller.id in task.workers


def only_for_parent(task: Task, task_id: str, caller: Actor) -> list[GapDetails]:
    if task.is_worker(caller):
        return [CalledByWorker(task_id, task.workers[caller.id])]
    if is_workers_child(caller, task.workers, task.leads):
        return [CalledByWorkersChild(task_id)]
    return []
