"""New tests on old source: those that fail are red, and so show what the change does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from coding_agents.measure.output.outcome import executed
from coding_agents.proof.experiments.baseline import BeforeAndAfter
from coding_agents.proof.experiments.targets import Target
from coding_agents.proof.patch import Patch
from coding_agents.proof.running.lab import Lab, Result
from coding_agents.proof.running.suite import Suite, SuiteOutcome, run_control
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.paths import is_script, is_source
from coding_agents.task.proof import FixProof
from control_plane_schema.documents.contract import Run


@dataclass(frozen=True)
class OldSourceRun:
    suite: Suite
    result: Result
    is_whole: bool

    @property
    def verdict(self) -> SuiteOutcome:
        return self.suite.verdict(self.result)

    @property
    def red(self) -> list[str]:
        return self.suite.new_failures(self.result)


def run_on_old_source(suite: Suite, patch: Patch, is_fix: bool) -> OldSourceRun:
    if suite.left_out and patch.old_tests:
        near = OldSourceRun(suite, suite.run_near(patch.old_source), is_whole=False)
        if near.red or (near.verdict != "passed" and not is_fix):
            return near
    return OldSourceRun(suite, suite.run_whole(patch.old_source), is_whole=True)


def fix_proved_by_tests(
    run: OldSourceRun, comparison: BeforeAndAfter, patch: Patch, targets: list[Target]
) -> FixProof | None:
    """A test must fail twice on the old source, since a flaky one proves nothing, and run and pass now."""
    if run.verdict not in ("failed", "hung"):
        return None
    suite = run.suite
    again = suite.repeat(patch.old_source, run.is_whole)
    if run.verdict == suite.verdict(again) == "hung":
        return FixProof(command=suite.command)
    failing_again = suite.new_failures(again)
    steady = [name for name in run.red if name in failing_again and _runs_now(name, comparison)]
    for title in _lacking_a_new_function(again.output, patch, targets):
        steady = [name for name in steady if not re.search(rf"(?<!\w){re.escape(title)}(?!\w)", name)]
    now = comparison.now if run.is_whole else suite.control
    some_no_longer_run = executed(now.counts) < executed(run.result.counts) and _skipped(now) > _skipped(run.result)
    if not steady or some_no_longer_run:
        return None
    return FixProof(command=suite.command, tests=steady)


def _lacking_a_new_function(output: str, patch: Patch, targets: list[Target]) -> Iterator[str]:
    """The titles of the tests that name a function which the old source lacks. They might as well not have loaded."""
    missing = set()
    for target in targets:
        title = target.function.name.rpartition(".")[2]
        module = PurePosixPath(target.path).stem
        if target.function.is_new and _is_said_to_be_missing(title, module, output):
            missing.add(title)
    for path in filter(is_source, patch.old_tests):
        for case in cases_in(path, patch.new_text(path) or ""):
            if not missing.isdisjoint(case.names):
                yield case.title


def _is_said_to_be_missing(function: str, module: str, output: str) -> bool:
    name = re.escape(function)
    complaints = (
        rf"(?:cannot import name|has no attribute) '{name}'",
        rf"\b{name}'? is not (?:a function|defined)",
        rf"(?:No module named|Cannot find module) '[^']*\b{re.escape(module)}\b",
    )
    return any(re.search(complaint, output) for complaint in complaints)


def _runs_now(name: str, comparison: BeforeAndAfter) -> bool:
    """Taken to be so where the runner does not name every test."""
    return not comparison.names_every_test() or any(ran.title in name for ran in comparison.now.names)


def _skipped(result: Result) -> int:
    return result.counts.skipped if result.counts else 0


def fix_proved_by_other_check(lab: Lab, real: Run, patch: Patch) -> FixProof | None:
    """For a check that counts no tests, such as a script that shows the fault. A new script that it names stays."""
    files = dict(patch.old_source)
    for path, version in patch.old_source.items():
        if version is None and path in real.command and (is_source(path) or is_script(path)):
            del files[path]
    before = lab.run(real.command, files, 5 + 10 * real.seconds)
    if before.outcome == "failed" and before.counts is None and run_control(lab, real, {}).outcome == "passed":
        return FixProof(command=real.command)
    return None
