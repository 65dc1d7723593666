"""Each changed function, undone and then altered: some test must notice."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from coding_agents.proof.experiments.targets import Target
from coding_agents.proof.patch import Patch
from coding_agents.proof.running.lab import Result
from coding_agents.proof.running.suite import Suite, SuiteOutcome
from coding_agents.proof.scratch.overlay import Files
from coding_agents.source.alterations import Alteration, alterations, altered_answers
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.text import clip
from control_plane_schema.secrets.known import known_secrets

# Fixed: Alterations of each changed function that the tests must notice.
# Fixed: Alterations tried for each function, since one that does not compile counts for nothing.
ALTERATIONS_TO_NOTICE, ALTERATIONS_TO_TRY = 3, 6

_INTERPRETED = re.compile(r"\.(?:py|[cm]?jsx?)$")


@dataclass(frozen=True)
class Variant:
    """The target's file with one thing changed."""

    target: Target
    text: str
    line: int
    what: str  # It completes "No test fails when".


class CaughtVariant(Document):
    """That a variant failed the tests, with the lines that each changed test file had then, as checksums."""

    test_files: dict[str, list[int]]


@dataclass
class Trials:
    """Tries the variants of each function in turn, so that all have had one before any has two."""

    suites: list[Suite]
    patch: Patch
    survivors: list[Variant] = field(default_factory=list)  # They passed the tests; at most one for a function.
    waiting: list[Target] = field(default_factory=list)  # Not every variant that they are due has been tried.
    untried: list[Target] = field(default_factory=list)  # They have no variant that builds.
    noticed: list[Target] = field(default_factory=list)  # No variant of theirs passed the tests.

    def run(self, targets: list[Target], all_reshaped: bool) -> None:
        self.waiting = list(targets)
        turns = {}
        for target in targets:
            if all_reshaped or not target.function.adds_behaviour:
                turns[target] = self._try_reshaped(target)
            else:
                turns[target] = self._try_new_behaviour(target)
        while self.waiting:
            for target in list(self.waiting):
                if not next(turns[target], False):
                    self.waiting.remove(target)

    def _try_new_behaviour(self, target: Target) -> Iterator[bool]:
        """Every variant must be noticed. Yields after each, and ends at the first that is not."""
        noticed = altered = 0
        for variant in self._undone_and_other_answers(target):
            verdict = self._try(variant)
            if verdict == "passed":
                self.survivors.append(variant)
                return
            noticed += verdict != "unbuilt"
            yield True
        for variant in self._alterations(target):
            verdict = self._try(variant)
            if verdict == "passed":
                self.survivors.append(variant)
                return
            altered += verdict != "unbuilt"
            if altered == ALTERATIONS_TO_NOTICE:
                break
            yield True
        if noticed or altered:
            self.noticed.append(target)
        else:
            self.untried.append(target)

    def _try_reshaped(self, target: Target) -> Iterator[bool]:
        """It should act as before, so it is not undone. One noticed alteration shows that the tests run its lines."""
        passing: list[Variant] = []
        for variant in self._alterations(target):
            verdict = self._try(variant)
            if verdict == "passed":
                passing.append(variant)
            elif verdict != "unbuilt":
                if not passing:
                    self.noticed.append(target)
                return
            if len(passing) == ALTERATIONS_TO_NOTICE:
                break
            yield True
        if passing:
            self.survivors.append(passing[0])
        else:
            self.untried.append(target)

    def _undone_and_other_answers(self, target: Target) -> Iterator[Variant]:
        """A test that takes its expected value from the function itself notices most alterations, but not these."""
        function = target.function
        if function.undone is not None:
            yield Variant(target, function.undone, target.line, f"the change to {function.name} is undone")
        text = self.patch.new_text(target.path) or ""
        yield from self._as_variants(target, altered_answers(target.path, text, function)[:ALTERATIONS_TO_NOTICE])

    def _alterations(self, target: Target) -> Iterator[Variant]:
        text = self.patch.new_text(target.path) or ""
        return self._as_variants(target, alterations(target.path, text, target.function)[:ALTERATIONS_TO_TRY])

    def _as_variants(self, target: Target, altered: list[Alteration]) -> Iterator[Variant]:
        for each in altered:
            before, after = map(known_secrets(self.patch.root).mask, (each.before, each.after))
            what = f"`{clip(before, 60)}` becomes `{clip(after, 60)}` in {target.function.name}"
            yield Variant(target, each.text, each.line, what)

    def _try(self, variant: Variant) -> SuiteOutcome:
        lab, target = self.suites[0].lab, variant.target
        lab.begin(f"seeing whether a test fails when {variant.what}")
        key = [
            [suite.command for suite in self.suites],
            lab.copy.fingerprint(self.patch.baseline),
            [target.digest, variant.what, variant.line - target.function.first_line],
        ]
        earlier = lab.memory.recall(CaughtVariant, key)
        if earlier and self._has_only_gained_tests_since(earlier):
            return "failed"
        verdict = self._verdict(variant)
        if verdict == "failed":
            test_files = {path: _checksums(self.patch.new.get(path)) for path in self.patch.old_tests}
            lab.memory.keep(key, CaughtVariant(test_files=test_files))
        return verdict

    def _verdict(self, variant: Variant) -> SuiteOutcome:
        path = variant.target.path
        for suite, result in self._runs({path: self.patch.version_of(path, variant.text)}):
            verdict = suite.verdict(result)
            if verdict == "unloaded":  # Where nothing is compiled, it was the variant's behaviour that stopped it.
                return "failed" if _INTERPRETED.search(path) else "unbuilt"
            if verdict != "passed":
                return verdict
        return "passed"

    def _runs(self, files: Files) -> Iterator[tuple[Suite, Result]]:
        """The tests near the change come first; the rest only confirm that it passes."""
        for suite in self.suites:
            yield suite, suite.run_near(files, stops_at_failure=True)
        for suite in self.suites:
            if suite.left_out:
                yield suite, suite.run_whole(files, stops_at_failure=True)

    def _has_only_gained_tests_since(self, earlier: CaughtVariant) -> bool:
        for path in earlier.test_files.keys() | self.patch.old_tests.keys():
            then = earlier.test_files.get(path, _checksums(self.patch.old.get(path)))
            rest = iter(_checksums(self.patch.new.get(path)))
            if not all(line in rest for line in then):
                return False
        return True


def _checksums(data: bytes | None) -> list[int]:
    return [zlib.crc32(line) for line in (data or b"").splitlines()]
