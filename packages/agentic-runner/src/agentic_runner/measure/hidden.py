"""Finds the source that a job's owners wrote where git ignores it, so that a clone would lack it."""

from collections.abc import Sequence
from pathlib import Path

from agentic_runner.job.facts import Survey
from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.file_kinds import has_source_extension
from control_plane_schema.documents.tree import unseen_digest
from control_plane_schema.tree.ignored import changed_at, list_ignored
from control_plane_schema.tree.ignored_sources import Watch, is_handiwork, watched_files


def with_hidden(root: Path, job: Job, tree: Survey, unrecorded: Sequence[Run] = ()) -> Survey:
    """Outputs and inputs are measured anyway, and a coding task answers for its own scope."""
    if not job.is_open:
        return tree
    coded = [entry for branch in job.plan.branch.values() if branch.owner == CODING for entry in branch.writes]
    watch = Watch(job.plan.writes, job.plan.forbidden + job.theirs + coded, job.opened, job.start.head)
    listed = [entry for entry in list_ignored(root) if entry.endswith("/") or has_source_extension(entry)]
    runs, hidden = [*job.ledger.runs, *unrecorded], {}
    for path, _ in watched_files(root, listed, watch):
        if has_source_extension(path) and path not in tree.ignored:
            moment = changed_at(root / path)
            if moment >= job.opened and is_handiwork(root / path, runs):
                hidden[path] = moment
    tree.hidden = sorted(hidden)
    tree.unseen = unseen_digest(tree.sparse, dict(sorted(hidden.items())))
    return tree
