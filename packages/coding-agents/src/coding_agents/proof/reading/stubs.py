"""Functions that do nothing yet, or that nothing uses."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import filterfalse
from posixpath import basename, dirname

from tree_sitter import Node

from coding_agents.proof.reading.edits import MOST_FILES_SEARCHED, Edits, is_product, mentions, quoted
from coding_agents.source import paths
from coding_agents.source.outline import Function, functions_of
from coding_agents.source.syntax import Syntax, decoded, names_in, parsed
from coding_agents.source.texts import Read
from coding_agents.task.proof import Doubt

_LEFT_FOR_LATER = re.compile(r"\b(?:TODO|FIXME|XXX)\b")
_ADMISSION = re.compile(
    r"(?i)\W*(?:(?:todo|note)\W+)?(?:in a real (?:implementation|app|application|system)\b"
    r"|(?:placeholder|dummy|mock|fake|stub) implementation\b|hard-?coded for now\b)"
)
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
            yield file.doubt_at(function.node, "unfinished", text)


def admitted_placeholders(edits: Edits) -> Iterator[Doubt]:
    """New comments, in changed functions, that say the code is not the real thing."""
    for file in edits.product_files:
        known = set(map(file.before.text, file.before.nodes("comment")))
        for _, function in file.changed_functions:
            for comment in file.after.nodes("comment", function.node):
                words = file.after.text(comment)
                if words not in known and _ADMISSION.match(words):
                    text = f"{quoted(words)} says that `{function.name}` is not finished; write its real code."
                    yield file.doubt_at(comment, "unfinished", text)


def _is_constant(syntax: Syntax, function: Function) -> bool:
    """Whether the body is empty, or only returns a fixed value."""
    tokens = syntax.tokens(function.body)
    return not names_in(tokens) - {"Ok", "None", "Some"} and not any("{" in token.text[1:] for token in tokens)


def _with_last_comment(syntax: Syntax, function: Function) -> str:
    end_of_line = syntax.source.find(b"\n", function.node.end_byte)
    if end_of_line < 0:
        end_of_line = len(syntax.source)
    return decoded(syntax.source[function.node.start_byte : end_of_line])


def _ignores_parameters(syntax: Syntax, function: Function) -> bool:
    plain = syntax.match(function.node, "plain-function")
    if plain is None or function.title.startswith(("noop", "no_op", "default", "_")):
        return False
    parameters = map(syntax.text, plain.parts["parameters"].named_children)
    return any(not parameter.startswith(("_", "*", ".")) for parameter in parameters)


def unused_functions(edits: Edits) -> Iterator[Doubt]:
    """New functions that only tests call, in code where functions are otherwise called."""
    in_tests = _words_of(filter(paths.is_test, edits.texts), edits.now)
    moved = _words_of(filter(is_product, edits.texts), edits.before)
    usage = _Usage(edits)
    for file in edits.product_files:
        if _ENTRY_POINT.fullmatch(basename(file.path)):
            continue
        tested = []
        for former, function in file.changed_functions:
            if former is None and function.title in in_tests and function.title not in moved:
                tested.append(function)
        if not tested:
            continue
        unused = usage.unused(file.path, file.after, tested, usage.users)
        if not unused or usage.is_library(file.path):
            continue
        for function in unused:
            text = f"Only tests call the new `{function.name}`; use it, export it or remove it."
            yield file.doubt_at(function.node, "unfinished", text)


class _Usage:
    """Which names the project mentions outside its tests."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits

    @cached_property
    def users(self) -> list[str]:
        """Source, and the manuals and manifests that make a function public."""
        outside_tests = filterfalse(paths.belongs_to_tests, self._edits.every_path)
        return [path for path in outside_tests if paths.is_source(path) or path.endswith(_MAY_NAME_FUNCTIONS)]

    def unused(self, path: str, syntax: Syntax, functions: list[Function], users: list[str]) -> list[Function]:
        """Those of a file's plain functions that nothing mentions."""
        unused = _plain(syntax, functions)
        if not unused or len(users) > MOST_FILES_SEARCHED:
            return []
        own = _words_in(syntax, syntax.root)
        for export in syntax.nodes("export"):
            own -= _words_in(syntax, export)
        unused = [function for function in unused if own[function.title] <= 1]
        for user in users:
            if unused and user != path:
                text = self._edits.now(user)
                unused = [function for function in unused if not mentions(text, function.title)]
        return unused

    def is_library(self, path: str) -> bool:
        """Whether the older functions in the file's folder are mostly for others to call, or there are none."""
        sources = list(filter(paths.is_source, self.users))
        neighbours = [other for other in sources if dirname(other) == dirname(path) and other != path]
        seen = unused = 0
        for neighbour in (path, *neighbours):
            if seen >= _MOST_NEIGHBOURS:
                break
            syntax = parsed(neighbour, self._edits.before(neighbour) or "")
            if syntax:
                older = _plain(syntax, functions_of(syntax))[:_MOST_NEIGHBOURS]
                seen += len(older)
                unused += len(self.unused(neighbour, syntax, older, sources))
        return 2 * unused >= seen


def _plain(syntax: Syntax, functions: list[Function]) -> list[Function]:
    return [function for function in functions if syntax.is_any(function.node, "plain-function")]


def _words_in(syntax: Syntax, node: Node) -> Counter[str]:
    """Those of its code and its strings, but not of its comments."""
    return Counter(re.findall(r"\w+", syntax.spelled(node)))


def _words_of(files: Iterable[str], read: Read) -> set[str]:
    words = set()
    for path in files:
        words.update(re.findall(r"\w+", read(path) or ""))
    return words
