"""The functions of a file, and their names."""

from dataclasses import dataclass

from tree_sitter import Node

from coding_agents.source.syntax import Syntax, ancestors

_LONGEST_NAME = 200


@dataclass(frozen=True)
class Function:
    node: Node
    body: Node
    name: str  # With its classes or modules.
    title: str  # Without them.


def functions_of(syntax: Syntax) -> list[Function]:
    """The outermost named functions, and the callbacks that stand outside any, such as a route's handler."""
    functions = []
    for match in syntax.matches("function"):
        if not syntax.enclosing(match.node, "function"):
            name = qualified_name(syntax, match.node)
            functions.append(Function(match.node, match.parts["body"], name, title_of(syntax, match.parts["name"])))
    for match in syntax.matches("closure"):
        is_nested = syntax.enclosing(match.node, "function", "closure") is not None
        if "body" in match.parts and not is_nested and not syntax.nodes("function", match.node):
            name = _words_before(syntax, match.node)
            functions.append(Function(match.node, match.parts["body"], name, name))
    return functions


def qualified_name(syntax: Syntax, node: Node, separator: str = ".") -> str:
    """The name of a function or group, after those of the groups around it."""
    own = syntax.match(node, "function") or syntax.match(node, "group")
    names = [own.parts.get("name"), own.parts.get("receiver")] if own else []
    for ancestor in ancestors(node):
        group = syntax.match(ancestor, "group")
        if group:
            names.append(group.parts["name"])
    return separator.join(title_of(syntax, name) for name in reversed(names) if name)


def title_of(syntax: Syntax, name: Node) -> str:
    """A name as people write it: a string without its quotes, anything else without its layout."""
    text = syntax.text(name)
    if syntax.is_any(name, "literal") and text[0] in "'\"`":
        return text[1:-1][:_LONGEST_NAME]
    return "".join(token.text for token in syntax.tokens(name)).lstrip("*")[:_LONGEST_NAME]


def _words_before(syntax: Syntax, callback: Node) -> str:
    """Such as `app.get('/users'`."""
    call = syntax.enclosing(callback, "call") or callback.parent or callback
    words = syntax.text(call)[: callback.start_byte - call.start_byte]
    return " ".join(words.split()).rstrip(",(=")[:60] or "a callback"
