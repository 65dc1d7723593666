"""Where a new job starts from. What an unfinished job left uncommitted is the new one's, where it lies in a scope."""

from typing import NamedTuple

from agentic_runner.job.state import Job
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.rules import still_uncommitted
from control_plane_schema.documents.text import clip, some
from control_plane_schema.documents.tree import Change, Tree


class Opening(NamedTuple):
    """`leftovers` lie outside every scope, and pass on to the next job."""

    baseline: Tree
    leftovers: dict[str, str]
    notices: list[str]


def opening(now: Tree, graph: Graph, last: Job, last_id: str) -> Opening:
    inherited, outside = {}, {}
    for path, before in still_uncommitted(last.leftovers, now).items():
        if graph.owners(path):
            inherited[path] = Change(now.files[path].before, before)
        else:
            outside[path] = before
    notices = []
    if outside:
        notices.append(f"Left uncommitted by an unfinished job, and outside this one: {some(outside, 50)}")
    if inherited:
        notices.append(f"Took over what {last_id} left ({clip(last.closing, 200)}): {some(sorted(inherited), 20)}")
    return Opening(now.shifted(inherited), outside, notices)
