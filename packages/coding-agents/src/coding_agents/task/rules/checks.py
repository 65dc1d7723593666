"""The rules on checks, tests and the proof of a fix."""

import re
from collections.abc import Iterable, Iterator

from coding_agents.task.facts import Facts
from coding_agents.task.proof import BaselineRun
from coding_agents.task.rules import GapDetails
from coding_agents.task.rules.change import WHOLE_TASK
from coding_agents.task.state import Task
from control_plane_schema.documents.contract import Check, Run

_SOURCE_FILE = re.compile(r"\.(py|[cm]?[jt]sx?)$")


class TestsWeakened(GapDetails):
    code = "tests-weakened"
    subject: str
    what_happened: str


class CheckGap(GapDetails):
    """Any gap that one check has."""

    id: str


class CheckMissing(CheckGap):
    code = "check-missing"


class CheckStale(CheckGap):
    code = "check-stale"


class ChangedDuringCheck(CheckGap):
    code = "check-stale"
    run: Run
    paths: list[str]


class CheckFailed(CheckGap):
    code = "check-failed"
    run: Run
    before: BaselineRun | None = None


class NoTests(CheckGap):
    code = "no-tests"
    run: Run


class NoFailingRun(GapDetails):
    """`needs_run` says that the copy cannot try the baseline, so that only a run of the caller's own can."""

    code = "no-failing-run"
    needs_run: bool
    is_proof_off: bool


class NoCause(GapDetails):
    code = "no-cause"


def tests_are_kept(task: Task, facts: Facts) -> Iterator[GapDetails]:
    waived = task.waived("tests-weakened")
    for subject, what_happened in facts.weakened:
        if subject not in waived:
            yield TestsWeakened(subject, what_happened)


def checks_passed(task: Task, facts: Facts) -> Iterator[CheckGap]:
    for check in task.terms.checks:
        run = facts.runs.get(check.id)
        if run is None and task.ledger.has_run(check.command):
            yield CheckStale(check.id)
        elif run is None:
            yield CheckMissing(check.id)
        elif _lost_its_summary(task, run) and check.id not in task.waived("no-tests"):
            cause = "printed no summary of its tests, though it did at the baseline"
            yield NoTests(check.id, run.model_copy(update={"outcome": "no-tests", "cause": cause}))
        elif is_settled(task, check, run):
            continue
        elif run.outcome == "no-tests":
            yield NoTests(check.id, run)
        else:
            yield CheckFailed(check.id, run, task.at_baseline(run))


def _lost_its_summary(task: Task, run: Run) -> bool:
    """Whether a check that counted its tests at the baseline now counts none, here or in the copy."""
    before = task.at_baseline(run)
    if run.outcome != "passed" or run.counts or before is None or task.terms.is_audit:
        return False
    return before.counts is not None and before.counts.executed > 0 and before.counts_now is None


def fix_is_proved(task: Task, facts: Facts) -> Iterator[GapDetails]:
    if task.terms.kind != "fix":
        return
    failed_before = bool(facts.proof and facts.proof.fix) or facts.failing_run is not None
    if not failed_before and WHOLE_TASK not in task.waived("no-failing-run"):
        is_proof_off = task.terms.proof == 0
        yield NoFailingRun(is_proof_off or _proof_could_not_try(facts), is_proof_off)
    if not task.cause:
        yield NoCause()


def _proof_could_not_try(facts: Facts) -> bool:
    """Whether the baseline's source was left untried, though no failing check stood in the way."""
    if facts.proof is None or facts.proof.fix_tried:
        return False
    return all(run.outcome == "passed" for run in facts.runs.values())


def is_settled(task: Task, check: Check, run: Run) -> bool:
    """Whether the run leaves no gap: it passed, its failure is waived, or it is an audit's result."""
    if task.terms.is_audit:
        return run.outcome not in ("sandbox", "missing")
    if run.outcome == "no-tests":
        return check.id in task.waived("no-tests")
    if run.outcome == "passed":
        return True
    subjects = failure_subjects(run, task.at_baseline(run))
    return bool(subjects) and task.waived("check-failed").issuperset(subjects)


def all_are_settled(task: Task, facts: Facts) -> bool:
    """False for a task with no check."""
    for check in task.terms.checks:
        if check.id not in facts.runs or not is_settled(task, check, facts.runs[check.id]):
            return False
    return bool(task.terms.checks)


def failure_subjects(run: Run, before: BaselineRun | None) -> list[str]:
    """What a waiver of this failure names: the failing tests, or the command of a linter with no new complaint."""
    says_nothing_new = before is not None and before.outcome == "failed" and before.new_complaints == []
    if run.outcome == "failed" and not run.counts and says_nothing_new:
        return [run.command]
    return waivable_failures(run)


def waivable_failures(run: Run) -> list[str]:
    """The failing tests by name, where they explain the whole failure."""
    if run.outcome == "failed" and run.counts and run.counts.complete:
        return run.counts.failing
    return []


def waived_failures(task: Task, facts: Facts) -> list[str]:
    """The tests that fail now, and whose failure the user has accepted."""
    return sorted(all_waivable_failures(facts.runs.values()) & task.waived("check-failed"))


def all_waivable_failures(runs: Iterable[Run]) -> set[str]:
    names: set[str] = set()
    for run in runs:
        names.update(waivable_failures(run))
    return names


def failing_tests(runs: Iterable[Run | BaselineRun]) -> list[str]:
    names = []
    for run in runs:
        if run.counts:
            names += run.counts.failing
    return names


def none_can_fail(facts: Facts) -> bool:
    """Whether every check is one such as `true`, or there is none."""
    return all(run.cannot_fail for run in facts.runs.values())


def shows_a_fault(task: Task, run: Run) -> bool:
    """Whether a run could prove a fix: it executed a test, and failed in one that passes with the fix."""
    if run.outcome != "failed" or run.command not in task.terms.commands:
        return False
    counts = run.counts
    if counts is None:
        return True
    if not counts.failing:
        return counts.executed > 0
    nothing_loaded = not counts.passed and not counts.complete and all(map(_SOURCE_FILE.search, counts.failing))
    return not nothing_loaded and not task.waived("check-failed").issuperset(counts.failing)
