"""Which tests a runner is told to run, and whether a change tells it to run fewer."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import pairwise
from posixpath import join, normpath
from typing import NamedTuple

from coding_agents.source.paths import is_under

_JAVASCRIPT = (
    "-t= --testNamePattern= --testPathPattern= --testPathPatterns= --testPathIgnorePatterns= --exclude= --shard= "
    "--listTests --onlyChanged -o --changed --onlyFailures"
)
_PHP = "--filter= --group= --exclude-group= --exclude-filter= --testsuite= --list-tests"
# The options that leave tests out; `=` marks one that takes a value.
_FILTERS = {
    "pytest": "-k= -m= --deselect= --ignore= --ignore-glob= --collect-only --co --lf --last-failed --setup-only "
    "--setup-plan --fixtures",
    "unittest": "-k= -p= --pattern=",
    "jest": _JAVASCRIPT,
    "vitest": _JAVASCRIPT,
    "mocha": "-g= --grep= -f= --fgrep= --ignore= --exclude= --dry-run",
    "node": "--test-name-pattern= --test-skip-pattern= --test-only --test-shard=",
    "go": "-run= -skip= -list= -short -c",
    "cargo": "--skip= --exclude= --test= -p= --package= --no-run --lib --doc --bins --list --ignored",
    "rspec": "-e= --example= -t= --tag= --exclude-pattern= --only-failures --dry-run",
    "phpunit": _PHP,
    "pest": _PHP,
    "dotnet": "--filter= --list-tests",
    "mvn": "-Dtest= -DskipTests -Dmaven.test.skip= -Dmaven.test.failure.ignore=",
    "gradlew": "--tests= --dry-run",
}
_SWITCH = re.compile(
    r"-[qvxs]+|--|-race|-cover|--(?:ci|run|coverage|verbose|quiet|silent|bail|runInBand|recursive|workspace|all|release"
    r"|locked|all-features|passWithNoTests|strict.*|no-.*)|-.*=.*"
)
_WHOLE_SUITE = re.compile(r"(?:.*/)?(?:tests?|testing|specs?|__tests__|src|lib|packages)|\.|.*[*$][^/]*")


class Filter(NamedTuple):
    option: str
    value: str


@dataclass(frozen=True)
class Selection:
    targets: frozenset[str] = frozenset()  # Empty means everything.
    filters: frozenset[Filter] = frozenset()

    def over(self, defaults: "Selection") -> "Selection":
        """This selection, given on top of a configured one."""
        return Selection(self.targets or defaults.targets, self.filters | defaults.filters)


def from_arguments(runner: str, arguments: Iterable[str], folder: str) -> Selection:
    known = _FILTERS.get(runner, "").split()
    targets, filters = set(), set()
    previous = "--"
    for argument in arguments:
        option, equals, value = argument.partition("=")
        if f"{previous}=" in known:
            filters.add(Filter(previous, argument))
        elif argument in (*known, "--help", "--version"):
            filters.add(Filter(argument, ""))
        elif equals and f"{option}=" in known:
            filters.add(Filter(option, value))
        elif runner == "pytest" and re.match(r"-[km].", argument):
            filters.add(Filter(argument[:2], argument[2:]))
        elif _is_target(argument, previous, known):
            targets.add(target(folder, argument))
        previous = argument
    return Selection(frozenset(targets), frozenset(filters))


def values_of(options: Collection[str], words: Sequence[str]) -> list[str]:
    """What these options are given, as `--option=value` or as `--option value`."""
    values = []
    for word, following in pairwise((*words, "")):
        option, equals, value = word.partition("=")
        if option in options:
            values.append(value if equals else following)
    return values


def _is_target(argument: str, previous: str, filters: list[str]) -> bool:
    if argument.startswith(("-", "$", "{", "*")) or not argument:
        return False
    return not previous.startswith("-") or previous in filters or bool(_SWITCH.fullmatch(previous))


def together(selections: list[Selection]) -> Selection:
    """What several runs select between them."""
    targets: set[str] = set()
    for selection in selections:
        targets |= selection.targets
    if not all(selection.targets for selection in selections):
        targets.clear()
    return Selection(frozenset(targets), frozenset.intersection(*(selection.filters for selection in selections)))


def target(folder: str, name: str) -> str:
    return normpath(join(folder, name.removesuffix("...") or "."))


def lost_targets(old: Selection, new: Selection) -> list[str]:
    """The targets that were dropped or cut down. One that is swapped for another may only have moved."""
    if not new.targets:
        return []
    names_whole_suite = any(_WHOLE_SUITE.fullmatch(name) for name in new.targets)
    if not old.targets:
        return [] if names_whole_suite else ["."]
    for name in new.targets - old.targets:
        if _WHOLE_SUITE.fullmatch(name) or not is_covered(name, old.targets):
            return []
    lost = [name for name in sorted(old.targets) if not is_covered(name, new.targets)]
    return [name for name in lost if re.search("test|spec|e2e", name)] if names_whole_suite else lost


def is_covered(name: str, targets: Iterable[str]) -> bool:
    return any(is_under(name, wider) or fnmatch(name, wider.replace("**/", "*")) for wider in targets)
