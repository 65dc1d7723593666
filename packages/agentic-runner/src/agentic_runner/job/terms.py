"""What a plan asks of each branch, and of the whole job."""

from collections.abc import Iterable
from zlib import crc32

from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING, Plan, PlannedCheck
from control_plane_schema.documents.contract import Check, Contract, Item


def asks(job: Job, name: str) -> list[str]:
    """Work holds while none of these is new. Checks are not among them: they are simply run."""
    branch = job.plan.branch[name]
    brief = job.briefs[branch.brief].wording if branch.brief in job.briefs else branch.brief
    texts = [f"owner {branch.owner}", f"goal {goal_of(job.plan, name)}", f"brief {brief}"]
    texts += [f"output {entry}" for entry in branch.outputs] + [f"rule {text}" for text in job.plan.constraints]
    texts += [f"input {entry}" for entry in branch.inputs]
    return [f"{crc32(' '.join(text.split()).encode(errors='replace')):x}" for text in texts]


def goal_of(plan: Plan, name: str) -> str:
    branch = plan.branch[name]
    return branch.goal if branch.goal or branch.brief else plan.goal


def branch_contract(plan: Plan, name: str) -> Contract:
    branch = plan.branch[name]
    return Contract(
        goal=goal_of(plan, name),
        scope=branch.writes,
        forbid=branch.forbid,
        criteria=[Item(id=f"AC{number}", text=text) for number, text in enumerate(branch.criteria, 1)],
        constraints=plan.constraints,
        checks=branch_checks(plan, name),
        timeout=plan.timeout,
        commits=plan.commits or branch.commits,
    )


def branch_checks(plan: Plan, name: str) -> list[Check]:
    return _distinct(plan.branch[name].checks)


def job_checks(job: Job) -> list[Check]:
    """With those that coding tasks took from their briefs, since a task does not answer for its siblings' files."""
    return checks_of(job, job.plan.branch, job.plan.checks)


def checks_of(job: Job, names: Iterable[str], more: list[PlannedCheck]) -> list[Check]:
    listed: list[Check | PlannedCheck] = []
    for name in names:
        listed += job.plan.branch[name].checks
        task = job.progress[name].task
        if task:
            listed += task.checks
    return _distinct([*listed, *more])


def due_checks(job: Job) -> list[Check]:
    """The job's checks, less those that can only pass once an action that is still to come has been done."""
    if not world_commands(job.plan):
        return job_checks(job)
    names = [name for name, branch in job.plan.branch.items() if not branch.is_action or job.progress[name].deliveries]
    due = {check.command for check in checks_of(job, names, job.plan.checks)}
    return [check for check in job_checks(job) if check.command in due]


def world_commands(plan: Plan) -> set[str]:
    """The checks of actions. They look at the world, which can change while the files stay the same."""
    return {check.command for branch in plan.branch.values() if branch.is_action for check in branch.checks}


def may_read_ignored(plan: Plan) -> set[str]:
    """The commands that git-ignored outputs can affect: all but a coding task's own, which never measures those."""
    checks = list(plan.checks)
    for branch in plan.branch.values():
        if branch.owner != CODING:
            checks += branch.checks
    return {check.command for check in checks}


def job_contract(job: Job) -> Contract:
    plan = job.plan
    return Contract(
        goal=plan.goal,
        scope=plan.writes,
        constraints=plan.constraints,
        checks=job_checks(job),
        timeout=plan.timeout,
        commits=plan.commits or any(branch.commits for branch in plan.branch.values()),
    )


def _distinct(listed: Iterable[Check | PlannedCheck]) -> list[Check]:
    """A command that is listed twice depends on all that either entry names."""
    checks: dict[str, Check] = {}
    for each in listed:
        known = checks.get(each.command)
        if known:
            known.paths = list(dict.fromkeys(known.paths + each.paths)) if known.paths and each.paths else []
            known.parallel &= each.parallel
        else:
            label = f"C{len(checks) + 1}"
            checks[each.command] = Check(id=label, command=each.command, paths=each.paths, parallel=each.parallel)
    return list(checks.values())
