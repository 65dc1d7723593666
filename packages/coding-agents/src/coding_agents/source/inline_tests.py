"""Tests that stand in the file of the code that they test, as Rust's do."""

from tree_sitter import Node

from coding_agents.source.outline import qualified_name
from coding_agents.source.syntax import Syntax, contains, decoded, parsed


def inline_test_items(syntax: Syntax) -> list[Node]:
    """The outermost items that are built only for tests."""
    items: list[Node] = []
    for marker in syntax.nodes("test-code"):
        item = syntax.subject_of(marker)
        if item is None or syntax.enclosing(item, "function"):
            continue
        if not (items and contains(items[-1], item)):
            items.append(item)
    return items


def without_inline_tests(path: str, text: str) -> str:
    syntax = parsed(path, text)
    if syntax is None:
        return text
    source = syntax.source
    for item in reversed(inline_test_items(syntax)):
        source = source[: _start_of_attributes(syntax, item)] + source[item.end_byte :]
    return decoded(source)


def with_tests_of(path: str, code: str, tests: str) -> str:
    """One version of a file, with its inline tests replaced by those of another version."""
    host, donor = parsed(path, without_inline_tests(path, code)), parsed(path, tests)
    if host is None or donor is None:
        return code
    # Each item goes to the end of the module or `impl` that it came from, if this version has that.
    ends = {qualified_name(host, group): group.end_byte - 1 for group in host.nodes("group")}
    ends[""] = len(host.source)
    additions: dict[int, bytes] = {}
    for item in inline_test_items(donor):
        group = donor.enclosing(item, "group")
        end = ends.get(qualified_name(donor, group) if group else "")
        if end is not None:
            text = donor.source[_start_of_attributes(donor, item) : item.end_byte]
            additions[end] = additions.get(end, b"\n") + text + b"\n"
    source = host.source
    for end in sorted(additions, reverse=True):
        source = source[:end] + additions[end] + source[end:]
    return decoded(source)


def _start_of_attributes(syntax: Syntax, item: Node) -> int:
    start = item.start_byte
    previous = item.prev_named_sibling
    while previous and syntax.is_any(previous, "attribute", "comment"):
        if syntax.is_any(previous, "attribute"):
            start = previous.start_byte
        previous = previous.prev_named_sibling
    return start
