"""What an amended plan gives up, which the receipt lists, and which branches it reopens. No I/O."""

from collections.abc import Iterator

from agentic_runner.graph import Graph
from agentic_runner.job import Frozen, Job
from agentic_runner.plan import Plan
from agentic_runner.terms import branch_contract
from control_plane_schema.documents.contract import Check, Contract
from control_plane_schema.documents.rules import contract_loosened
from control_plane_schema.documents.text import clip


def loosened(job: Job, new: Plan, briefs: dict[str, Frozen]) -> Iterator[str]:
    old = job.plan
    if old.goal != new.goal:
        yield f"replaced the goal ({clip(old.goal, 200)})"
    yield from (f"dropped: {clip(text, 200)}" for text in old.constraints if text not in new.constraints)
    yield from contract_loosened(_shared(old), _shared(new))
    if new.depth > old.depth:
        yield f"allowed subagents {new.depth} deep"
    for path, frozen in job.briefs.items():
        if path in briefs and briefs[path].wording != frozen.wording:
            yield f"adopted an edit of {path}"
    for name in old.branch:
        if name not in new.branch:
            progress = job.progress[name]
            state = {"open": "not begun"}.get(progress.state, progress.state)
            yield f"dropped the branch {name} ({state}{f': {clip(progress.note, 200)}' if progress.note else ''})"
        elif old.branch[name] != new.branch[name]:
            yield from (f"{name}: {text}" for text in _branch_loosened(old, new, name))
    yield from _takeovers(job, Graph(new.branch))


def reopened(job: Job, new: Plan, is_only_purpose: bool) -> list[str]:
    """A cancelled branch comes back if its table changed, or if the amendment can mean nothing else."""
    cancelled = [name for name in new.branch if name in job.progress and job.progress[name].state == "cancelled"]
    return [name for name in cancelled if is_only_purpose or job.plan.branch.get(name) != new.branch[name]]


def _shared(plan: Plan) -> Contract:
    return Contract(checks=[Check(id="", **each.model_dump()) for each in plan.checks], commits=plan.commits)


def _branch_loosened(old: Plan, new: Plan, name: str) -> Iterator[str]:
    before, after = old.branch[name], new.branch[name]
    contracts = branch_contract(old, name), branch_contract(new, name)
    contracts[1].commits = old.commits  # Said once, for the whole job.
    yield from contract_loosened(*contracts)
    for key in "owner", "goal", "brief", "approver":
        if getattr(before, key) not in ("", getattr(after, key)):
            yield f"{'replaced' if getattr(after, key) else 'dropped'} its {key} ({clip(getattr(before, key), 200)})"
    yield from (f"dropped the output {entry}" for entry in before.outputs if entry not in after.outputs)
    yield from (f"no longer needs {need}" for need in before.needs if need not in after.needs)


def _takeovers(job: Job, graph: Graph) -> Iterator[str]:
    """Delivered work that passes to a branch with other terms."""
    for name, branch in graph.branches.items():
        before = job.plan.branch.get(name)
        if before and (before.writes, before.needs) == (branch.writes, branch.needs):
            continue
        for earlier, progress in job.progress.items():
            if progress.deliveries and earlier in graph.branches and graph.precedes(earlier, name):
                shared = graph.scope(earlier).overlap(branch.writes)
                yield from [f"{name} takes over {clip(', '.join(shared), 200)} from {earlier}"] if shared else []
