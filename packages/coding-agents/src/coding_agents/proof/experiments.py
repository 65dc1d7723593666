"""The experiments in their order. Each adds to the proof at once, since the time may run out in the next."""

from dataclasses import dataclass, field
from functools import cached_property

from coding_agents.measure.output.outcome import executed
from coding_agents.proof import baseline, controls, narrowing, old_tests, red
from coding_agents.proof.baseline import BeforeAndAfter
from coding_agents.proof.checks import installs_packages
from coding_agents.proof.functions import Target, Trials, find_targets, is_product
from coding_agents.proof.lab import Lab, NotMeasuredError
from coding_agents.proof.patch import Patch
from coding_agents.proof.suite import Suite
from coding_agents.source.functions import can_read, changes_code
from coding_agents.source.paths import is_prose, is_source
from coding_agents.task.proof import Doubt, Proof
from control_plane_schema.documents.base import digest_of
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
        self._note_unread_files()
        self._run_controls(testing)
        self._compare_with_baseline()
        old_source_runs = self._run_on_old_source()
        if self.is_fix:
            self._prove_fix(old_source_runs, others)
        if not self.suites:
            self._give_up()
            return
        source_is_noticed = any(each.verdict != "passed" for each in old_source_runs)
        if self._changed_code and not source_is_noticed:
            controls.require_that_the_copy_runs(self.suites, self.patch)
        self.proof.fix_tried = self.is_fix and not self._unusable and not others
        self._run_old_tests()
        if self._unusable:  # That check might notice what the others do not.
            self.proof.state, self.proof.why = "partial", self._unusable[0]
        elif source_is_noticed:
            self._try_functions(undoes=True)
        else:
            self._doubt_unnoticed_change()

    @cached_property
    def _targets(self) -> list[Target]:
        return find_targets(self.patch)

    @cached_property
    def _changed_code(self) -> list[str]:
        patch = self.patch
        sources = [path for path in patch.source_paths if is_source(path) and is_product(path) and path in patch.new]
        return [path for path in sources if changes_code(path, patch.old_text(path), patch.new_text(path))]

    def _note(self, what: str, subjects: list[str]) -> None:
        if subjects:
            self.proof.notes.append(f"{what}: {some(subjects, 5)}")

    def _note_unread_files(self) -> None:
        unread = [path for path in self.patch.entries if path not in self.patch.baseline]
        self._note("Left as they are now, since their old content was not kept", unread)
        present = [path for path, (_, new_entry) in self.patch.entries.items() if new_entry and is_source(path)]
        self._note(
            "Not read, being large or named like secrets", [path for path in present if path not in self.patch.new]
        )
        unparsed = [path for path in self._changed_code if not can_read(path)]
        self._note("No function was undone or altered in files of another language", unparsed)

    def _run_controls(self, testing: list[Run]) -> None:
        names = [target.function.name for target in self._targets]
        far_tests = narrowing.far_tests(self.patch, self.lab.copy.paths, names)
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

    def _prove_fix(self, old_source_runs: list[red.OldSourceRun], others: list[Run]) -> None:
        self.lab.begin("making sure of the fix")
        for each in old_source_runs:
            comparison = self._comparisons[each.suite.command]
            self.proof.fix = self.proof.fix or red.fix_proved_by_tests(each, comparison, self.patch)
        for real in others:
            self.proof.fix = self.proof.fix or red.fix_proved_by_other_check(self.lab, real, self.patch)

    def _give_up(self) -> None:
        """No check runs tests in the copy now. If one did at the baseline, that much was measured."""
        why = self._unusable[0] if self._unusable else NO_TESTS
        if not self._comparisons:
            raise NotMeasuredError(why)
        self.proof.state, self.proof.why = "partial", why

    def _run_old_tests(self) -> None:
        if not old_tests.were_touched(self.patch):
            return
        self.lab.begin("running the old tests on the new source")
        for suite in self.suites:
            self._add(old_tests.doubt_old_tests(suite, self.patch))

    def _doubt_unnoticed_change(self) -> None:
        """The tests pass on the old source too, which speaks for every function at once."""
        added = baseline.added_titles(list(self._comparisons.values()))
        if added and self._changed_code:
            self._add(self._never_red(added))
        names = [target.function.name for target in self._targets]
        edited = [target.function for target in self._targets if not target.function.is_new]
        if sum(function.got_shorter for function in edited) > len(edited) / 2:
            self._note("The tests pass with and without this change, as after a refactoring", names)
            self._try_functions(undoes=False)
        elif names:
            text = f"The tests pass just as well without the change to {some(names, 3)}. "
            text += "Add a test that fails on the old code."
            first = self._targets[0]
            self._add(Doubt(kind="untested", path=first.path, line=first.line, text=text, about=self._about_code()))

    def _never_red(self, added: list[str]) -> Doubt:
        names = some([title for title in added if title], 3)
        text = f"The new tests{f' ({names})' if names else ''} pass on the old source too. "
        text += "Make one fail without the change."
        path, line = baseline.place_of_new_test(self.patch, added) or (self._changed_code[0], 1)
        return Doubt(kind="never-red", path=path, line=line, text=text, about=digest_of([added, self._about_code()]))

    def _about_code(self) -> str:
        if self._targets:
            return digest_of([[target.path, target.function.digest] for target in self._targets])
        return digest_of([self.patch.entries[path] for path in self._changed_code])

    def _try_functions(self, undoes: bool) -> None:
        harmful = [target for target in self._targets if target.function.is_harmful]
        self._note("Not undone or altered, since they may delete files or start processes", _names(harmful))
        trials = Trials(self.suites, self.patch)
        try:
            trials.run([target for target in self._targets if target not in harmful], undoes)
        finally:
            self.proof.doubts += trials.doubts
            self.proof.noticed = _names(trials.noticed)
            self._note("Not fully tried in the time", _names(trials.waiting))
            self._note("No alteration could be tried", _names(trials.untried))

    def _add(self, doubt: Doubt | None) -> None:
        if doubt and doubt not in self.proof.doubts:
            self.proof.doubts.append(doubt)


def _names(targets: list[Target]) -> list[str]:
    return [target.function.name for target in targets]


def _seconds(run: Run) -> float:
    return run.seconds
