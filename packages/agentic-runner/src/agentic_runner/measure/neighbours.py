"""Finds the other work in the same tree: open jobs, and the tasks and jobs that were done since this one opened."""

import json
from contextlib import suppress

from agentic_runner.job.facts import Neighbours, Survey
from agentic_runner.job.state import Job
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.summary import HookSummary
from control_plane_schema.documents.tree import Changes
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.settled import read_settled


def read_neighbours(call: Call, journal: Journal[Job], tree: Survey) -> Neighbours:
    job, settled, finished = journal.state, read_settled(call.store), set()
    differing = tree.since(job.start)
    for path, change in differing.items():
        left = settled.get(path)
        # What a dropped branch delivered is still this job's, though a coding task has answered for it.
        if left and left.is_done and left.entry == change.after and path not in job.accepted:
            finished.add(path)
    claims = open_claims(call, journal.id)
    predating: set[str] = set()
    for other in set(claims.values()):
        with suppress(Refusal):  # Its journal is damaged.
            predating |= _found_at_opening(call.store.journal(other, Job).state, differing)
    return Neighbours(claims, finished, predating)


def _found_at_opening(other: Job, differing: Changes) -> set[str]:
    """The changes that were already there when that job opened, and that it therefore does not answer for."""
    if other.baseline is None:
        return set()
    then, writes = other.baseline.files, Scope(other.plan.writes)
    same = [path for path, change in differing.items() if path in then and then[path].after == change.after]
    return set(filter(writes.covers, same)) - set(other.exempt())


def open_claims(call: Call, own_id: str) -> dict[str, str]:
    """What the other open jobs write, read or follow, each with the job's id."""
    claims: dict[str, str] = {}
    for other in call.store.open_ids():
        if other == own_id:
            continue
        try:
            summary = HookSummary.model_validate(json.loads(read_or_empty(call.store.folder / "_open" / other)))
        except ValueError:
            continue
        claims |= dict.fromkeys(summary.scope + summary.exempt, other)
    return claims
