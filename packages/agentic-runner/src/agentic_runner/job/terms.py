"""What a plan asks of each branch, and of the whole job."""

from collections.abc import Iterable
from zlib import crc32

from agentic_runner.job.facts import Survey
from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING, Plan, PlannedCheck
from control_plane_schema.documents.contract import Check, Contract, Item


def asks(job: Job, name: str) -> list[str]:
    """A digest of each thing that is asked of the branch. Its work holds while none is new; checks are simply run."""
    branch = job.plan.branch[name]
    brief = branch.brief
    if brief in job.briefs:
        brief = job.briefs[brief].wording
    digests = [_ask("owner", branch.owner), _ask("goal", goal_of(job.plan, name)), _ask("brief", brief)]
    for kind, texts in ("output", branch.outputs), ("rule", job.plan.constraints), ("input", branch.inputs):
        digests += [_ask(kind, text) for text in texts]
    return digests


def _ask(kind: str, text: str) -> str:
    one_line = " ".join([kind, *text.split()])
    return f"{crc32(one_line.encode(errors='replace')):x}"


def goal_of(plan: Plan, name: str) -> str:
    branch = plan.branch[name]
    if branch.goal or branch.brief:
        return branch.goal
    return plan.goal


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
    """Every check, also those that coding tasks took from their briefs: a sibling's files may break them."""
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
    due = commands_of(checks_of(job, names, job.plan.checks))
    return [check for check in job_checks(job) if check.command in due]


def world_commands(plan: Plan) -> set[str]:
    """The checks of actions. They look at the world, which can change while the files stay the same."""
    commands: set[str] = set()
    for branch in plan.branch.values():
        if branch.is_action:
            commands |= commands_of(branch.checks)
    return commands


def commands_of(checks: Iterable[Check | PlannedCheck]) -> set[str]:
    return {check.command for check in checks}


def swayed_by_ignored(plan: Plan, tree: Survey) -> set[str]:
    """The commands that the tree's git-ignored outputs can affect: all but a coding task's own."""
    if not tree.ignored:
        return set()
    commands = commands_of(plan.checks)
    for branch in plan.branch.values():
        if branch.owner != CODING:
            commands |= commands_of(branch.checks)
    return commands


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
    """Each command once. One that is listed twice depends on all that either entry names."""
    checks: dict[str, Check] = {}
    for each in listed:
        known = checks.get(each.command)
        if known:
            known.paths = _paths_of_both(known.paths, each.paths)
            known.parallel &= each.parallel
        else:
            label = f"C{len(checks) + 1}"
            checks[each.command] = Check(id=label, command=each.command, paths=each.paths, parallel=each.parallel)
    return list(checks.values())


def _paths_of_both(first: list[str], second: list[str]) -> list[str]:
    """No paths stand for every file."""
    if not first or not second:
        return []
    return list(dict.fromkeys(first + second))
