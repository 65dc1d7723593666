"""Finds what a job's work rests on, or has changed, out of git's sight."""

from collections.abc import Sequence

from agentic_runner.job.facts import Survey
from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.scope import Scope
from control_plane_schema.hidden.ignored import changed_at
from control_plane_schema.hidden.search import find_hidden
from control_plane_schema.hidden.watch import Watch
from control_plane_schema.journal.store import Store


def with_hidden(store: Store, job: Job, tree: Survey, unrecorded: Sequence[Run] = ()) -> Survey:
    if not job.is_open:
        return tree
    outputs_and_theirs = Scope(job.watched + job.theirs)

    def is_excused(path: str) -> bool:
        return outputs_and_theirs.covers(path) or _task_answers_for(job, path, changed_at(store.root / path))

    own = Scope(job.plan.writes, job.plan.coding_writes)
    watch = Watch(
        writes=job.plan.writes,
        forbid=job.plan.forbidden,
        opened=job.opened,
        head=job.start.head,
        marks=job.marks,
        runs=[*job.ledger.runs, *unrecorded],
        changes={path: change for path, change in tree.files.items() if own.covers(path) and path not in tree.ignored},
        is_excused=is_excused,
    )
    return Survey.including(tree, find_hidden(store, watch, tree))


def _task_answers_for(job: Job, path: str, written: float) -> bool:
    """A coding task answers for its scope until its branch is delivered."""
    for name, branch in job.plan.branch.items():
        if branch.owner == CODING and Scope(branch.writes).covers(path):
            progress = job.progress[name]
            if not progress.is_handed_in or written < progress.deliveries[-1].at:
                return True
    return False
