"""The functions that a change touched, and whether it only reshaped them."""

from dataclasses import dataclass

from coding_agents.proof.patch import Patch
from coding_agents.source.functions import ChangedFunction, changed_functions
from coding_agents.source.growth import Vocabulary, adds_behaviour
from coding_agents.source.inline_tests import without_inline_tests
from coding_agents.source.paths import is_product
from coding_agents.source.syntax import parsed
from control_plane_schema.documents.base import digest_of


@dataclass(frozen=True)
class Target:
    """A changed function, and the file that holds it."""

    path: str
    function: ChangedFunction

    @property
    def line(self) -> int:
        return min(self.function.changed_lines, default=self.function.first_line)

    @property
    def digest(self) -> str:
        return digest_of([self.path, self.function.digest])[:16]


def find_targets(patch: Patch) -> list[Target]:
    targets = []
    for path in filter(is_product, patch.source_paths):
        new = patch.new_text(path)
        if new is None or not patch.is_readable(path):
            continue
        for function in changed_functions(path, patch.old_text(path), new):
            if not function.is_test:
                targets.append(Target(path, function))
    return targets


def names_of(targets: list[Target]) -> list[str]:
    return [target.function.name for target in targets]


def about_functions(targets: list[Target]) -> str:
    """The `about` of a doubt on these functions."""
    return " ".join(target.digest for target in targets)


def is_refactoring(patch: Patch) -> bool:
    """Whether the product's code was only reshaped. All files count together, since code may move between them."""
    old, new = Vocabulary(), Vocabulary()
    for path in filter(is_product, patch.source_paths):
        if not patch.is_readable(path):
            continue
        for vocabulary, text in (old, patch.old_text(path)), (new, patch.new_text(path)):
            syntax = parsed(path, without_inline_tests(path, text or ""))
            if syntax:
                vocabulary.add(syntax, syntax.root)
    return not adds_behaviour(old, new)
