"""The summary of an open task or job that the CLIs keep for hooks, and who may patch what under it."""

import runpy
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from launcher.places import PACKAGES


@dataclass(frozen=True)
class Holding:
    """The assignment, review or branch that a thread took last."""

    writes: bool
    is_open: bool
    scope: list[str]


@dataclass(frozen=True)
class Summary:
    """An open task or job, as one thread sees it."""

    revision: str  # Changes with every record.
    is_paused: bool
    is_lead: bool
    holding: Holding | None
    scope: list[str]
    forbid: list[str]
    exempt: list[str]

    @property
    def awaits_worker(self) -> bool:
        return self.holding is not None and self.holding.is_open


def read_summary(name: str, fields: Any, thread: str) -> Summary | None:
    """None for a file of the wrong shape: the repository can hold anything."""
    try:
        return Summary(
            revision=f"{name}:{int(fields['size'])}",
            is_paused=fields.get("paused") is True,
            is_lead=thread in strings(fields["leads"]),
            holding=read_holding(fields["workers"].get(thread)),
            scope=strings(fields["scope"]),
            forbid=strings(fields["forbid"]),
            exempt=strings(fields["exempt"]),
        )
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        return None


def read_holding(worker: Any) -> Holding | None:
    if not worker:
        return None
    return Holding(writes=bool(worker["writes"]), is_open=bool(worker["open"]), scope=strings(worker["scope"]))


def strings(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise TypeError
    return value


def only_reads(summaries: list[Summary]) -> bool:
    """A reviewer or explorer stays one after it has answered. A lead that stood in for one does not."""
    is_lead = any(summary.is_lead for summary in summaries)
    has_read = False
    for summary in summaries:
        holding = summary.holding
        if holding is None:
            continue
        if holding.writes and holding.is_open:
            return False
        if not holding.writes and (holding.is_open or not is_lead):
            has_read = True
    return has_read


def confining(summaries: list[Summary]) -> list[Summary]:
    """Those in which the thread is a worker. A lead may hold several things, of which a summary names only one."""
    return [summary for summary in summaries if summary.awaits_worker and not summary.is_lead]


def may_patch(path: str, summaries: list[Summary]) -> bool:
    as_worker = confining(summaries)
    if as_worker:
        return any(each.holding and covers(each.holding.scope, each.forbid, path) for each in as_worker)
    return any(covers(each.scope, each.forbid, path) or covers(each.exempt, [], path) for each in summaries)


def covers(include: Iterable[str], forbid: Iterable[str], path: str) -> bool:
    return bool(scope_module()["Scope"](include, forbid).covers(path))


@cache
def scope_module() -> dict[str, Any]:
    """Loaded by path, since the rest of its package needs dependencies that a hook does not have."""
    return runpy.run_path(str(PACKAGES / "schema/src/control_plane_schema/documents/scope.py"))
