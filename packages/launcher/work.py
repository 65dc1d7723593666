"""The summary of an open task or job that the CLIs keep for hooks, and who may patch what under it."""

import os
import re
import runpy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from launcher.places import PACKAGES

PATCHED_PATH = re.compile(
    r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)(?=(\n\*\*\* Move to: )?)", re.MULTILINE
)


@dataclass(frozen=True)
class Claim:
    writes: bool
    is_open: bool
    scope: list[str]


@dataclass(frozen=True)
class Work:
    """As one thread sees it."""

    state: str
    paused: bool
    leads: bool
    claim: Claim | None
    scope: list[str]
    forbid: list[str]
    exempt: list[str]

    @property
    def awaits_worker(self) -> bool:
        return bool(self.claim and self.claim.is_open)


def read_work(name: str, summary: Any, thread: str) -> Work | None:
    """None for a summary of the wrong shape: the repository can hold anything."""
    try:
        worker = summary["workers"].get(thread)
        claim = Claim(bool(worker["writes"]), bool(worker["open"]), strings(worker["scope"])) if worker else None
        paths = [strings(summary[key]) for key in ("scope", "forbid", "exempt")]
        state, leads = f"{name}:{int(summary['size'])}", thread in strings(summary["leads"])
        return Work(state, summary.get("paused") is True, leads, claim, *paths)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        return None


def strings(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise TypeError
    return value


def only_reads(works: list[Work]) -> bool:
    """A reviewer or explorer stays one after it has answered. A lead that stood in for one does not."""
    if any(work.claim and work.claim.writes and work.claim.is_open for work in works):
        return False
    leads = any(work.leads for work in works)
    return any(work.claim and not work.claim.writes and (work.claim.is_open or not leads) for work in works)


def own_claims(works: list[Work]) -> list[tuple[Claim, Work]]:
    """What confines a worker. A lead may hold several claims, of which the summary names one, so those do not."""
    return [(work.claim, work) for work in works if work.claim and work.claim.is_open and not work.leads]


def may_patch(path: str, works: list[Work]) -> bool:
    if claims := own_claims(works):
        return any(covers(claim.scope, work.forbid, path) for claim, work in claims)
    return any(covers(work.scope, work.forbid, path) or covers(work.exempt, [], path) for work in works)


def patched_paths(patch: str, folder: str, root: str) -> Iterator[str]:
    """Those inside the repository, relative to its root, with links followed as the patch would follow them."""
    for verb, name, is_moved in PATCHED_PATH.findall(patch):
        parent, file = os.path.split(os.path.join(folder, name.strip()))
        named = os.path.join(os.path.realpath(parent), file)
        # Deleting or moving a link leaves its target alone.
        path = os.path.relpath(named if verb == "Delete File" or is_moved else os.path.realpath(named), root)
        if path.split("/")[0] != "..":
            yield path


def covers(include: Iterable[str], forbid: Iterable[str], path: str) -> bool:
    return bool(scope_module()["Scope"](include, forbid).covers(path))


@cache
def scope_module() -> dict[str, Any]:
    """Loaded by path, since the rest of its package needs dependencies that a hook does not have."""
    return runpy.run_path(str(PACKAGES / "schema/src/control_plane_schema/documents/scope.py"))
