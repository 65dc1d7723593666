"""Whether a check that fails now failed before the change too, and with the same complaints."""

import math
import re
from collections import Counter

from coding_agents.measure.output.tally import read_log
from coding_agents.proof.experiments.controls import require_that_the_copy_runs
from coding_agents.proof.patch import Patch
from coding_agents.proof.running.lab import Lab, NotMeasuredError, OutOfTimeError, Result
from coding_agents.proof.running.suite import Suite, is_like, run_control
from coding_agents.source.paths import is_source
from coding_agents.task.proof import BaselineRun
from control_plane_schema.documents.contract import Run

# A number may be a position, a time or a count, and a count decides the plural after it.
_NUMBER = re.compile(r"\b\d+(?:\.\d+)?(?:m?s\b| [a-z]+\b|\b)")
# Quoted source changes with its neighbours, and a summary with the number of complaints.
_NO_COMPLAINT = re.compile(r"(?:>? ?\d* *[|│]|\d+ +[-+]|[-+] |[\^~]+$|Found \d|\[\*\] \d|✖ \d|No fixes available|$)")


def failure_at_baseline(lab: Lab, patch: Patch, real: Run) -> BaselineRun | None:
    lab.begin(f"running `{real.command}` at the baseline")
    try:
        if real.counts:
            return _of_tests(lab, patch, real)
        return _of_linter(lab, patch, real)
    except (OutOfTimeError, NotMeasuredError):
        return None


def _of_tests(lab: Lab, patch: Patch, real: Run) -> BaselineRun | None:
    before = lab.run(real.command, patch.baseline, math.inf)
    if before.outcome != "passed":  # The copy may be at fault.
        control = run_control(lab, real, {})
        if control.outcome != "failed" or not is_like(control, real):
            return None
        if before.counts == control.counts and any(map(is_source, patch.source_paths)):
            require_that_the_copy_runs([Suite(lab, real, control, {})], patch)
    return BaselineRun(command=real.command, outcome=before.outcome, counts=before.counts)


def _of_linter(lab: Lab, patch: Patch, real: Run) -> BaselineRun | None:
    before = lab.run_anew(real.command, patch.baseline, math.inf)
    if before.outcome != "failed":
        return BaselineRun(command=real.command, outcome=before.outcome, counts=before.counts)
    log = patch.root / real.log
    if not log.is_file():
        return None
    printed = read_log(log)
    if not _complaints(printed):  # A silent failure cannot be shown to be the old one.
        return BaselineRun(command=real.command, outcome="failed")
    new_complaints = _beyond(printed, before.output)
    if new_complaints and not _fails_alike(run_control(lab, real, {}), printed):
        return None
    return BaselineRun(command=real.command, outcome="failed", counts=before.counts, new_complaints=new_complaints)


def _fails_alike(control: Result, printed: str) -> bool:
    return control.outcome == "failed" and not _beyond(printed, control.output)


def _beyond(now: str, before: str) -> list[str]:
    """The complaints in `now` for which `before` has no like one left."""
    known = Counter(_shape(line) for line in _complaints(before))
    new = []
    for line in _complaints(now):
        known[_shape(line)] -= 1
        if known[_shape(line)] < 0:
            new.append(line)
    return new


def _complaints(output: str) -> list[str]:
    lines = (" ".join(line.split()) for line in output.splitlines())
    return [line for line in lines if not _NO_COMPLAINT.match(line)]


def _shape(line: str) -> str:
    return _NUMBER.sub("0", line)
