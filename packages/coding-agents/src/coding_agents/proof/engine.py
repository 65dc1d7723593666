"""The proof of a change: would its tests have noticed anything?"""

from collections.abc import Sequence
from pathlib import Path

from coding_agents.measure.output.outcome import executed
from coding_agents.proof.experiments.old_failures import failure_at_baseline
from coding_agents.proof.experiments.sequence import NO_TESTS, Experiments
from coding_agents.proof.patch import Patch
from coding_agents.proof.running.checks import installs_packages, started_tests_at_baseline
from coding_agents.proof.running.lab import NotMeasuredError, OutOfTimeError, Progress, open_lab
from coding_agents.source.paths import is_prose
from coding_agents.task.proof import BaselineRun, Proof
from control_plane_schema.documents.contract import Run

# Fixed (seconds): The least time that a proof is given.
# Fixed (seconds): The most time that a proof is given, unless the project file sets another.
LEAST_BUDGET, MOST_BUDGET = 30, 300


def default_budget(runs: Sequence[Run]) -> float:
    """Three times as long as the checks took, within limits."""
    return min(max(3 * sum(run.seconds for run in runs), LEAST_BUDGET), MOST_BUDGET)


def prove(
    patch: Patch,
    runs: Sequence[Run],
    *,
    is_fix: bool = False,
    budget: float | None = None,
    memory: Path | None = None,
    progress: Progress | None = None,
) -> Proof:
    """`runs` are the checks' runs in the work tree as it is. `memory` is a folder for results, which proofs share."""
    if not patch.entries or (all(map(is_prose, patch.entries)) and not is_fix):
        return Proof(state="measured")
    testing, others = _checks_to_run(patch, runs, is_fix)
    if not testing and not others:
        return Proof(state="not-measured", why=NO_TESTS)
    proof = Proof(state="measured")
    budget = budget or default_budget(runs)
    try:
        with open_lab(patch.root, budget, memory, progress) as lab:
            lab.junit = {run.command: run.junit for run in runs}
            _experiment(Experiments(lab, patch, proof, is_fix), testing, others, budget)
    except NotMeasuredError as error:
        return Proof(state="not-measured", why=str(error), fix=proof.fix, no_longer_run=proof.no_longer_run)
    return proof


def _checks_to_run(patch: Patch, runs: Sequence[Run], is_fix: bool) -> tuple[list[Run], list[Run]]:
    """Those that run tests, or did at the baseline; and the others that may prove a fix."""
    testing, others = [], []
    for run in runs:
        if run.outcome not in ("passed", "failed", "no-tests"):
            continue
        if executed(run.counts) or started_tests_at_baseline(run.command, patch):
            testing.append(run)
        passes_without_tests = run.outcome == "passed" and not executed(run.counts)
        if is_fix and passes_without_tests and not installs_packages(run.command, patch):
            others.append(run)
    return testing, others


def _experiment(experiments: Experiments, testing: list[Run], others: list[Run], budget: float) -> None:
    proof = experiments.proof
    try:
        experiments.run(testing, others)
    except OutOfTimeError as step:
        proof.state = "partial" if experiments.suites else "not-measured"
        proof.why = f"its {budget:.0f} s ran out while {step}"
        proof.stopped_at, proof.can_go_on = str(step), True
    except NotMeasuredError as error:  # Caught here so that a large copy is kept all the same.
        proof.state, proof.why = "not-measured", str(error)
        proof.doubts, proof.baselines = [], []


def run_at_baseline(
    patch: Patch, run: Run, *, memory: Path | None = None, progress: Progress | None = None
) -> BaselineRun | None:
    """How a check that fails now went before the change. None if the copy cannot tell."""
    if run.outcome != "failed" or installs_packages(run.command, patch):
        return None
    if not patch.entries:
        new_complaints: list[str] | None = None if run.counts else []
        return BaselineRun(command=run.command, outcome="failed", counts=run.counts, new_complaints=new_complaints)
    try:
        with open_lab(patch.root, default_budget([run]), memory, progress) as lab:
            lab.junit = {run.command: run.junit}
            return failure_at_baseline(lab, patch, run)
    except NotMeasuredError:
        return None
