"""What an amended plan gives up, which the receipt lists, and which branches it reopens."""

from collections.abc import Iterator

from agentic_runner.job.progress import Progress
from agentic_runner.job.records import FrozenBrief
from agentic_runner.job.state import Job
from agentic_runner.job.terms import branch_contract
from agentic_runner.plan.form import CODING, Branch, Plan
from agentic_runner.plan.graph import Graph
from control_plane_schema.documents.contract import Check, Contract
from control_plane_schema.documents.rules import contract_loosened
from control_plane_schema.documents.text import clip


def loosened(job: Job, new: Plan, briefs: dict[str, FrozenBrief]) -> Iterator[str]:
    old = job.plan
    yield from _job_loosened(old, new)
    for path, frozen in job.briefs.items():
        if path in briefs and briefs[path].wording != frozen.wording:
            yield f"adopted an edit of {path}"
    for name in old.branch:
        if name not in new.branch:
            yield f"dropped the branch {name} ({_how_far(job.progress[name])})"
        elif old.branch[name] != new.branch[name]:
            yield from (f"{name}: {text}" for text in _branch_loosened(old, new, name))
    yield from _new_branches_loosen(job, new)


def takeovers(job: Job, new: Plan) -> list[str]:
    """Worth a note, and no more: the later branch is measured like any other, and reopens those who read the files."""
    return [f"{later} takes over {paths} from {earlier}" for earlier, later, paths in _takeovers(job, new)]


def reopened(job: Job, new: Plan, is_only_purpose: bool) -> list[str]:
    """A cancelled branch comes back if its table changed, or if the amendment can mean nothing else."""
    cancelled = [name for name in new.branch if name in job.progress and job.progress[name].state == "cancelled"]
    return [name for name in cancelled if is_only_purpose or job.plan.branch.get(name) != new.branch[name]]


def _job_loosened(old: Plan, new: Plan) -> Iterator[str]:
    if old.goal != new.goal:
        yield f"replaced the goal ({clip(old.goal, 200)})"
    for text in old.constraints:
        if text not in new.constraints:
            yield f"dropped: {clip(text, 200)}"
    yield from contract_loosened(_shared(old), _shared(new))
    if new.depth > old.depth:
        yield f"allowed subagents {new.depth} deep"


def _shared(plan: Plan) -> Contract:
    return Contract(checks=[Check(id="", **each.model_dump()) for each in plan.checks], commits=plan.commits)


def _how_far(progress: Progress) -> str:
    if progress.state == "open":
        return "not begun"
    return f"{progress.state}: {clip(progress.note, 200)}" if progress.note else progress.state


def _branch_loosened(old: Plan, new: Plan, name: str) -> Iterator[str]:
    # A change of the job's commit policy is said once, for the whole job.
    under_old_policy = new.model_copy(update={"commits": old.commits})
    yield from contract_loosened(branch_contract(old, name), branch_contract(under_old_policy, name))
    yield from _keys_loosened(old.branch[name], new.branch[name])


def _keys_loosened(before: Branch, after: Branch) -> Iterator[str]:
    for key in "owner", "goal", "brief", "approver":
        was, now = getattr(before, key), getattr(after, key)
        if was and was != now:
            yield f"{'replaced' if now else 'dropped'} its {key} ({clip(was, 200)})"
    yield from (f"dropped the output {entry}" for entry in before.outputs if entry not in after.outputs)
    yield from (f"no longer reads {entry}" for entry in before.reads if entry not in after.reads)
    if before.person and not after.person:
        yield "no longer needs a person"
    yield from (f"no longer needs {need}" for need in before.needs if need not in after.needs)


def _new_branches_loosen(job: Job, new: Plan) -> Iterator[str]:
    for name, branch in new.branch.items():
        if branch.commits and not job.plan.commits and name not in job.plan.branch:
            yield f"{name}: allowed commits"
    for earlier, later, paths in _takeovers(job, new):
        if new.branch[earlier].owner == CODING and new.branch[later].owner != CODING:
            yield f"{later} may change {paths} of {earlier} with no coding receipt"


def _takeovers(job: Job, new: Plan) -> Iterator[tuple[str, str, str]]:
    """Delivered work that passes to another branch: whose it was, whose it becomes, and the paths in words."""
    graph = Graph(new.branch)
    delivered = [name for name, progress in job.progress.items() if progress.deliveries and name in graph.branches]
    for name, branch in graph.branches.items():
        before = job.plan.branch.get(name)
        if before and before.writes == branch.writes and before.needs == branch.needs:
            continue
        for earlier in delivered:
            shared = graph.scope(earlier).overlap(branch.writes) if graph.precedes(earlier, name) else []
            if shared:
                yield earlier, name, clip(", ".join(shared), 200)
