"""New functions and classes that only tests use."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import filterfalse
from posixpath import basename, dirname

from tree_sitter import Node

from coding_agents.proof.reading.edits import MOST_FILES_SEARCHED, EditedFile, Edits, mentions
from coding_agents.source import paths
from coding_agents.source.outline import functions_of, title_of
from coding_agents.source.syntax import Syntax, parsed
from coding_agents.source.texts import Read
from coding_agents.task.proof import Doubt

_ENTRY_POINT = re.compile(r"(?:__init__|__main__|index|mod|lib|main|api|route|page)\.\w+")
_MANUALS = (".md", ".rst", ".txt", ".mdx")
_MANIFESTS = (".toml", ".cfg", ".json", ".yml", ".yaml", ".html")
_CHANGELOG = re.compile(r"(?i)change(?:s|log)|history|news|release")
_MOST_NEIGHBOURS = 40


def unused_code(edits: Edits) -> Iterator[Doubt]:
    """Only in code whose functions are otherwise called: a library's are for others to call."""
    in_tests = _words_of(filter(paths.is_test, edits.texts), edits.now)
    moved = _words_of(filter(paths.is_product, edits.texts), edits.before)
    usage = _Usage(edits)
    for file in edits.product_files:
        if _is_entry_point(file.path):
            continue
        defined = _holders_of_new_functions(file)
        tested = [name for name in defined if name in in_tests and name not in moved]
        unused = usage.unused(file.path, file.after, tested)
        if not unused or usage.is_library(file.path):
            continue
        for name in unused:
            text = f"Only tests call the new `{name}`; use it, export it or remove it."
            yield file.doubt_at(defined[name], "unfinished", text)


def _holders_of_new_functions(file: EditedFile) -> dict[str, Node]:
    """By name, each new function that stands alone, and the class of each new method."""
    syntax, defined = file.after, {}
    for former, function in file.changed_functions:
        if former is not None:
            continue
        group = syntax.enclosing(function.node, "plain-class")
        owner = syntax.match(group, "plain-class") if group else None
        if syntax.is_any(function.node, "plain-function"):
            defined[function.title] = function.node
        elif owner:
            defined[title_of(syntax, owner.parts["name"])] = owner.node
    return defined


class _Usage:
    """Which names the project uses outside its tests."""

    def __init__(self, edits: Edits) -> None:
        self._edits = edits

    @cached_property
    def _users(self) -> list[str]:
        """Source, and the manuals and manifests that make a function public."""
        outside_tests = filterfalse(paths.belongs_to_tests, self._edits.every_path)
        return [path for path in outside_tests if paths.is_source(path) or self._may_publish(path)]

    def _may_publish(self, path: str) -> bool:
        """Older prose that names a new function only asks for it, and a changelog only claims it."""
        if path.endswith(_MANUALS):
            return path in self._edits.texts and not _CHANGELOG.search(path)
        return path.endswith(_MANIFESTS)

    def unused(self, path: str, syntax: Syntax, names: list[str]) -> list[str]:
        """Those of the names that a file defines which nothing uses."""
        if not names or len(self._users) > MOST_FILES_SEARCHED:
            return []
        unused = _only_defined(syntax, names)
        for user in self._users:
            if user != path:
                unused = [name for name in unused if not self._uses(user, name)]
        return unused

    def is_library(self, path: str) -> bool:
        """Whether the older functions in the file's folder are mostly for others to call, or there are none."""
        sources = list(filter(paths.is_source, self._users))
        neighbours = [other for other in sources if dirname(other) == dirname(path) and other != path]
        seen = uncalled = 0
        for neighbour in (path, *neighbours):
            if seen >= _MOST_NEIGHBOURS:
                break
            syntax = parsed(neighbour, self._edits.before(neighbour) or "")
            if syntax:
                older = _plain_functions(syntax)[:_MOST_NEIGHBOURS]
                seen += len(older)
                uncalled += sum(self._is_only_in(neighbour, name, sources) for name in _only_defined(syntax, older))
        return 2 * uncalled >= seen

    def _is_only_in(self, path: str, name: str, sources: list[str]) -> bool:
        return not any(mentions(self._edits.now(other), name) for other in sources if other != path)

    def _uses(self, path: str, name: str) -> bool:
        """To import a name is no use of it, unless that renames it or hands it on."""
        text = self._edits.now(path) or ""
        if not mentions(text, name):
            return False
        if path.endswith(_MANUALS):  # As code, and not as a word of a sentence.
            return bool(re.search(rf"(?:[`.]|:: |# ){re.escape(name)}\b|\b{re.escape(name)}\(", text))
        syntax = parsed(path, text)
        if syntax is None:
            return True
        uses = _words_in(syntax, syntax.root)[name]
        if not uses or _is_entry_point(path):
            return uses > 0
        imports = [node for node in syntax.nodes("import") if mentions(syntax.text(node), name)]
        if len(imports) != 1 or re.search(r"\b(?:as|pub)\b|:.*=", syntax.text(imports[0])):
            return True
        return uses > _words_in(syntax, imports[0])[name]


def _is_entry_point(path: str) -> bool:
    return bool(_ENTRY_POINT.fullmatch(basename(path)))


def _plain_functions(syntax: Syntax) -> list[str]:
    return [function.title for function in functions_of(syntax) if syntax.is_any(function.node, "plain-function")]


def _only_defined(syntax: Syntax, names: list[str]) -> list[str]:
    """Those that their own file names once, its list of exports aside."""
    own = _words_in(syntax, syntax.root)
    for export in syntax.nodes("export"):
        own -= _words_in(syntax, export)
    return [name for name in names if own[name] <= 1]


def _words_in(syntax: Syntax, node: Node) -> Counter[str]:
    """Those of its code and its strings, but not of its comments."""
    return Counter(re.findall(r"\w+", syntax.spelled(node)))


def _words_of(files: Iterable[str], read: Read) -> set[str]:
    words = set()
    for path in files:
        words.update(re.findall(r"\w+", read(path) or ""))
    return words
