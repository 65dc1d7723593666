"""Where a shell script sends the output of its commands."""

import shlex
from collections.abc import Iterator

from tree_sitter import Node

from control_plane_schema.run.shell import parse

_OVERWRITES = (">", ">|", "&>")


def redirections_in(node: Node) -> Iterator[Node]:
    """Every redirection to or from a file."""
    return _nodes_of_type("file_redirect", node)


def destination_of(redirection: Node) -> str:
    destination = redirection.child_by_field_name("destination")
    if destination is None or destination.text is None:
        return ""
    return destination.text.decode(errors="replace").strip("'\"")


def files_written_anew(statement: Node) -> tuple[str, ...]:
    """By the statement's own redirections. A file that is appended to also holds what earlier runs printed."""
    files = []
    for redirection in statement.children_by_field_name("redirect"):
        if any(part.type in _OVERWRITES for part in redirection.children):
            files.append(destination_of(redirection))
    return tuple(files)


def with_output_kept(script: str, copy: str) -> str:
    """The script, changed so that its own commands send no output to /dev/null, and `copy` gets what they pipe."""
    tree = parse(script)
    edits = []
    for redirection in redirections_in(tree):
        destination = redirection.child_by_field_name("destination")
        if destination and destination.text == b"/dev/null" and _only_silences(redirection):
            edits.append((redirection.start_byte, destination.end_byte, ""))
    for pipeline in filter(_is_outermost, _nodes_of_type("pipeline", tree)):
        pipe = pipeline.children[1]
        edits.append((pipe.end_byte, pipe.end_byte, f" tee -a {shlex.quote(copy)} |"))
    if not edits or tree.has_error:
        return script
    source = script.encode(errors="replace")
    for start, end, text in sorted(edits, reverse=True):
        source = source[:start] + text.encode(errors="replace") + source[end:]
    return source.decode()


def _only_silences(redirection: Node) -> bool:
    """As against one that keeps the output from another program."""
    is_of_output = (redirection.text or b"").startswith((b">", b"1>", b"2>", b"&>"))
    return is_of_output and _is_outermost(redirection)


def _is_outermost(node: Node) -> bool:
    """Whether it stands in no loop, group, pipeline or substitution."""
    around = node.parent
    while around and around.type in ("list", "redirected_statement"):
        around = around.parent
    return around is not None and around.type == "program"


def _nodes_of_type(wanted: str, node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type == wanted:
            yield node
