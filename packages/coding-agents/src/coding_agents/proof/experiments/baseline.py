"""Compares the checks with their runs on the files as they were before the change."""

from collections import Counter
from dataclasses import dataclass

from coding_agents.measure.output.outcome import executed
from coding_agents.proof.patch import Patch, titles_in
from coding_agents.proof.running.lab import Result
from coding_agents.proof.running.suite import Suite
from coding_agents.source.paths import is_prose, is_script, is_source
from coding_agents.task.proof import BaselineRun, Doubt
from control_plane_schema.documents.text import counted
from control_plane_schema.tree.texts import text_on_disk


@dataclass(frozen=True)
class BeforeAndAfter:
    """One whole check in the copy, before the change and now."""

    command: str
    before: Result
    now: Result

    def as_document(self) -> BaselineRun:
        return BaselineRun(
            command=self.command, outcome=self.before.outcome, counts=self.before.counts, counts_now=self.now.counts
        )

    def names_every_test(self) -> bool:
        return bool(self.before.names) and len(self.now.names) >= executed(self.now.counts) > 0


def compare(suite: Suite, patch: Patch) -> BeforeAndAfter:
    before = suite.run_whole(patch.baseline)
    return BeforeAndAfter(suite.command, before, _whole_run_now(suite, before))


def _whole_run_now(suite: Suite, before: Result) -> Result:
    """The whole check on the files as they are. It needs no run if the new nearby tests explain the new count."""
    if not suite.left_out:
        return suite.control
    added = list((Counter(suite.control.names) - Counter(before.names)).elements())
    if executed(before.counts) + len(added) != executed(suite.real.counts) or suite.real.outcome != "passed":
        return suite.run_whole({})
    now = Result(outcome="passed", counts=suite.real.counts, names=before.names + added, seconds=suite.real.seconds)
    suite.lab.keep(suite.command, {}, now)  # It is the next task's baseline.
    return now


def added_titles(comparisons: list[BeforeAndAfter]) -> list[str]:
    """The tests that run now and did not before. A check that runs more tests but names none gives ""."""
    added: list[str] = []
    for each in comparisons:
        is_count_known = executed(each.before.counts) > 0 or each.before.outcome == "no-tests"
        if is_count_known and executed(each.now.counts) > executed(each.before.counts):
            new_names = Counter(each.now.names) - Counter(each.before.names)
            added += [ran.title for ran in new_names] or [""]
    return list(dict.fromkeys(added))


def no_longer_run(comparisons: list[BeforeAndAfter], patch: Patch, paths: list[str]) -> list[str]:
    """The tests that ran before, are still defined in one of `paths`, and now run under no name."""
    lost = _lost_tests(comparisons)
    if not lost:
        return []
    titles = lost.keys() - _deleted_titles(patch)
    return sorted(lost[title] for title in _still_defined(titles, patch, paths))


def _lost_tests(comparisons: list[BeforeAndAfter]) -> dict[str, str]:
    """The whole name of each test that ran only before, by its title."""
    running = {ran.title for each in comparisons for ran in each.now.names}
    lost = {}
    for comparison in filter(BeforeAndAfter.names_every_test, comparisons):
        for ran in comparison.before.names:
            if ran.title not in running:
                lost[ran.title] = ran.name
    return lost


def _still_defined(titles: set[str], patch: Patch, paths: list[str]) -> set[str]:
    if not titles:
        return set()
    defined = set()
    for path in filter(is_source, paths):
        text = text_on_disk(patch.root, path) or ""
        if any(title in text for title in titles):
            defined |= titles_in(path, text)
    return titles & defined


def _deleted_titles(patch: Patch) -> set[str]:
    """Reading the change judges these. A namesake elsewhere, which never ran, must not stand in for one."""
    before: set[str] = set()
    now: set[str] = set()
    for path in patch.entries:
        before |= patch.old_titles(path)
        now |= titles_in(path, patch.new_text(path))
    return before - now


def doubt_fewer_tests(comparisons: list[BeforeAndAfter], patch: Patch) -> Doubt | None:
    """Where tests have no names, only their number shows that some were lost."""
    before = now = 0
    for comparison in comparisons:
        if not comparison.names_every_test() and comparison.now.outcome != "timed-out":
            before += executed(comparison.before.counts)
            now += executed(comparison.now.counts)
    if now >= before:
        return None
    text = f"{counted(before, 'test')} ran before this change, and {now or 'none'} can be counted now. "
    text += "Make the others run again."
    suspects = _what_decides_which_tests_run(patch)
    return Doubt(
        kind="fewer-tests", path=suspects[0], text=text, about=f"-{before - now} {patch.about_files(suspects)}"
    )


def _what_decides_which_tests_run(patch: Patch) -> list[str]:
    """The changed tests, scripts and settings. If there are none, it can only be the source."""
    suspects = list(patch.test_paths)
    for path in patch.source_paths:
        is_setting = not is_source(path) and not is_prose(path)
        if is_setting or is_script(path) or path in patch.old_tests:
            suspects.append(path)
    return suspects or list(filter(is_source, patch.source_paths)) or patch.source_paths
