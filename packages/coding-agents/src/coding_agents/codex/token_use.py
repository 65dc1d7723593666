"""The tokens that a thread used, by Codex's record of it."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from control_plane_schema.console import rollouts
from control_plane_schema.documents.actor import Actor


class ModelRequest(NamedTuple):
    """`input` includes what was `cached`. `so_far` is the thread's running total."""

    input: int
    cached: int
    output: int
    so_far: int


def requests_of(thread: Actor) -> dict[ModelRequest, float] | None:
    """When each of the thread's own requests ended, reverted ones too. None if that cannot be told.

    Codex repeats a count when only the rate limits change, and a fork's record may begin with those of its parent.
    """
    files = rollouts.files_of(thread.id)
    counted = dict(_counts(files))  # Of repeats, the earliest stays.
    if not counted:
        return None
    if thread.inherits:
        parents_files = rollouts.files_of(thread.inherits[0])
        forked_at = _moment(rollouts.first_line(files).get("timestamp"))
        if not parents_files or forked_at is None:
            return None
        for request, moment in _counts(parents_files):
            if moment <= forked_at:
                counted.pop(request, None)
    return counted


def _counts(files: list[Path]) -> Iterator[tuple[ModelRequest, float]]:
    """Latest first."""
    for line in rollouts.lines_with(files, b'"token_count"'):
        try:
            event = json.loads(line)
            info = event["payload"]["info"]
            last, total = info["last_token_usage"], info["total_token_usage"]
            request = ModelRequest(
                input=int(last["input_tokens"]),
                cached=int(last.get("cached_input_tokens", 0)),
                output=int(last["output_tokens"]),
                so_far=int(total["total_tokens"]),
            )
        except (ValueError, LookupError, TypeError):
            continue
        moment = _moment(event.get("timestamp"))
        if moment is not None:
            yield request, moment


def _moment(timestamp: object) -> float | None:
    try:
        return datetime.fromisoformat(str(timestamp)).timestamp()
    except ValueError:
        return None
