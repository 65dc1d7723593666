"""The classes in other files from which a Python file's tests inherit."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from posixpath import dirname, join

from coding_agents.source.cases.python_syntax import definitions, parse
from coding_agents.source.texts import Read, UnreadableError


def inherited_classes(paths: Iterable[str], read: Read) -> dict[str, frozenset[str]]:
    """For each file of the project, its classes from which these files inherit, also by way of further files."""
    classes: defaultdict[str, frozenset[str]] = defaultdict(frozenset)
    pending = list(paths)
    while pending:
        path = pending.pop()
        with suppress(UnreadableError, RecursionError):
            for origin, name in _imported_bases(path, read):
                if origin not in classes:
                    pending.append(origin)
                classes[origin] |= {name}
    return dict(classes)


def _imported_bases(path: str, read: Read) -> Iterator[tuple[str, str]]:
    text = read(path) or ""
    if "class " not in text:
        return
    module = parse(text)
    imports = _imports(module)
    for node in definitions(module.body):
        if not isinstance(node, ast.ClassDef):
            continue
        for base in node.bases:
            first, dot, rest = ast.unparse(base).partition("[")[0].partition(".")
            module_name, _, name = f"{imports.get(first, '')}{dot}{rest}".rpartition(".")
            origin = _file_of(module_name, path, read) if first in imports else None
            if origin:
                yield origin, name


def _imports(module: ast.Module) -> dict[str, str]:
    """The dotted name behind each imported name. A relative import is looked for like any other."""
    imports = {}
    for statement in module.body:
        if isinstance(statement, ast.ImportFrom):
            for alias in statement.names:
                imports[alias.asname or alias.name] = f"{statement.module or ''}.{alias.name}".lstrip(".")
        elif isinstance(statement, ast.Import):
            for alias in statement.names:
                top = alias.name.partition(".")[0]
                imports[alias.asname or top] = alias.name if alias.asname else top
    return imports


def _file_of(module_name: str, importer: str, read: Read) -> str | None:
    stem = module_name.replace(".", "/")
    folder = importer
    while folder:
        folder = dirname(folder)
        for candidate in (f"{stem}.py", join(stem, "__init__.py"), f"src/{stem}.py"):
            if read(join(folder, candidate)) is not None:
                return join(folder, candidate)
    return None
