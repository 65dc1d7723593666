"""The functions that a change touched, and whether it only reshaped them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from coding_agents.proof.patch import Patch
from coding_agents.source.functions import ChangedFunction, changed_functions, changed_pairs
from coding_agents.source.growth import Vocabulary, is_shorter, only_gains_names, vocabulary_of
from coding_agents.source.inline_tests import without_inline_tests
from coding_agents.source.outline import Function, functions_of
from coding_agents.source.paths import is_product
from coding_agents.source.syntax import Syntax, parsed
from control_plane_schema.documents.base import short_digest_of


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
        return short_digest_of([self.path, self.function.digest])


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


def functions_moved_or_shrank(patch: Patch) -> bool:
    """All together, since code may move between them. One that is gone counts only if its code can have moved."""
    formers, present, gone = [], [], []
    for before, after in _both_versions(patch):
        for former, function in changed_pairs(before, after):
            present.append(_code_of(after, function))
            if former:
                formers.append(_code_of(before, former))
        remaining = {function.name for function in functions_of(after)}
        gone += [_code_of(before, function) for function in functions_of(before) if function.name not in remaining]
    moved = [code for code in present if code in gone]
    present = [code for code in present if code not in moved]
    gone = [code for code in gone if code not in moved]
    moved_or_called = {code.title for code in present} | _together(formers).names.keys()
    formers += [code for code in gone if code.title in moved_or_called]
    return not present or is_shorter(_together(formers), _together(present))


class _Code(NamedTuple):
    title: str
    vocabulary: Vocabulary


def _code_of(syntax: Syntax, function: Function) -> _Code:
    return _Code(function.title, vocabulary_of(syntax, function.node))


def _together(functions: list[_Code]) -> Vocabulary:
    return sum((code.vocabulary for code in functions), start=Vocabulary())


def is_only_renamed_or_extracted(patch: Patch) -> bool:
    old, new = Vocabulary(), Vocabulary()
    for before, after in _both_versions(patch):
        old += vocabulary_of(before, before.root)
        new += vocabulary_of(after, after.root)
    return only_gains_names(old, new)


def _both_versions(patch: Patch) -> Iterator[tuple[Syntax, Syntax]]:
    """Of each changed file of the product, less its inline tests."""
    for path in filter(is_product, patch.source_paths):
        if patch.is_readable(path):
            before = parsed(path, without_inline_tests(path, patch.old_text(path) or ""))
            after = parsed(path, without_inline_tests(path, patch.new_text(path) or ""))
            if before and after:
                yield before, after
