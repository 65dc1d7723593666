"""What the job as a whole may change: no frozen brief, nothing outside the scopes, and HEAD only if allowed."""

from collections.abc import Iterator

from agentic_runner.job.holdings import Holdings
from agentic_runner.job.ownership import Whose
from control_plane_schema.documents.gap_codes import GapDetails
from control_plane_schema.documents.hidden import Lack
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import Tree


class BriefChanged(GapDetails):
    code = "brief-changed"
    path: str


class Committed(GapDetails):
    code = "committed"


class Stray(GapDetails):
    """`among` are all the stray paths."""

    code = "out-of-scope"
    path: str
    among: list[str]


class Conflict(GapDetails):
    code = "conflict"
    path: str


class IgnoredFile(GapDetails):
    code = "ignored-file"
    path: str
    lack: Lack


class CheckoutNarrowed(GapDetails):
    code = "checkout-narrowed"
    path: str
    among: list[str]


def tree_gaps(holdings: Holdings) -> list[GapDetails]:
    """All that is wrong with the tree as a whole. Any of it stops an action, and the job's end."""
    return [*briefs(holdings), *commits(holdings), *_whole_tree(holdings), *_strays(holdings)]


def briefs(holdings: Holdings) -> Iterator[BriefChanged]:
    """A brief is frozen once work rests on it."""
    job = holdings.job
    in_use = {branch.brief for name, branch in job.plan.branch.items() if job.progress[name].makers}
    for path in holdings.facts.edited_briefs:
        if path in in_use:
            yield BriefChanged(path)


def own_brief(holdings: Holdings, name: str) -> list[BriefChanged]:
    return [gap for gap in briefs(holdings) if gap.path == holdings.graph.branches[name].brief]


def commits(holdings: Holdings) -> Iterator[Committed]:
    """A branch that may commit moves HEAD from when it is taken until it is delivered."""
    job = holdings.job
    if job.plan.commits:
        return
    for name, branch in job.plan.branch.items():
        progress = job.progress[name]
        if branch.commits and progress.ticket and progress.state in ("running", "blocked"):
            return
    if holdings.facts.tree.has_commits_since(Tree.model_construct(heads=job.heads or job.start.heads)):
        yield Committed()


def _whole_tree(holdings: Holdings) -> Iterator[GapDetails]:
    """A check can speak only for a tree that is all there, merged, and in git's sight."""
    tree = holdings.facts.tree
    for path in tree.unmerged:
        yield Conflict(path)
    for path, lack in *tree.hidden.needed.items(), *_lost_in_a_commit(holdings):
        yield IgnoredFile(path, lack)
    narrowed = tree.narrowed_since(holdings.job.start)
    for path in narrowed:
        yield CheckoutNarrowed(path, narrowed)


def _lost_in_a_commit(holdings: Holdings) -> Iterator[tuple[str, Lack]]:
    """An output may stay out of git, and a coding task answers for its own scope."""
    job = holdings.job
    for path, lack in holdings.facts.tree.lost_in_a_commit(holdings.changes):
        is_output = lack is not Lack.OVERLOOKED and Scope(job.watched).covers(path)
        if not is_output and not Scope(job.plan.coding_writes).covers(path):
            yield path, lack


def _strays(holdings: Holdings) -> Iterator[Stray]:
    strays = [path for path in holdings.differing_as(Whose.STRAY) if path not in holdings.facts.tree.ignored]
    for path in holdings.facts.tree.hidden.forbidden:
        if holdings.ownership.of(path) is Whose.STRAY and path not in strays:
            strays.append(path)
    for path in strays:
        yield Stray(path, strays)
