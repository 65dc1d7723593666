"""Each changed function, undone and then altered: some test must notice."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from coding_agents.proof.patch import Patch
from coding_agents.proof.suite import Suite, SuiteOutcome
from coding_agents.source.alterations import alterations
from coding_agents.source.functions import ChangedFunction, changed_functions
from coding_agents.task.proof import Doubt
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.text import clip
from control_plane_schema.secrets.known import known_secrets

# Fixed: Alterations of each changed function that the tests must notice.
# Fixed: Alterations tried for each function, since one that does not compile counts for nothing.
ALTERATIONS_TO_NOTICE, ALTERATIONS_TO_TRY = 2, 5

# Code that nobody expects the tests to run.
_BESIDE_THE_PRODUCT = re.compile(
    r"^\.|(?:^|/)_?(?:bench|benches|benchmarks?|perf|performance|examples?|docs?|fuzz)/"
    r"|(?:^|/)(?:(?:setup|noxfile)\.py|[^/]+\.(?:config|bench)\.\w+|bench(?:marks?)?(?:_\w+)?\.\w+)$"
)
_INTERPRETED = re.compile(r"\.(?:py|[cm]?jsx?)$")


@dataclass(frozen=True)
class Target:
    """A changed function, and the file that holds it."""

    path: str
    function: ChangedFunction

    @property
    def line(self) -> int:
        return min(self.function.changed_lines, default=self.function.first_line)


@dataclass(frozen=True)
class Variant:
    """The target's file with one thing changed."""

    text: str
    line: int
    what: str  # It completes "No test fails when".


class Noticed(Document):
    """That a variant failed the tests, with the lines that each changed test file had then, as checksums."""

    test_files: dict[str, list[int]]


def is_product(path: str) -> bool:
    return not _BESIDE_THE_PRODUCT.search(path)


def find_targets(patch: Patch) -> list[Target]:
    targets = []
    for path in filter(is_product, patch.source_paths):
        old_entry, _ = patch.entries[path]
        old, new = patch.old_text(path), patch.new_text(path)
        if new is not None and (old is not None or not old_entry):
            targets += [Target(path, each) for each in changed_functions(path, old, new) if not each.is_test]
    return targets


@dataclass
class Trials:
    """Tries the variants of each function in turn, so that all have had one before any has two."""

    suites: list[Suite]
    patch: Patch
    doubts: list[Doubt] = field(default_factory=list)
    waiting: list[Target] = field(default_factory=list)  # Not every variant that they are due has been tried.
    untried: list[Target] = field(default_factory=list)  # They have no variant that builds.
    noticed: list[Target] = field(default_factory=list)  # No variant of theirs passed the tests.

    def run(self, targets: list[Target], undoes: bool) -> None:
        self.waiting = list(targets)
        turns = [(target, self._turns(target, undoes)) for target in targets]
        while self.waiting:
            for target, turn in turns:
                if target in self.waiting and not next(turn, False):
                    self.waiting.remove(target)

    def _turns(self, target: Target, undoes: bool) -> Iterator[bool]:
        """Yields after each variant that was noticed, and ends at the first that was not."""
        function = target.function
        noticed = 0
        if undoes and function.undone is not None:
            what = f"the change to {function.name} is undone"
            verdict = self._try(target, Variant(function.undone, target.line, what))
            if verdict == "passed":
                return
            noticed += verdict != "unbuilt"
            yield True
        altered = 0
        for variant in self._alterations(target):
            verdict = self._try(target, variant)
            altered += verdict != "unbuilt"
            if verdict == "passed":
                return
            if altered == ALTERATIONS_TO_NOTICE:
                break
            yield True
        (self.noticed if noticed or altered else self.untried).append(target)

    def _alterations(self, target: Target) -> Iterator[Variant]:
        text = self.patch.new_text(target.path) or ""
        for each in alterations(target.path, text, target.function)[:ALTERATIONS_TO_TRY]:
            before, after = map(known_secrets(self.patch.root).mask, (each.before, each.after))
            what = f"`{clip(before, 60)}` becomes `{clip(after, 60)}` in {target.function.name}"
            yield Variant(each.text, each.line, what)

    def _try(self, target: Target, variant: Variant) -> SuiteOutcome:
        lab = self.suites[0].lab
        lab.begin(f"seeing whether a test fails when {variant.what}")
        key = [
            [suite.command for suite in self.suites],
            lab.copy.fingerprint(self.patch.baseline),
            [target.path, target.function.digest, variant.what, variant.line - target.function.first_line],
        ]
        earlier = lab.memory.recall(Noticed, key)
        if earlier and self._has_only_gained_tests_since(earlier):
            return "failed"
        verdict = self._verdict(target, variant)
        if verdict == "passed":
            text = f"No test fails when {variant.what}. Add a test that does."
            about = target.function.digest
            self.doubts.append(Doubt(kind="untested", path=target.path, line=variant.line, text=text, about=about))
        elif verdict == "failed":
            test_files = {path: _checksums(self.patch.new.get(path)) for path in self.patch.old_tests}
            lab.memory.keep(key, Noticed(test_files=test_files))
        return verdict

    def _verdict(self, target: Target, variant: Variant) -> SuiteOutcome:
        """The tests near the change come first; the rest only confirm that it passes."""
        files = {target.path: self.patch.version_of(target.path, variant.text)}
        runs = [(suite, suite.run_near) for suite in self.suites]
        runs += [(suite, suite.run_whole) for suite in self.suites if suite.left_out]
        for suite, run in runs:
            verdict = suite.verdict(run(files, stops_at_failure=True))
            if verdict == "unloaded":  # Where nothing is compiled, it was the variant's behaviour that stopped it.
                return "failed" if _INTERPRETED.search(target.path) else "unbuilt"
            if verdict != "passed":
                return verdict
        return "passed"

    def _has_only_gained_tests_since(self, earlier: Noticed) -> bool:
        for path in earlier.test_files.keys() | self.patch.old_tests.keys():
            then = earlier.test_files.get(path, _checksums(self.patch.old.get(path)))
            rest = iter(_checksums(self.patch.new.get(path)))
            if not all(line in rest for line in then):
                return False
        return True


def _checksums(data: bytes | None) -> list[int]:
    return [zlib.crc32(line) for line in (data or b"").splitlines()]
