"""What an amended plan gives up, which the receipt lists, and which branches it reopens."""

from collections.abc import Iterator

from agentic_runner.job.progress import Progress
from agentic_runner.job.records import FrozenBrief
from agentic_runner.job.state import Job
from agentic_runner.job.terms import branch_contract
from agentic_runner.plan.form import Branch, Plan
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
    yield from _takeovers(job, Graph(new.branch))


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
    yield from (f"no longer needs {need}" for need in before.needs if need not in after.needs)


def _takeovers(job: Job, graph: Graph) -> Iterator[str]:
    """Delivered work that passes to a branch with other terms."""
    delivered = [name for name, progress in job.progress.items() if progress.deliveries and name in graph.branches]
    for name, branch in graph.branches.items():
        before = job.plan.branch.get(name)
        if before and before.writes == branch.writes and before.needs == branch.needs:
            continue
        for earlier in delivered:
            shared = graph.scope(earlier).overlap(branch.writes) if graph.precedes(earlier, name) else []
            if shared:
                yield f"{name} takes over {clip(', '.join(shared), 200)} from {earlier}"
