"""Moves a job's baseline past what an amendment says is not the job's own."""

import os
from pathlib import Path

from agentic_runner.job.facts import Survey
from agentic_runner.job.state import Job
from agentic_runner.measure.links import TARGET
from agentic_runner.plan.form import Plan
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import ABSENT, Change, Changes, Tree
from control_plane_schema.tree.outside import Outside, OwnCommits, move_baseline


def amended_baseline(root: Path, job: Job, now: Survey, new: Plan, outside: Outside) -> tuple[Tree, list[str]]:
    """The new baseline, and what the receipt must say of the move."""
    start = job.start.shifted(_newly_watched(root, job, now) | _no_longer_watched(root, job, now))

    graph, forbidden = Graph(new.branch), Scope(new.forbidden)

    def claims(path: str) -> bool:
        return job.plan.commits or bool(graph.owners(path)) or forbidden.covers(path)

    words = "committed here" if job.plan.commits else "committed here against the policy"
    return move_baseline(root, start, now, outside, OwnCommits(job.opened, claims, f"{words}, and still the job's"))


def _newly_watched(root: Path, job: Job, now: Survey) -> Changes:
    """An ignored file was not measured until the plan named it; its age says whether the job made it."""
    older = {}
    for path in Scope(job.watched).uncovered(now.ignored):
        if os.lstat(root / path.removesuffix(TARGET)).st_ctime < job.opened:
            older[path] = Change(ABSENT, now.files[path].after)
    return older


def _no_longer_watched(root: Path, job: Job, now: Survey) -> Changes:
    """An ignored file that the plan has stopped naming is still there, though no snapshot shows it any more."""
    watched, dropped = Scope(job.watched), {}
    for path, change in job.start.files.items():
        is_unseen = not change.before and path not in now.files and watched.covers(path)
        if is_unseen and os.path.lexists(root / path.removesuffix(TARGET)):
            dropped[path] = Change(change.after, ABSENT)
    return dropped
