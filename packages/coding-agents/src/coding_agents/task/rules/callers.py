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
    return any(caller.id in task.leads or caller.id in task.workers for task in tasks.values())


def likeliest_tasks(tasks: Mapping[str, Task], caller: Actor, assignment: str, elsewhere: set[str]) -> list[str]:
    """The ids of the open tasks that could be meant. Each clue narrows them, unless it fits none.

    `elsewhere` are those that live on another branch.
    """
    ids = list(tasks)
    if assignment not in BUILT_IN:
        ids = [id for id in ids if assignment in tasks[id].assignments] or ids
    ids = [id for id in ids if caller.id in tasks[id].leads or caller.id in tasks[id].workers] or ids
    ids = [id for id in ids if caller.parent in tasks[id].leads] or ids
    return [id for id in ids if id not in elsewhere] or ids


def only_for_parent(task: Task, task_id: str, caller: Actor) -> list[GapDetails]:
    if task.is_worker(caller):
        return [CalledByWorker(task_id, task.workers[caller.id])]
    if is_workers_child(caller, task.workers, task.leads):
        return [CalledByWorkersChild(task_id)]
    return []
