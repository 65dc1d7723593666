"""A check that runs tests and is known to pass in the copy, and what its later runs there mean."""

import math
from dataclasses import dataclass
from typing import Literal

from coding_agents.measure.output.names import failed_tests
from coding_agents.measure.output.outcome import executed
from coding_agents.proof.running.lab import Lab, Result
from coding_agents.proof.scratch.overlay import Files
from control_plane_schema.documents.contract import Run

# `unloaded`: a test file failed to load. `unbuilt`: the tests did not run, as when the code does not compile.
SuiteOutcome = Literal["passed", "failed", "hung", "unloaded", "unbuilt"]

# Fixed: A run in the proof is ended, and counts as noticing, after this many times its usual time...
# Fixed (seconds): ...and this much more.
_PATIENCE, _LEAST_SECONDS = 3, 5


@dataclass(frozen=True)
class Suite:
    lab: Lab
    real: Run  # The check's run in the work tree.
    control: Result  # Its run in the untouched copy, without the files `left_out`.
    left_out: Files

    @property
    def command(self) -> str:
        return self.real.command

    def run_near(self, files: Files, stops_at_failure: bool = False) -> Result:
        """Runs the tests near the change."""
        timeout = _LEAST_SECONDS + _PATIENCE * self.control.seconds
        return self.lab.run(self.command, {**self.left_out, **files}, timeout, self._may_stop(stops_at_failure))

    def run_whole(self, files: Files, stops_at_failure: bool = False) -> Result:
        return self.lab.run(self.command, files, self._timeout, self._may_stop(stops_at_failure))

    def repeat(self, files: Files, is_whole: bool) -> Result:
        """A second run, to tell a flaky test from a steady one."""
        laid = files if is_whole else {**self.left_out, **files}
        return self.lab.run_again(self.command, laid, self._timeout)

    def new_failures(self, result: Result) -> list[str]:
        """The tests that fail in `result`, and do not fail in the work tree."""
        known = failed_tests(self.real.counts)
        return [name for name in failed_tests(result.counts) if name not in known]

    def verdict(self, result: Result) -> SuiteOutcome:
        """It goes by the tests alone: a linter or a coverage limit in the same check notices nothing of behaviour."""
        if result.outcome == "timed-out":
            return "hung"
        if self.new_failures(result):
            return "failed"
        known_failures = self.real.counts.failed if self.real.counts else 0
        if result.counts and result.counts.failed > known_failures:
            return "unloaded"
        if result.outcome == "passed" and executed(result.counts):
            return "passed"
        return "passed" if executed(result.counts) >= max(executed(self.control.counts), 1) else "unbuilt"

    @property
    def _timeout(self) -> float:
        if not executed(self.control.counts):  # Its time says nothing of how long its tests take.
            return math.inf
        return _LEAST_SECONDS + _PATIENCE * (self.real.seconds + self.control.seconds)

    def _may_stop(self, is_wanted: bool) -> bool:
        """A test that fails anyway would hide every later one."""
        return is_wanted and self.real.outcome == "passed"


def run_control(lab: Lab, real: Run, left_out: Files) -> Result:
    """Runs the check in the untouched copy. It may take the whole budget, since it builds what later runs reuse."""
    result = lab.run_anew(real.command, left_out, math.inf)
    if not is_like(result, real) and lab.copy.allow_denied_writes(result.output):
        result = lab.run_anew(real.command, left_out, math.inf)
    return result


def is_like(result: Result, real: Run) -> bool:
    """Whether a run in the copy went as well as the run in the work tree."""
    if executed(real.counts) and not executed(result.counts):
        return False
    if result.outcome == "passed":
        return True
    failing = result.counts.failing if result.counts else []
    known = real.counts.failing if real.counts else []
    return result.outcome == real.outcome and set(failing) <= set(known)
