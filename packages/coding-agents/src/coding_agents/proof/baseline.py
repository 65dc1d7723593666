"""Compares the checks with their runs on the files as they were before the change."""

from collections import Counter
from dataclasses import dataclass

from coding_agents.measure.contents import text_on_disk
from coding_agents.measure.output.outcome import executed
from coding_agents.proof.lab import Result
from coding_agents.proof.patch import Patch, titles_in
from coding_agents.proof.suite import Suite
from coding_agents.source.paths import is_source
from coding_agents.task.proof import BaselineRun, Doubt
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.text import counted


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
    """Needs no run if the new tests near the change account for the count in the work tree."""
    if not suite.left_out:
        return suite.control
    added = list((Counter(suite.control.names) - Counter(before.names)).elements())
    if executed(before.counts) + len(added) != executed(suite.real.counts) or suite.real.outcome != "passed":
        return suite.run_whole({})
    now = Result(outcome="passed", counts=suite.real.counts, names=before.names + added, seconds=suite.real.seconds)
    suite.lab.keep(suite.command, {}, now)  # It is the next task's baseline.
    return now


def added_titles(comparisons: list[BeforeAndAfter]) -> list[str]:
    """The tests that run now and did not before. Where tests have no names, any more of them count as one: ""."""
    added: list[str] = []
    for each in comparisons:
        if executed(each.now.counts) > executed(each.before.counts) > 0:
            new_names = Counter(each.now.names) - Counter(each.before.names)
            added += [ran.title for ran in new_names] or [""]
    return list(dict.fromkeys(added))


def place_of_new_test(patch: Patch, titles: list[str]) -> tuple[str, int] | None:
    """The file and line of the first of these tests, or else the first changed test file."""
    for path in patch.old_tests:
        for number, line in enumerate((patch.new_text(path) or "").splitlines(), 1):
            if titles[0] and titles[0] in line:
                return path, number
    return (patch.test_paths[0], 1) if patch.test_paths else None


def no_longer_run(comparisons: list[BeforeAndAfter], patch: Patch, paths: list[str]) -> list[str]:
    """The tests that ran before, are still defined in one of `paths`, and now run under no name."""
    running = {ran.title for each in comparisons for ran in each.now.names}
    lost: dict[str, str] = {}
    for each in comparisons:
        if each.names_every_test():
            lost |= {ran.title: ran.name for ran in each.before.names if ran.title not in running}
    titles = lost.keys() - _deleted_titles(patch) if lost else set()
    defined = set()
    for path in filter(is_source, paths if titles else []):
        text = text_on_disk(patch.root, path) or ""
        if any(title in text for title in titles):
            defined |= titles_in(path, text)
    return sorted(lost[title] for title in titles & defined)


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
    nameless = [each for each in comparisons if not each.names_every_test() and each.now.outcome != "timed-out"]
    before = sum(executed(each.before.counts) for each in nameless)
    now = sum(executed(each.now.counts) for each in nameless)
    if now >= before:
        return None
    text = f"{counted(before, 'test')} ran before this change, and {now or 'none'} can be counted now. "
    text += "Make the others run again."
    path = [*patch.test_paths, *patch.source_paths][0]
    return Doubt(kind="fewer-tests", path=path, text=text, about=digest_of(before - now))
