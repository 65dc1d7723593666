"""Every check must have passed on the files as they are now, or its failure there must be waived."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from agentic_runner.job.facts import Runs
from agentic_runner.job.state import Job
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.gap_codes import GapCode, GapDetails


class Elsewhere(NamedTuple):
    """A file that a failure names, and the other branch or job that is still changing it."""

    path: str
    holder: str


class CheckMissing(GapDetails):
    """`branch` is "" for a check of the whole job."""

    code = "check-missing"
    check: Check
    branch: str


class CheckStale(GapDetails):
    """`rewritten` are the files that changed while it ran just now."""

    code = "check-stale"
    check: Check
    branch: str
    rewritten: list[str] | None = None


class CheckFailed(GapDetails):
    code: ClassVar[GapCode] = "check-failed"
    check: Check
    branch: str
    run: Run
    elsewhere: Elsewhere | None = None


class NoTests(CheckFailed):
    code = "no-tests"


CheckGap = CheckMissing | CheckStale | CheckFailed


def checks(job: Job, listed: list[Check], runs: Runs, branch: str = "") -> Iterator[CheckGap]:
    ever_ran = {run.command for run in job.ledger.runs}
    for check in listed:
        run = runs.get(check.command)
        if run is None and check.command in ever_ran:
            yield CheckStale(check, branch)
        elif run is None:
            yield CheckMissing(check, branch)
        elif run.outcome == "no-tests" and not run.waived:
            yield NoTests(check, branch, run)
        elif not is_settled(run):
            yield CheckFailed(check, branch, run)


def is_settled(run: Run) -> bool:
    return run.outcome == "passed" or run.waived


def is_waivable(job: Job, run: Run) -> bool:
    """Whether a coding task waived this check. The job cannot tell failing tests apart, so it asks on each tree."""
    if run.outcome not in ("failed", "no-tests") or run.waived:
        return False
    for name in job.plan.branch:
        task = job.progress[name].task
        if task and run.command in task.waived:
            return True
    return False
