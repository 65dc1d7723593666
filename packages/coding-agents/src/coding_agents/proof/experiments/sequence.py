"""The experiments in their order. Each adds to the proof at once, since the time may run out in the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from coding_agents.measure.output.outcome import executed
from coding_agents.proof.experiments import baseline, controls, old_tests, red, untested
from coding_agents.proof.experiments.baseline import BeforeAndAfter
from coding_agents.proof.experiments.targets import (
    Target,
    find_targets,
    functions_moved_or_shrank,
    is_only_renamed_or_extracted,
    names_of,
)
from coding_agents.proof.experiments.trials import Trials
from coding_agents.proof.patch import Patch
from coding_agents.proof.running import narrowing
from coding_agents.proof.running.checks import installs_packages
from coding_agents.proof.running.lab import Lab, NotMeasuredError
from coding_agents.proof.running.suite import Suite
from coding_agents.source.functions import can_read, changes_code
from coding_agents.source.paths import is_product, is_prose, is_source
from coding_agents.task.proof import Doubt, Proof
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import some

NO_TESTS = "no check runs tests that can be counted"


@dataclass
class Experiments:
    lab: Lab
    patch: Patch
    proof: Proof
    is_fix: bool
    suites: list[Suite] = field(default_factory=list)
    _silent: list[Suite] = field(default_factory=list)  # They ran tests at the baseline, perhaps, and count none now.
    _comparisons: dict[str, BeforeAndAfter] = field(default_factory=dict)
    _unusable: list[str] = field(default_factory=list)  # For each check that cannot run in the copy, why.

    def run(self, testing: list[Run], others: list[Run]) -> None:
        """`testing` are the checks that run tests, or did. `others` may prove a fix where no test does."""
        self._note_untried_files()
        self._run_controls(testing)
        self._compare_with_baseline()
        old_source_runs = self._run_on_old_source()
        if self.is_fix:
            self._prove_fix(old_source_runs, others)
        if not self.suites:
            self._give_up()
            return
        source_is_noticed = any(map(self._tells_old_source_apart, old_source_runs))
        if self._changed_code and not source_is_noticed:
            controls.require_that_the_copy_runs(self.suites, self.patch)
        self.proof.fix_tried = self.is_fix and not self._unusable and not others
        self._run_old_tests()
        if self._unusable:  # That check might notice what the others do not.
            self.proof.state, self.proof.why = "partial", self._unusable[0]
        elif source_is_noticed:
            self._doubt_each_function()
        else:
            self._doubt_unnoticed_change()

    @cached_property
    def _targets(self) -> list[Target]:
        return find_targets(self.patch)

    @cached_property
    def _changed_code(self) -> list[str]:
        """The product's files that changed in more than comments, imports and annotations."""
        patch, changed = self.patch, []
        for path in patch.source_paths:
            is_present_code = is_source(path) and is_product(path) and path in patch.new
            if is_present_code and changes_code(path, patch.old_text(path), patch.new_text(path)):
                changed.append(path)
        return changed

    def _note(self, what: str, subjects: list[str]) -> None:
        if subjects:
            self.proof.notes.append(f"{what}: {some(subjects, 5)}")

    def _note_untried_files(self) -> None:
        lost, unread = [], []
        for path, change in self.patch.entries.items():
            if path not in self.patch.baseline:
                lost.append(path)
            if change.after and is_source(path) and path not in self.patch.new:
                unread.append(path)
        self._note("Left as they are now, since their old content was not kept", lost)
        self._note("Not read, being large or named like secrets", unread)
        aside = [path for path in self.patch.source_paths if is_source(path) and not is_product(path)]
        self._note("Not tried, being scripts, examples or the like", aside)
        unparsed = [path for path in self._changed_code if not can_read(path)]
        self._note("No function was undone or altered in files of another language", unparsed)

    def _run_controls(self, testing: list[Run]) -> None:
        far_tests = narrowing.far_tests(self.patch, self.lab.copy.paths, names_of(self._targets))
        for real in sorted(testing, key=_seconds):
            if installs_packages(real.command, self.patch):
                self._unusable.append(f"`{real.command}` installs packages, which a copy must not do")
                continue
            self.lab.begin(f"running `{real.command}` in the copy")
            try:
                suite = controls.passing_suite(self.lab, real, far_tests)
            except NotMeasuredError as error:
                self._unusable.append(str(error))
                continue
            if executed(suite.control.counts):
                self.suites.append(suite)
            else:
                self._silent.append(suite)

    def _compare_with_baseline(self) -> None:
        self.lab.begin("running the tests at the baseline")
        for suite in self.suites + self._silent:
            comparison = baseline.compare(suite, self.patch)
            if executed(comparison.before.counts) or executed(comparison.now.counts):
                self._comparisons[suite.command] = comparison
        comparisons = list(self._comparisons.values())
        self.proof.baselines = [each.as_document() for each in comparisons]
        if not self._unusable:  # The tests may have moved to that check.
            self.proof.no_longer_run = baseline.no_longer_run(comparisons, self.patch, self.lab.copy.paths)
            self._add(baseline.doubt_fewer_tests(comparisons, self.patch))

    def _run_on_old_source(self) -> list[red.OldSourceRun]:
        if not self.patch.old_source or (all(map(is_prose, self.patch.old_source)) and not self.is_fix):
            return []
        self.lab.begin("running the new tests on the old source")
        runs = []
        for suite in self.suites:
            runs.append(red.run_on_old_source(suite, self.patch, self.is_fix))
            self.proof.red += runs[-1].red
        return runs

    def _tells_old_source_apart(self, run: red.OldSourceRun) -> bool:
        """A test that does not run on the old source, as behind a new feature flag, has not passed on it."""
        now = self._comparisons[run.suite.command].now
        return run.verdict != "passed" or executed(run.result.counts) < executed(now.counts)

    def _prove_fix(self, old_source_runs: list[red.OldSourceRun], others: list[Run]) -> None:
        self.lab.begin("making sure of the fix")
        for each in old_source_runs:
            comparison = self._comparisons[each.suite.command]
            self.proof.fix = self.proof.fix or red.fix_proved_by_tests(each, comparison, self.patch, self._targets)
        for real in others:
            self.proof.fix = self.proof.fix or red.fix_proved_by_other_check(self.lab, real, self.patch)

    def _give_up(self) -> None:
        """No check runs tests in the copy now. If one did at the baseline, that much was measured."""
        why = self._unusable[0] if self._unusable else NO_TESTS
        if not self._comparisons:
            raise NotMeasuredError(why)
        self.proof.state, self.proof.why = "partial", why

    def _run_old_tests(self) -> None:
        for suite in self.suites:
            # Even a file of new tests can hide an old failure, by patching the source or the runner as it loads.
            failed_before = self._comparisons[suite.command].before.outcome == "failed"
            if old_tests.were_touched(self.patch) or (failed_before and self.patch.old_tests):
                self.lab.begin("running the old tests on the new source")
                self._add(old_tests.doubt_old_tests(suite, self.patch, failed_before))

    def _doubt_unnoticed_change(self) -> None:
        """The tests pass on the old source too, which speaks for every function at once."""
        added = baseline.added_titles(list(self._comparisons.values()))
        if added and self._changed_code:
            self._add(untested.doubt_never_red(self.patch, added, self._changed_code))
        if not self._targets:
            return
        if functions_moved_or_shrank(self.patch):
            self._note_refactoring()
        elif is_only_renamed_or_extracted(self.patch):
            self._note_refactoring()
            self._doubt_refactoring()
        else:  # Also beside `never-red`: a reviewer may accept a test of old behaviour, and the change stay untested.
            self._add(untested.doubt_new_behaviour(self._targets))

    def _note_refactoring(self) -> None:
        self._note("The tests pass with and without this change, as after a refactoring", names_of(self._targets))

    def _doubt_refactoring(self) -> None:
        with self._trials() as trials:
            trials.run(self._harmless_targets, all_reshaped=True)
        doubt = untested.doubt_refactoring(trials, self._harmless_targets)
        self._add(doubt)
        if doubt is None:
            self._note("No test noticed an alteration", names_of([variant.target for variant in trials.survivors]))

    def _doubt_each_function(self) -> None:
        with self._trials() as trials:
            try:
                trials.run(self._harmless_targets, all_reshaped=False)
            finally:
                self.proof.doubts += map(untested.doubt_survivor, trials.survivors)

    @cached_property
    def _harmless_targets(self) -> list[Target]:
        return [target for target in self._targets if not target.function.is_harmful]

    @contextmanager
    def _trials(self) -> Iterator[Trials]:
        """Notes what the trials showed and left out, even if the time runs out."""
        harmful = [target for target in self._targets if target.function.is_harmful]
        self._note("Not undone or altered, since they may delete files or start processes", names_of(harmful))
        trials = Trials(self.suites, self.patch)
        try:
            yield trials
        finally:
            self.proof.noticed = names_of(trials.noticed)
            self._note("Not fully tried in the time", names_of(trials.waiting))
            self._note("No alteration could be tried", names_of(trials.untried))

    def _add(self, doubt: Doubt | None) -> None:
        if doubt and doubt not in self.proof.doubts:
            self.proof.doubts.append(doubt)


def _seconds(run: Run) -> float:
    return run.seconds
