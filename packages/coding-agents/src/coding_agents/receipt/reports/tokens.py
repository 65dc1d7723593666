"""The tokens that each role used while a task was open."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from coding_agents.codex.children import children_since
from coding_agents.codex.token_use import requests_of
from coding_agents.task import records
from coding_agents.task.state import Task
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.records import Record
from control_plane_schema.documents.text import counted
from control_plane_schema.journal.chain import Line

COLUMNS = ("Role", "Threads", "Input", "Of that, cached", "Output")


@dataclass
class RoleTokens:
    role: str
    threads: int = 0
    unread: int = 0  # Threads whose use is unknown.
    input: int = 0
    cached: int = 0
    output: int = 0

    def cells(self) -> tuple[str, ...]:
        threads = str(self.threads)
        if self.unread == self.threads:
            return self.role, threads, "unknown", "unknown", "unknown"
        if self.unread:
            threads += f" ({counted(self.unread, 'record')} unread)"
        return self.role, threads, f"{self.input:,}", f"{self.cached:,}", f"{self.output:,}"


class _Thread(NamedTuple):
    actor: Actor
    role: str


@dataclass
class _Period:
    start: float
    end: float = math.inf


def by_role(task: Task, history: list[Line]) -> list[RoleTokens]:
    """Empty where Codex has a record of no thread."""
    periods = _open_periods(history)
    roles: dict[str, RoleTokens] = {}
    threads = _threads(task, history)
    for thread, role in threads + _descendants(threads, task.opened, periods):
        used = roles.setdefault(role, RoleTokens(role))
        used.threads += 1
        requests = requests_of(thread)
        if requests is None:
            used.unread += 1
            continue
        for request, moment in requests.items():
            if _is_within(periods, moment):
                used.input += request.input
                used.cached += request.cached
                used.output += request.output
    if all(used.unread == used.threads for used in roles.values()):
        return []
    return list(roles.values())


def _open_periods(history: list[Line]) -> list[_Period]:
    periods: list[_Period] = []
    for record, stamp in history:
        if isinstance(record, records.Opened | records.Reopened):
            periods.append(_Period(stamp.at))
        elif isinstance(record, records.Closed):
            periods[-1].end = stamp.at
    return periods


def _is_within(periods: list[_Period], moment: float) -> bool:
    return any(period.start <= moment <= period.end for period in periods)


def _descendants(threads: list[_Thread], opened: float, periods: list[_Period]) -> list[_Thread]:
    """Subagents that took no work, but ran meanwhile. A worker's have its role, and the lead's are "other"."""
    known = {thread.actor.id for thread in threads}
    children = [child for child in children_since(opened) if child.id not in known]
    found = []
    parents = list(threads)
    while parents:
        parent = parents.pop()
        role = "other" if parent.role == "lead" else parent.role
        for child in children:
            if child.parent != parent.actor.id:
                continue
            parents.append(_Thread(child, role))
            if _ran_within(periods, child):
                found.append(_Thread(child, role))
    return found


def _ran_within(periods: list[_Period], thread: Actor) -> bool:
    requests = requests_of(thread) or {}
    return any(_is_within(periods, moment) for moment in requests.values())


def _threads(task: Task, history: list[Line]) -> list[_Thread]:
    """Each thread once, in the role that it had first."""
    threads: dict[str, _Thread] = {}
    for record, stamp in history:
        role = _role_shown(task, record, stamp.by)
        if role and stamp.by.id and not stamp.by.named:
            threads.setdefault(stamp.by.id, _Thread(stamp.by, role))
    return list(threads.values())


def _role_shown(task: Task, record: Record, writer: Actor) -> str:
    """The role in which the record shows its writer; "" if it shows none."""
    if writer.id in task.leads:
        return "lead"
    if isinstance(record, records.Taken):
        return record.role or task.assignments[record.name].role
    if isinstance(record, records.ReviewClaimed | records.Reviewed):
        return "reviewer"
    return ""
