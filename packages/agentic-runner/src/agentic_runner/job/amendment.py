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
            for text in _branch_loosened(old, new, name):
                yield f"{name}: {text}"
    yield from _new_branches_loosen(job, new)


def takeovers(job: Job, new: Plan) -> list[str]:
    """Notes on delivered files that pass to a later branch. That is no risk: it is measured like any other."""
    return [f"{later} takes over {paths} from {earlier}" for earlier, later, paths in _takeovers(job, new)]


def reopened(job: Job, new: Plan, is_only_purpose: bool) -> list[str]:
    """The cancelled branches that come back: their table changed, or the amendment can mean nothing else."""
    names = []
    for name, branch in new.branch.items():
        is_cancelled = name in job.progress and job.progress[name].state == "cancelled"
        if is_cancelled and (is_only_purpose or job.plan.branch.get(name) != branch):
            names.append(name)
    return names


def _job_loosened(old: Plan, new: Plan) -> Iterator[str]:
    if old.goal != new.goal:
        yield f"replaced the goal ({clip(old.goal, 200)})"
    for text in old.constraints:
        if text not in new.constraints:
            yield f"dropped: {clip(text, 200)}"
    yield from contract_loosened(_job_wide_terms(old), _job_wide_terms(new))
    if new.depth > old.depth:
        yield f"allowed subagents {new.depth} deep"


def _job_wide_terms(plan: Plan) -> Contract:
    return Contract(checks=[Check(id="", **each.model_dump()) for each in plan.checks], commits=plan.commits)


def _how_far(progress: Progress) -> str:
    if progress.state == "open":
        return "not begun"
    if progress.note:
        return f"{progress.state}: {clip(progress.note, 200)}"
    return progress.state


def _branch_loosened(old: Plan, new: Plan, name: str) -> Iterator[str]:
    # A change of the job's commit policy is said once, for the whole job.
    under_old_policy = new.model_copy(update={"commits": old.commits})
    yield from contract_loosened(branch_contract(old, name), branch_contract(under_old_policy, name))
    yield from _texts_replaced(old.branch[name], new.branch[name])
    yield from _demands_dropped(old.branch[name], new.branch[name])


def _texts_replaced(before: Branch, after: Branch) -> Iterator[str]:
    for key in "owner", "goal", "brief", "approver":
        was, now = getattr(before, key), getattr(after, key)
        if was and not now:
            yield f"dropped its {key} ({clip(was, 200)})"
        elif was and was != now:
            yield f"replaced its {key} ({clip(was, 200)})"


def _demands_dropped(before: Branch, after: Branch) -> Iterator[str]:
    for output in before.outputs:
        if output not in after.outputs:
            yield f"dropped the output {output}"
    for entry in before.reads:
        if entry not in after.reads:
            yield f"no longer reads {entry}"
    if before.person and not after.person:
        yield "no longer needs a person"
    for need in before.needs:
        if need not in after.needs:
            yield f"no longer needs {need}"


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
            if not graph.precedes(earlier, name):
                continue
            shared = graph.scope(earlier).overlap(branch.writes)
            if shared:
                yield earlier, name, clip(", ".join(shared), 200)
