"""Moves a job's baseline past what an amendment says is not the job's own."""

import os
from pathlib import Path

from agentic_runner.job.facts import Survey
from agentic_runner.job.state import Job
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import ABSENT, Change, Tree
from control_plane_schema.tree.outside import Outside, move_baseline


def amended_baseline(root: Path, job: Job, now: Survey, graph: Graph, outside: Outside) -> tuple[Tree, list[str]]:
    """The new baseline, and what the receipt must say of the move."""
    older = {}
    # An ignored file was not measured until it became an output; its age says whether the job made it.
    for path in Scope(job.watched).uncovered(now.ignored):
        if os.lstat(root / path).st_ctime < job.opened:
            older[path] = Change(ABSENT, now.files[path].after)

    def in_scope(path: str) -> bool:
        return bool(graph.owners(path))

    own_commits = "committed here against the policy, and still the job's"
    return move_baseline(root, job.start.shifted(older), now, outside, in_scope, own_commits)
