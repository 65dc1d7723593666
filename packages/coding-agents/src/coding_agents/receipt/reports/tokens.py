"""The tokens that each role used while a task was open."""

import math
from dataclasses import dataclass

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
        if self.unread == self.threads:
            return self.role, str(self.threads), "unknown", "unknown", "unknown"
        threads = f"{self.threads} ({counted(self.unread, 'record')} unread)" if self.unread else str(self.threads)
        return self.role, threads, f"{self.input:,}", f"{self.cached:,}", f"{self.output:,}"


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
    is_known = any(used.unread < used.threads for used in roles.values())
    return list(roles.values()) if is_known else []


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


def _descendants(threads: list[tuple[Actor, str]], opened: float, periods: list[_Period]) -> list[tuple[Actor, str]]:
    """Subagents that took no work, but ran meanwhile. A worker's have its role, and the lead's are "other"."""
    known = {thread.id for thread, _ in threads}
    children = [child for child in children_since(opened) if child.id not in known]
    found = []
    parents = list(threads)
    while parents:
        parent, parents_role = parents.pop()
        role = "other" if parents_role == "lead" else parents_role
        for child in children:
            if child.parent == parent.id:
                parents.append((child, role))
                if any(_is_within(periods, moment) for moment in (requests_of(child) or {}).values()):
                    found.append((child, role))
    return found


def _threads(task: Task, history: list[Line]) -> list[tuple[Actor, str]]:
    """Each thread once, in the role that it had first."""
    threads: dict[str, tuple[Actor, str]] = {}
    for record, stamp in history:
        role = "lead" if stamp.by.id in task.leads else _role_taken(task, record)
        if role and stamp.by.id and not stamp.by.named:
            threads.setdefault(stamp.by.id, (stamp.by, role))
    return list(threads.values())


def _role_taken(task: Task, record: Record) -> str:
    if isinstance(record, records.Taken):
        return record.role or task.assignments[record.name].role
    return "reviewer" if isinstance(record, records.ReviewClaimed | records.Reviewed) else ""
