"""The programs that a check really runs, through the scripts behind it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from coding_agents.source.scripts.programs import is_inert, is_linter, runner_call
from coding_agents.source.scripts.recipes import Recipe, recipes_behind
from coding_agents.source.scripts.selection import Selection, from_arguments, target
from coding_agents.source.scripts.simple_commands import Place, simple_commands
from coding_agents.source.texts import Read
from control_plane_schema.run.shell import MAX_NESTING, Words, program, unwrap

_ADDOPTS = "PYTEST_ADDOPTS="


@dataclass(frozen=True)
class Invocation:
    words: Words
    folder: str
    trail: tuple[str, ...]  # The scripts through which the check reaches it.
    place: Place

    @property
    def is_masked(self) -> bool:
        return self.place.is_masked

    @property
    def runner(self) -> str:
        call = runner_call(self.words)
        return call.runner if call else ""

    @property
    def tool(self) -> str:
        return self.runner or program(self.words)

    @property
    def verifies(self) -> bool:
        return bool(self.runner) or is_linter(self.words)

    @property
    def selection(self) -> Selection:
        call = runner_call(self.words)
        return from_arguments(call.runner, call.arguments, self.folder) if call else Selection()


def invocations_of(check: str, read: Read, packages: Sequence[str] = ()) -> list[Invocation]:
    """`packages` are the folders that a command for every package of a workspace is taken to reach."""
    return list(_Expansion(read, packages).of(Recipe("", ".", check, stops_at_failure=True), ()))


class _Expansion:
    def __init__(self, read: Read, packages: Sequence[str]) -> None:
        self._read, self._packages = read, packages
        self._seen: set[Recipe] = set()

    def of(self, recipe: Recipe, trail: tuple[str, ...]) -> Iterator[Invocation]:
        folder, exported = recipe.folder, None
        for command in simple_commands(recipe.script, stops_at_failure=recipe.stops_at_failure):
            words = unwrap(command.words)
            options = _added_options(command.words)
            if options is not None and words[:1] in ((), ("export",)):
                exported = options
            if program(words) == "pytest":
                words += options or exported or ()
            if words[:1] == ("cd",) and words[1:] and "$" not in words[1]:
                folder = target(folder, words[1])
            yield from self._resolved(Invocation(words, folder, trail, command.place))

    def _resolved(self, call: Invocation) -> Iterator[Invocation]:
        """The invocations of the scripts that this one runs, or else itself."""
        if not call.words:
            return
        recipes = []
        if len(call.trail) < MAX_NESTING:
            recipes = recipes_behind(call.words, call.folder, self._read, self._packages)
        if not recipes and not is_inert(call.words):
            yield call
        for recipe in recipes:
            if recipe in self._seen:
                continue
            self._seen.add(recipe)
            for inner in self.of(recipe, (*call.trail, recipe.subject)):
                yield replace(inner, place=inner.place.within(call.place))


def _added_options(words: Words) -> Words | None:
    """The options that these words put in PYTEST_ADDOPTS."""
    for word in words:
        if word.startswith(_ADDOPTS):
            return tuple(part for command in simple_commands(word.removeprefix(_ADDOPTS)) for part in command.words)
    return None
