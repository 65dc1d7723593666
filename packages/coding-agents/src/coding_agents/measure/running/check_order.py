"""Puts the quickest checks first, wherever their order cannot matter."""

import json
import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial

from coding_agents.source.scripts.independence import is_independent
from control_plane_schema.documents.base import digest_of, encode
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.journal.files import read_or_empty, replace
from control_plane_schema.journal.store import Store
from control_plane_schema.tree.texts import text_on_disk

_TIMES = "_times"
_MOST_TIMES = 200
_INSTANT = 0.2  # Seconds. Below this, a difference is noise.


def quickest_first(store: Store, checks: list[Check]) -> list[Check]:
    """No check passes one that may prepare something, as a build does, or use what another left."""
    by_time = partial(_seconds, _earlier_times(store))
    if checks == sorted(checks, key=by_time):
        return checks
    read = partial(text_on_disk, store.root)
    ordered: list[Check] = []
    movable: list[Check] = []
    for check in checks:
        if not check.parallel and is_independent(check.command, read):
            movable.append(check)
        else:
            ordered += [*sorted(movable, key=by_time), check]
            movable = []
    return ordered + sorted(movable, key=by_time)


def remember_times(store: Store, runs: Iterable[Run]) -> None:
    """For every later task too. A failure may have stopped early, and says little."""
    new = {_key(run.command): run.seconds for run in runs if run.outcome == "passed"}
    if new:
        older = [(key, seconds) for key, seconds in _earlier_times(store).items() if key not in new]
        replace(store.folder / _TIMES, encode(dict(older[-_MOST_TIMES:]) | new), sync=False)


def _earlier_times(store: Store) -> dict[str, float]:
    with suppress(ValueError, TypeError, AttributeError):
        return {key: float(seconds) for key, seconds in json.loads(read_or_empty(store.folder / _TIMES)).items()}
    return {}


def _seconds(times: Mapping[str, float], check: Check) -> float:
    return max(times.get(_key(check.command), math.inf), _INSTANT)


def _key(command: str) -> str:
    return digest_of(command)[:12]
