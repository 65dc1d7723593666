"""Functions that do nothing yet, or that nothing uses."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname

from coding_agents.proof.reading.edits import MOST_FILES_SEARCHED, EditedFile, Edits, doubt, is_product, mentions
from coding_agents.source import paths
from coding_agents.source.outline import Function, functions_of
from coding_agents.source.syntax import Syntax, decoded, first_line, names_in, parsed
from coding_agents.task.proof import Doubt

_LEFT_FOR_LATER = re.compile(r"\b(?:TODO|FIXME|XXX)\b")
_ENTRY_POINT = re.compile(r"(?:__init__|__main__|index|mod|lib|main|api|route|page)\.\w+")
_MAY_NAME_FUNCTIONS = (".md", ".rst", ".txt", ".mdx", ".toml", ".cfg", ".json", ".yml", ".yaml", ".html")
_MOST_NEIGHBOURS = 40


def stubs(edits: Edits) -> Iterator[Doubt]:
    for file in edits.product_files:
        for former, function in file.changed_functions:
            if not _is_constant(file.after, function) or (former and _is_constant(file.before, former)):
                continue
            if _LEFT_FOR_LATER.search(_with_last_comment(file.after, function)):
                seen = "has only a TODO and a fixed result"
            elif _ignores_parameters(file.after, function):
                seen = "ignores its arguments"
            else:
                continue
            text = f"`{function.name}` {seen}; write its code."
            yield doubt("unfinished", file.path, first_line(function.node), text, file.after.spelled(function.node))


def _is_constant(syntax: Syntax, function: Function) -> bool:
    """Whether the body is empty, or only returns a fixed value."""
    tokens = syntax.tokens(function.body)
    return not names_in(tokens) - {"Ok", "None", "Some"} and not any("{" in token.text[1:] for token in tokens)


def _with_last_comment(syntax: Syntax, function: Function) -> str:
    end_of_line = syntax.source.find(b"\n", function.node.end_byte)
    return decoded(syntax.source[function.node.start_byte : end_of_line if end_of_line > 0 else None])


def _ignores_parameters(syntax: Syntax, function: Function) -> bool:
    plain = syntax.match(function.node, "plain-function")
    if plain is None or function.title.startswith(("noop", "no_op", "default", "_")):
        return False
    parameters = [syntax.text(node) for node in plain.parts["parameters"].named_children]
    return any(not parameter.startswith(("_", "*", ".")) for parameter in parameters)


def unused_functions(edits: Edits) -> Iterator[Doubt]:
    """New functions that only tests call, in code where functions are otherwise called."""
    for file in edits.product_files:
        for function in _new_tested_functions(file, edits):
            users = [path for path in edits.every_path if _may_use_functions(path)]
            if len(users) > MOST_FILES_SEARCHED:
                return
            if not _is_used(file.path, file.after, function, users, edits) and not _is_library(file.path, users, edits):
                text = f"Only tests call the new `{function.name}`; use it, export it or remove it."
                yield doubt("unfinished", file.path, first_line(function.node), text, function.name)


def _new_tested_functions(file: EditedFile, edits: Edits) -> Iterator[Function]:
    if _ENTRY_POINT.fullmatch(basename(file.path)):
        return
    for former, function in file.changed_functions:
        if former or not file.after.is_any(function.node, "plain-function"):
            continue
        was_elsewhere = any(mentions(edits.before(path), function.title) for path in edits.texts if is_product(path))
        is_tested = any(mentions(edits.now(path), function.title) for path in edits.texts if paths.is_test(path))
        if is_tested and not was_elsewhere:
            yield function


def _may_use_functions(path: str) -> bool:
    """Source, and the manuals and manifests that make a function public."""
    return not paths.belongs_to_tests(path) and (paths.is_source(path) or path.endswith(_MAY_NAME_FUNCTIONS))


def _is_used(path: str, syntax: Syntax, function: Function, users: list[str], edits: Edits) -> bool:
    own_mentions = 0
    exports = [node.byte_range for node in syntax.nodes("export")]
    for token in syntax.tokens(syntax.root):
        is_exported = any(start <= token.start < end for start, end in exports)
        if mentions(token.text, function.title) and not is_exported:
            own_mentions += 1
    if own_mentions > 1:
        return True
    return any(mentions(edits.now(user), function.title) for user in users if user != path)


def _is_library(path: str, users: list[str], edits: Edits) -> bool:
    """Whether the older functions in the file's folder are mostly for others to call, or there are none."""
    sources = [user for user in users if paths.is_source(user)]
    used: list[bool] = []
    for neighbour in sorted(sources, key=path.__ne__):
        syntax = parsed(neighbour, edits.before(neighbour) or "") if dirname(neighbour) == dirname(path) else None
        if syntax is None or len(used) > _MOST_NEIGHBOURS:
            continue
        for function in functions_of(syntax)[:_MOST_NEIGHBOURS]:
            if syntax.is_any(function.node, "plain-function"):
                used.append(_is_used(neighbour, syntax, function, sources, edits))
    return used.count(True) <= used.count(False)
