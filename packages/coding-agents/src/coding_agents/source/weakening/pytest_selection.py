"""Whether pytest would run a test, given its options."""

import ast
import re
from collections.abc import Callable
from fnmatch import fnmatch
from posixpath import basename, normpath

from coding_agents.source.cases.case import Case
from coding_agents.source.cases.python_syntax import parse
from coding_agents.source.paths import is_under
from coding_agents.source.scripts.selection import Filter, Selection, is_covered
from coding_agents.source.texts import UnreadableError

_NEVER_ENTERED = re.compile(r"\..*|.*\.egg|build|dist|venv")  # Unless pytest is told otherwise.


def pytest_runs(selection: Selection, case: Case) -> bool:
    """Paths in filters are taken from the repository's root."""
    is_targeted = is_covered(case.subject, selection.targets) or is_covered(case.path, selection.targets)
    if selection.targets and not is_targeted:
        return False
    if all(each.option != "norecursedirs" for each in selection.filters):
        named_folders = "/".join(selection.targets).split("/")
        for folder in _folders(case):
            if folder not in named_folders and _NEVER_ENTERED.fullmatch(folder):
                return False
    return not any(_leaves_out(each, case) for each in selection.filters)


def _folders(case: Case) -> list[str]:
    return case.path.split("/")[:-1]


def _leaves_out(given: Filter, case: Case) -> bool:
    def has_keyword(word: str) -> bool:
        return word.lower() in " ".join((case.subject, *case.marks)).lower()

    option, value = given
    if option == "-m":
        return not _holds(value, case.marks.__contains__)
    if option == "-k":
        return not _holds(value, has_keyword)
    if option == "norecursedirs":
        return any(fnmatch(folder, value) for folder in _folders(case)) or is_under(case.path, value)
    if not value:
        return False
    return (
        is_covered(case.subject, [normpath(value)]) or fnmatch(basename(case.path), value) or fnmatch(case.path, value)
    )


def _holds(expression: str, has: Callable[[str], bool]) -> bool:
    """The value of an expression such as `a and not b`."""

    def value(node: ast.AST) -> bool:
        match node:
            case ast.Expr(value=inner):
                return value(inner)
            case ast.BoolOp(op=ast.And(), values=parts):
                return all(map(value, parts))
            case ast.BoolOp(values=parts):
                return any(map(value, parts))
            case ast.UnaryOp(operand=operand):
                return not value(operand)
        return has(ast.unparse(node))

    try:
        return all(map(value, parse(expression.strip()).body))
    except UnreadableError:
        return True
