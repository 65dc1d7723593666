"""Turns gaps into the one next step for the thread that leads the task. No I/O."""

from dataclasses import dataclass

from coding_agents.task.facts import Facts
from coding_agents.task.judge import missing_reviews
from coding_agents.task.parts import Assignment
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW
from control_plane_schema.documents.reply import Gap

_BEFORE_ALL_WORK = ("brief-changed", "committed")
_BEFORE_CHECKS = ("out-of-scope", "tests-weakened")


@dataclass(frozen=True)
class Spawn:
    """Work to hand to a subagent."""

    name: str
    role: str
    agent: str = ""


@dataclass(frozen=True)
class Step:
    """`text`; or workers to spawn, after whom the command `then` is due; or work that someone holds."""

    text: str = ""
    spawns: tuple[Spawn, ...] = ()
    then: str = "status"
    awaited: tuple[Spawn, ...] = ()


def next_step(task: Task, facts: Facts, gaps: list[Gap]) -> Step:
    by_code = {gap.code: gap for gap in reversed(gaps)}

    def fix_of(*codes: str) -> Step | None:
        return next((Step(by_code[code].fix) for code in codes if code in by_code), None)

    return (
        fix_of(*_BEFORE_ALL_WORK)
        or _assignments(task, facts)
        or fix_of(*_BEFORE_CHECKS)
        or (_start(task, facts) if "no-change" in by_code else None)
        or fix_of("round-limit", "check-missing", "check-stale", "check-failed", "no-tests", "no-failing-run")
        or _reviews(task, facts, by_code)
        or fix_of("no-cause")
        or Step(facts.command("finalize"))
    )


def waits_for(task: Task, work: Assignment) -> list[str]:
    return [name for name in work.after if task.assignments[name].is_open]


def _start(task: Task, facts: Facts) -> Step:
    check = facts.command("check")
    if task.terms.kind == "fix" and not task.runs:
        return Step(f"add a test that shows the fault and run `{check}` to record the failure; then fix it")
    if not task.terms.required_reviews():
        return Step(f"edit, then {check} && {facts.command('finalize')}")
    if task.terms.solo:
        return Step(f"edit, then {check}")
    return Step(f"edit, or split: {facts.command('assign NAME --goal TEXT --scope PATH --covers IDS')}; then {check}")


def _assignments(task: Task, facts: Facts) -> Step | None:
    still_open = [each for each in task.assignments.values() if each.is_open]
    if ready := [each for each in still_open if each.state == "ready" and not waits_for(task, each)]:
        return Step(spawns=tuple(Spawn(each.name, each.role, each.agent) for each in ready))
    if blocked := next((each for each in still_open if each.state == "blocked"), None):
        again, cancel = f"take {blocked.name}", f"cancel {blocked.name} --reason blocker_or_failure"
        return Step(f"clear the blocker and have a worker run `{facts.command(again)}`, or `{facts.command(cancel)}`")
    if running := task.running():
        return Step(awaited=tuple(Spawn(each.name, each.role, each.agent) for each in running))
    return None


def _reviews(task: Task, facts: Facts, by_code: dict[str, Gap]) -> Step | None:
    missing = missing_reviews(task, facts)
    if not missing:
        if not by_code.keys() & {"criterion-unmet", "finding-open"}:
            return None
        rejecting = [slot for slot, review in {r.slot: r for r in facts.reviews}.items() if review.rejects]
        if rejecting and not facts.reviewing:
            if task.gave_up:
                again, stop = facts.command(f"take {rejecting[0]}"), facts.command("finalize --blocked WHY")
                return Step(f"Ask the user: the repairer gave up. Have a fresh reviewer run `{again}`, or `{stop}`")
            return Step(spawns=(Spawn("repair", "repairer"),), then="check")
        missing = facts.reviewing or [GENERAL_REVIEW]
    if unclaimed := [slot for slot in missing if slot not in facts.reviewing]:
        return Step(spawns=tuple(Spawn(slot, "reviewer") for slot in unclaimed))
    return Step(awaited=tuple(Spawn(slot, "reviewer") for slot in missing))
