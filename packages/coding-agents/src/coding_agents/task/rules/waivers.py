"""Which gaps the user can waive, and what a waiver then names."""

from coding_agents.task.facts import Facts
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.change import WHOLE_TASK, IgnoredFile, OutOfScope
from coding_agents.task.rules.checks import CheckFailed, NoTests, TestsWeakened, failure_subjects
from coding_agents.task.rules.done import judge
from coding_agents.task.state import Task
from control_plane_schema.documents.gap_codes import GapCode

WAIVABLE: tuple[GapCode, ...] = (
    "no-change",
    "no-tests",
    "tests-weakened",
    "no-failing-run",
    "check-failed",
    "ignored-file",
)


class NotWaivable(GapDetails):
    """`instance` is such a gap that the task has, whose own way out applies."""

    code = "not-waivable"
    asked: str
    instance: GapDetails | None


class FailureUnexplained(GapDetails):
    code = "not-waivable"
    checks: list[str]


class NothingToWaive(GapDetails):
    code = "nothing-to-waive"
    asked: str


def waiver_subjects(task: Task, facts: Facts, code: str, idle_attempts: list[str]) -> list[str]:
    """The present instances. `idle_attempts` are the writers at work that have changed nothing."""
    if code == "no-change" and idle_attempts:
        return idle_attempts
    subjects = []
    for gap in _instances(task, facts, code):
        subjects += _subjects_of(gap)
    if code == "check-failed":
        return sorted(set(subjects) - task.waived("check-failed"))
    return subjects


def may_waive(task: Task, facts: Facts, code: str, subjects: list[str]) -> list[GapDetails]:
    instances = _instances(task, facts, code)
    if code not in WAIVABLE:
        return [NotWaivable(code, next(iter(instances), None))]
    if subjects:
        return []
    failed = [gap.id for gap in instances if isinstance(gap, CheckFailed)]
    if failed:
        return [FailureUnexplained(failed)]
    return [NothingToWaive(code)]


def _instances(task: Task, facts: Facts, code: str) -> list[GapDetails]:
    return [gap for gap in judge(task, facts) if gap.code == code]


def _subjects_of(gap: GapDetails) -> list[str]:
    match gap:
        case NoTests():
            return [gap.id]
        case CheckFailed():
            return failure_subjects(gap.run, gap.before)
        case TestsWeakened():
            return [gap.subject]
        case IgnoredFile() | OutOfScope():
            return [gap.path]
        case _:
            return [WHOLE_TASK]
