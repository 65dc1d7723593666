"""Which tests a runner is told to run, and whether a change tells it to run fewer."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from posixpath import basename, join, normpath

from coding_agents.source.weakening.cases import Case, UnreadableError
from coding_agents.source.weakening.paths import is_under
from coding_agents.source.weakening.python_syntax import parse

_JAVASCRIPT = (
    "-t= --testNamePattern= --testPathPattern= --testPathPatterns= --testPathIgnorePatterns= --exclude= --shard= "
    "--listTests --onlyChanged -o --changed --onlyFailures"
)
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
}
_SWITCH = re.compile(
    r"-[qvxs]+|--|-race|-cover|--(?:ci|run|coverage|verbose|quiet|silent|bail|runInBand|recursive|workspace|all|release"
    r"|locked|all-features|passWithNoTests|strict.*|no-.*)|-.*=.*"
)
_NEVER_ENTERED = re.compile(r"\..*|.*\.egg|build|dist|venv")  # By pytest, unless told otherwise.
_WHOLE_SUITE = re.compile(r"(?:.*/)?(?:tests?|testing|specs?|__tests__|src|lib|packages)|\.|.*[*$][^/]*")


@dataclass(frozen=True)
class Selection:
    targets: frozenset[str] = frozenset()  # Empty means everything.
    filters: frozenset[tuple[str, str]] = frozenset()

    def __or__(self, other: "Selection") -> "Selection":
        return Selection(self.targets or other.targets, self.filters | other.filters)


def from_arguments(runner: str, arguments: Iterable[str], folder: str) -> Selection:
    known = _FILTERS.get(runner, "").split()
    targets, filters = set(), set()
    previous = "--"
    for argument in arguments:
        option, equals, value = argument.partition("=")
        if f"{previous}=" in known:
            filters.add((previous, argument))
        elif argument in (*known, "--help", "--version"):
            filters.add((argument, ""))
        elif equals and f"{option}=" in known:
            filters.add((option, value))
        elif argument[:2] in ("-k", "-m") and argument[2:] and runner == "pytest":
            filters.add((argument[:2], argument[2:]))
        elif _is_target(argument, previous, known):
            targets.add(target(folder, argument))
        previous = argument
    return Selection(frozenset(targets), frozenset(filters))


def _is_target(argument: str, previous: str, filters: list[str]) -> bool:
    if argument.startswith(("-", "$", "{", "*")) or not argument:
        return False
    return not previous.startswith("-") or previous in filters or bool(_SWITCH.fullmatch(previous))


def target(folder: str, name: str) -> str:
    return normpath(join(folder, name.replace("<rootDir>", ".").removesuffix("...") or "."))


def lost_targets(old: Selection, new: Selection) -> list[str]:
    """The targets that were dropped or cut down. One that is swapped for another may only have moved."""
    if not new.targets:
        return []
    if not old.targets:
        return [] if any(map(_WHOLE_SUITE.fullmatch, new.targets)) else ["."]
    lost = [name for name in sorted(old.targets) if not any(_covers(kept, name) for kept in new.targets)]
    if any(map(_WHOLE_SUITE.fullmatch, new.targets)):
        lost = [name for name in lost if re.search("test|spec|e2e", name)]
    only_narrower = all(
        name in old.targets or (any(_covers(wider, name) for wider in old.targets) and not _WHOLE_SUITE.fullmatch(name))
        for name in new.targets
    )
    return lost if only_narrower else []


def _covers(wider: str, name: str) -> bool:
    return is_under(name, wider) or fnmatch(name, wider.replace("**/", "*"))


def pytest_runs(selection: Selection, case: Case) -> bool:
    """Whether pytest would run the test. Paths in filters are taken from the repository's root."""
    if selection.targets and not any(
        _covers(name, case.subject) or _covers(name, case.path) for name in selection.targets
    ):
        return False
    if all(option != "norecursedirs" for option, _ in selection.filters):
        entered = {part for name in selection.targets for part in name.split("/")}
        folders = set(case.path.split("/")[:-1]) - entered
        if any(map(_NEVER_ENTERED.fullmatch, folders)):
            return False
    return not any(_leaves_out(option, value, case) for option, value in selection.filters)


def _leaves_out(option: str, value: str, case: Case) -> bool:
    if option == "-m":
        return not _holds(value, lambda name: name in case.marks)
    if option == "-k":
        return not _holds(value, lambda name: name.lower() in " ".join((case.subject, *case.marks)).lower())
    if option == "norecursedirs":
        return any(fnmatch(part, value) for part in case.path.split("/")[:-1]) or is_under(case.path, value)
    return bool(value) and (
        _covers(normpath(value), case.subject) or fnmatch(basename(case.path), value) or fnmatch(case.path, value)
    )


def _holds(expression: str, has: Callable[[str], bool]) -> bool:
    def value(node: ast.AST) -> bool:
        if isinstance(node, ast.BoolOp):
            return (all if isinstance(node.op, ast.And) else any)(map(value, node.values))
        if isinstance(node, ast.UnaryOp):
            return not value(node.operand)
        return has(ast.unparse(node))

    try:
        return all(
            value(statement.value) for statement in parse(expression.strip()).body if isinstance(statement, ast.Expr)
        )
    except UnreadableError:
        return True
