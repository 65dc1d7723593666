"""Tells a check that exits 0 whatever the files hold, such as `true` or `lint || echo failed`."""

import re

from tree_sitter import Node

from control_plane_schema.run.shell import Words, inline_script, parse, program, unwrap, words_of

_ALWAYS_SUCCEED = frozenset({"true", ":", "echo", "printf", "sleep", "pwd", "date", "set", "export"})
_DOES_NOTHING = re.compile(r"0?|pass|(?:process\.|sys\.)?exit\(0?\);?|(?:print|console\.log)\([^()]*\);?")
_GROUPS = frozenset({"program", "list", "pipeline", "subshell", "compound_statement"})


def cannot_fail(script: str) -> bool:
    """False wherever that is not plain to see."""
    tree = parse(script)
    try:
        return not tree.has_error and _succeeds(tree)
    except RecursionError:
        return False


def runs_idle_code(words: Words) -> bool:
    """As `node -e 0` and `python -c pass` do."""
    return words[1:2] in (("-c",), ("-e",)) and bool(_DOES_NOTHING.fullmatch(" ".join(words[2:])))


def _succeeds(node: Node) -> bool:
    parts = [child for child in node.named_children if child.type != "comment"]
    if node.type == "command":
        return _command_succeeds(node)
    if node.type == "redirected_statement":
        return _succeeds(parts[0])
    if node.type == "list" and any(child.type == "||" for child in node.children):
        return _succeeds(parts[-1]) or _succeeds(parts[0])
    return node.type in _GROUPS and all(map(_succeeds, parts))


def _command_succeeds(command: Node) -> bool:
    words = unwrap(words_of(command))
    if inline_script(words):
        return cannot_fail(inline_script(words))
    if program(words).startswith(("python", "node")) and runs_idle_code(words):
        return True
    return program(words) in _ALWAYS_SUCCEED or words == ("exit", "0") or "--exit-zero" in words
