"""A change, in the forms that the rules read it in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from coding_agents.source import paths
from coding_agents.source.functions import changed_pairs
from coding_agents.source.inline_tests import inline_test_items
from coding_agents.source.outline import Function
from coding_agents.source.syntax import Syntax, ancestors, contains, encoded, first_line, last_line, parsed
from coding_agents.source.texts import ChangedTexts, Read, both_sides
from coding_agents.task.proof import Doubt, DoubtKind
from control_plane_schema.documents.base import digest

# Cut: Source files and manuals in a project that is searched for unused functions and undeclared imports.
MOST_FILES_SEARCHED = 3000  # A rule that would have to read more files of the project stays silent.

_LONGEST_QUOTE = 50
_GENERATED = re.compile(r"@generated|DO NOT EDIT|(?i:auto-?generated)")


@dataclass(frozen=True)
class EditedFile:
    """A changed file in a language that can be read. A side that does not exist is empty."""

    path: str
    before: Syntax
    after: Syntax
    is_product: bool  # As against a test, an example, a benchmark or a tool.

    @cached_property
    def changed_functions(self) -> list[tuple[Function | None, Function]]:
        """Each new or changed function of the product, after its former self."""
        pairs = changed_pairs(self.before, self.after)
        return [(former, function) for former, function in pairs if self.is_product_code(function.node)]

    @cached_property
    def new_literals(self) -> list[Node]:
        """The strings and numbers that the product's code in this file did not have before."""
        known = {unquoted(self.before.text(node)) for node in self.before.nodes("literal")}
        new = []
        for node in self.after.nodes("literal"):
            if unquoted(self.after.text(node)) in known or not self.is_product_code(node):
                continue
            if not self.after.is_inside(node, "comment", "quiet"):
                new.append(node)
        return new

    @cached_property
    def _inline_tests(self) -> list[Node]:
        return inline_test_items(self.after)

    def is_product_code(self, node: Node) -> bool:
        return self.is_product and not any(contains(item, node) for item in self._inline_tests)

    def doubt_at(self, node: Node, kind: DoubtKind, text: str) -> Doubt:
        """A doubt about this node, whose answer holds while the code around it stays the same."""
        code = "".join(self.after.text(node).split())
        if not self.after.is_any(node, "comment"):
            code = self.after.spelled(node)
        return doubt(kind, self.path, first_line(node), text, code + self.after.shape(_surroundings(self.after, node)))


def _surroundings(syntax: Syntax, node: Node) -> Node:
    """The function or top-level statement that a node is part of, or that a comment or attribute speaks of."""
    if syntax.is_any(node, "function"):
        return node
    function = syntax.enclosing(node, "function")
    if function:
        return function
    if syntax.is_any(node, "comment", "attribute"):
        return _subject_of_remark(syntax, node)
    for each in (node, *ancestors(node)):
        if each.parent == syntax.root:
            return each
    return syntax.root


def _subject_of_remark(syntax: Syntax, remark: Node) -> Node:
    """The code before it on its line, or else the code after it. Above all code, it may speak of the whole file."""
    before = remark.prev_named_sibling
    if before and last_line(before) == first_line(remark):
        return before
    while before and syntax.is_any(before, "comment", "preamble"):
        before = before.prev_named_sibling
    after = remark.next_named_sibling
    while after and syntax.is_any(after, "comment", "attribute"):
        after = after.next_named_sibling
    if before and after:
        return after
    return remark.parent or syntax.root


class Edits:
    """The changed files, with the project around them. `before` and `now` give the text of any file."""

    def __init__(self, files: ChangedTexts, checks: Sequence[str], read: Read, every_path: Sequence[str]) -> None:
        self.texts, self.checks, self.every_path = files, checks, every_path
        self.before, self.now = both_sides(files, read)
        self.files: list[EditedFile] = []
        for path in sorted(files):
            text = self.now(path) or ""
            before, after = parsed(path, self.before(path) or ""), parsed(path, text)
            if before and after and not _GENERATED.search(text[:500]):
                self.files.append(EditedFile(path, before, after, paths.is_product(path)))
        self.product_files = [file for file in self.files if file.is_product]

    @cached_property
    def test_paths(self) -> list[str]:
        """The project's tests, with their helpers and data."""
        return list(filter(paths.belongs_to_tests, self.every_path))


def is_benchmark(path: str) -> bool:
    return bool(re.search(r"(?:^|/)bench\w*/", path))


def doubt(kind: DoubtKind, path: str, line: int, text: str, code: str) -> Doubt:
    """`code` is what the doubt is about: an answer holds while that stays the same."""
    return Doubt(kind=kind, path=path, line=line, text=text, about=digest(encoded(f"{path} {code}"))[:16])


def quoted(code: str) -> str:
    line = " ".join(code.split()).replace("`", "'")
    if len(line) > _LONGEST_QUOTE:
        line = line[: _LONGEST_QUOTE - 1] + "…"
    return f"`{line}`"


def unquoted(literal: str) -> str:
    return literal.strip("'\"`")


def mentions(text: str | None, name: str) -> bool:
    return text is not None and name in text and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))
